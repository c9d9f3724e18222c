import { afterAll, beforeAll, expect, test } from "vitest";
import { chatFormat } from "../../src/formats/chat/chat.ts";
import { Rooms } from "../../src/log/rooms.ts";
import { Memory } from "../../src/memory/memory.ts";
import { temporaryStore } from "../fakes/store.ts";
import { heard, openRoom } from "../memory/rooms.ts";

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

test("a person or persona whose name or icon changes keeps the old one on earlier lines", async () => {
  const room = await openRoom(store, new Memory(store));
  const speakers = ["🔒", "🔑", "🔒"].map((icon) => ({ code: "vex", name: "Vex", icon }));
  const authors = ["Tom", "Thomas", "Tom"].map((name) => ({ id: "U2", name }));
  await room.log(
    ...speakers.map((speaker) => ({ type: "said", speaker, text: "No." })),
    ...authors.map((author) => heard("Yes.", author)),
  );

  const { talk } = await room.read();
  expect(talk.map((line) => line.speaker ?? line.author)).toEqual([...speakers, ...authors]);
});
