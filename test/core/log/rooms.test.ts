import { afterAll, beforeAll, expect, test } from "vitest";
import { chatFormat } from "../../../src/chat/chat.ts";
import { Rooms } from "../../../src/core/log/rooms.ts";
import { Memory } from "../../../src/memory/memory.ts";
import { temporaryStore } from "../../fakes/store.ts";
import { heard, openRoom } from "../../memory/rooms.ts";

let store;
beforeAll(async () => {
  store = await temporaryStore();
});
afterAll(() => store.close());

test("a long talk holds the results of its last round only, and folds to the same room again", async () => {
  const room = await openRoom(store, new Memory(store));
  room.reply = () => "Prove it.";
  const sizes = [];
  for (let turn = 0; turn < 6; turn++) {
    await room.log({ ...heard(`Question ${turn}`), to: ["vex"] });
    await room.settle((now) => chatFormat.next(now));
    sizes.push((await room.read()).results.size);
  }

  expect(room.requests).toHaveLength(6);
  expect(new Set(sizes).size).toBe(1);
  expect(await new Rooms(store.lists).read(room.key)).toEqual(await room.read());
});

test("a persona's earlier lines keep its old icon, and a renamed person's take the new name", async () => {
  const room = await openRoom(store, new Memory(store));
  const speakers = ["🔒", "🔑", "🔒"].map((icon) => ({ code: "vex", name: "Vex", icon }));
  const authors = ["Tom", "Thomas"].map((name) => ({ id: "U2", name }));
  await room.log(
    ...speakers.map((speaker) => ({ type: "said", speaker, text: "No." })),
    ...authors.map((author) => heard("Yes.", author)),
  );

  const { talk } = await room.read();
  expect(talk.map((line) => line.speaker ?? line.author)).toEqual([...speakers, authors[1], authors[1]]);
});

test("a large entry is read from the store once, and a log that took its place is still noticed", async () => {
  const room = await openRoom(store, new Memory(store));
  const large = (text: string) => ({
    ...heard(text),
    attachments: [{ kind: "text", name: "a.txt", text: "x".repeat(100_000) }],
  });
  await room.log(large("First"));
  let filesRead = 0;
  const counted = async (reading) => {
    const items = await reading;
    filesRead += items.filter(({ value }) => value.attachments).length;
    return items;
  };
  const rooms = new Rooms({
    ...store.lists,
    read: (...what) => counted(store.lists.read(...what)),
    readWithin: (...what) => counted(store.lists.readWithin(...what)),
  });
  await rooms.read(room.key);
  await Promise.all(Array.from({ length: 10 }, () => rooms.read(room.key)));
  expect(filesRead).toBe(1);

  const entries = await rooms.entries(room.key);
  await store.lists.drop(room.key);
  await store.lists.append(
    room.key,
    [...entries.slice(0, -1), large("Second")].map((entry) => ({ value: { ...entry, at: 1 } })),
  );
  expect((await rooms.read(room.key))!.talk.at(-1)!.text).toBe("Second");
});
