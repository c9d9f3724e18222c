import { afterAll, beforeAll, expect, test } from "vitest";
import { chatFormat } from "../../../src/chat/chat.ts";
import { Rooms } from "../../../src/core/log/rooms.ts";
import { letGoOfOldTalk } from "../../../src/core/room/let-go.ts";
import { Memory } from "../../../src/memory/memory.ts";
import { summarySteps } from "../../../src/memory/summary.ts";
import { temporaryStore } from "../../fakes/store.ts";
import { heard, openRoom, tom } from "../../memory/rooms.ts";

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

test("rooms with the same personas hold one copy of them", async () => {
  const memory = new Memory(store);
  const [one, other] = [await openRoom(store, memory), await openRoom(store, memory)];
  const [vex, dana] = (await one.read()).setup.cast;
  await other.log({ type: "changed", setup: { cast: [{ ...vex, title: "Sales" }, dana] } });

  const { cast } = (await other.read()).setup;
  expect(cast[1]).toBe(dana);
  expect([vex.title, cast[0].title]).toEqual(["Security", "Sales"]);
});

test("a room keeps the summarised lines that memory has yet to learn from, and its holder keeps all", async () => {
  const memory = new Memory(store);
  const room = await openRoom(store, memory);
  const parts = { formats: {}, rooms: room.rooms };
  const recent = async () => {
    letGoOfOldTalk(parts, await room.read());
    return room.rooms.readRecent(room.key);
  };
  room.reply = () => "Prove it.";
  await room.log({ ...heard("Shall we?"), to: ["vex"] });
  await room.log(...Array.from({ length: 400 }, (_, n) => ({ ...heard(`Remark ${n}`), to: "nobody" })));
  await room.settle(summarySteps);
  await room.log({ ...heard("And now?"), to: ["vex"] });
  await room.settle((now) => chatFormat.next(now).filter(({ background }) => !background));
  await room.log({ ...heard("And then?"), to: ["vex"] });
  await room.settle((now) => chatFormat.next(now).filter(({ background }) => !background));
  expect((await recent()).abridged).toBeUndefined();

  room.reply = () => ({ entries: [] });
  await room.settle();
  const held = await room.read();
  const asItWas = structuredClone(held);
  expect((await recent()).talk.length).toBeLessThan(250);
  await room.rooms.append(room.key, [heard("Later", tom), { type: "result", key: "later" }]);
  expect((await room.rooms.readRecent(room.key)).talk.at(-1).text).toBe("Later");
  expect(held).toEqual(asItWas);
  expect(await room.read()).toEqual(await new Rooms(store.lists).read(room.key));

  expect((await recent()).abridged).toBeDefined();
  await room.rooms.append(room.key, [{ type: "signal", name: "end", value: "full" }]);
  expect(await room.rooms.readRecent(room.key)).toEqual(await new Rooms(store.lists).read(room.key));
});

test("work that ends after its thread was erased leaves nothing", async () => {
  const { key } = await openRoom(store, new Memory(store));
  const rooms = new Rooms(store.lists);
  await rooms.drop(key);
  expect(await rooms.append(key, [heard("a late word")])).toBe(false);
  expect(await store.lists.names(key)).toEqual([]);
});
