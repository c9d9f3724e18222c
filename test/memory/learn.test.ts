import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Memory } from "../../src/memory/memory.ts";
import { temporaryStore } from "../fakes/store.ts";
import { forget, openRoom, partyOf } from "./rooms.ts";

let store, memory;
beforeAll(async () => {
  store = await temporaryStore();
  memory = new Memory(store);
});
afterAll(() => store.close());

/** Remembers each message that holds an exclamation mark, and cites it. */
const exclaimed = ({ text }) => ({
  entries: [...text.matchAll(/<message id="(\d+)".*\n(.*!)/g)].map(([, id, said]) => ({
    type: "moment",
    text: said,
    by: "Vex",
    sources: [Number(id)],
  })),
});
const open = async (options?) => Object.assign(await openRoom(store, memory, options), { reply: exclaimed });
const texts = async (room) => (await memory.list(room.place)).map(({ text }) => text);
const nextMillisecond = (now = Date.now()) => vi.waitUntil(() => Date.now() > now, { interval: 1 });

test("learns after two exchanges, then now and then, and tops up at the end", async () => {
  const room = await open();
  const seq = await room.exchange("One!");
  await room.settle();
  expect(room.requests).toEqual([]);
  await room.exchange("Two");
  await room.settle();
  expect(await memory.list(room.place)).toMatchObject([
    { text: "One!", party: "team", by: "Vex", link: room.link(seq) },
  ]);

  await room.exchange("Three!");
  await room.exchange("Four");
  await room.settle();
  expect(room.requests).toHaveLength(1);
  await room.end();
  await room.settle();
  expect(await texts(room)).toEqual(["One!", "Three!"]);
  expect(room.requests[1].text).not.toContain("One!");
});

test("waits while a message is being answered", async () => {
  const room = await open();
  await room.exchange("One");
  await room.exchange("Two");
  await room.hear("Three");
  expect(memory.steps(await room.read())).toEqual([]);
});

test.each([{ origin: "guest" }, { memory: false }])("learns nothing with %o", async (options) => {
  const room = await open(options);
  await room.exchange("One!");
  await room.end();
  expect(memory.steps(await room.read())).toEqual([]);
});

test("credits each party with its own part of the talk", async () => {
  const room = await open();
  await room.exchange("First!");
  await room.log({ type: "changed", setup: { party: partyOf("crew"), memory: false, format: "chat" } });
  await room.exchange("Second!");
  await room.log({ type: "changed", setup: { party: partyOf("club"), memory: true } });
  await room.exchange("Third!");
  await room.end();
  await room.settle();
  expect((await memory.list(room.place)).map(({ party, text }) => [party, text])).toEqual([
    ["team", "First!"],
    ["club", "Third!"],
  ]);
});

test.each([
  ["memory was off", (place) => memory.setOn(place, false), (place) => memory.setOn(place, true)],
  ["all was yet to be forgotten", () => {}, (place) => forget(store, place, "all")],
])("never reads what was said while %s", async (_, before, after) => {
  const room = await open();
  await before(room.place);
  await room.exchange("Secret!");
  await after(room.place);
  await nextMillisecond();
  await room.exchange("Public!");
  await room.settle();
  expect(await texts(room)).toEqual(["Public!"]);
  expect(room.requests[0].text).not.toContain("Secret");
});

test("a forgotten entry is not learned again when its step repeats after a crash", async () => {
  const room = await open();
  await room.exchange("One!");
  await room.exchange("Two!");
  await memory.steps(await room.read())[0].run(await room.context());
  await forget(store, room.place, [1]);
  await room.settle();
  expect(await texts(room)).toEqual(["Two!"]);
});

test("an entry goes with its source, which is all that was read if the model cites nothing real", async () => {
  const room = await open();
  const first = await room.exchange("One");
  const second = await room.exchange("Two");
  room.reply = () => ({
    entries: [
      { type: "Odd", text: "vague", sources: [999] },
      { text: "exact", sources: [first] },
    ],
  });
  await room.settle();
  await room.edit(second, "Something else");
  expect(await texts(room)).toEqual(["exact"]);
});

test("a message deleted while the model reads it is not remembered", async () => {
  const room = await open();
  const seq = await room.exchange("Oops!");
  await room.exchange("Fine!");
  room.reply = async (request) => {
    await room.erase(seq);
    return exclaimed(request);
  };
  await room.settle();
  await room.end();
  await room.settle();
  expect(await texts(room)).toEqual(["Fine!"]);
});

test("a failed call is tried once more at the end, and not in a loop", async () => {
  const room = await open();
  room.reply = () => Promise.reject(new Error("overloaded"));
  await room.exchange("One!");
  await room.exchange("Two");
  await room.settle();
  await room.end();
  await room.settle();
  expect(room.requests.map(({ text }) => text.includes("One!"))).toEqual([true, true]);
});

test("without a model, a party remembers what it was asked", async () => {
  const room = await open({ offline: true });
  await room.exchange("Monolith or services?");
  await room.end();
  await room.settle();
  expect(await texts(room)).toEqual(["Priya Rao asked about: Monolith or services?"]);
  expect(room.requests).toEqual([]);
});

test("a thread whose transcript expired does not mix up its old lines with its new ones", async () => {
  const old = await open();
  const kept = await old.exchange("Old!");
  await old.exchange("Forgotten!");
  await old.settle();
  await forget(store, old.place, [2]);
  await old.rooms.drop(old.key);
  await nextMillisecond();

  const room = await open({ place: old.place });
  expect(await room.exchange("Deleted")).toBe(kept);
  await room.exchange("New!");
  await room.erase(kept);
  await room.end();
  await room.settle();
  expect(await texts(room)).toEqual(["Old!", "New!"]);
});
