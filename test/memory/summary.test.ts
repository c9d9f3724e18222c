import { afterAll, beforeAll, expect, test } from "vitest";
import { estimateTokens } from "../../src/base/wording.ts";
import { Memory } from "../../src/memory/memory.ts";
import { summarySteps } from "../../src/memory/summary.ts";
import { PROMPT_TOKEN_LIMIT } from "../../src/models/call.ts";
import { temporaryStore } from "../fakes/store.ts";
import { heard, openRoom } from "./rooms.ts";

let store;
beforeAll(async () => {
  store = await temporaryStore();
});
afterAll(() => store.close());

const lines = (count, words = 20) =>
  Array.from({ length: count }, (_, n) => heard(`#${n}# ${"word ".repeat(words)}`));

async function roomOf(talk) {
  const room = await openRoom(store, new Memory(store));
  room.reply = () => `summary ${room.requests.length}: ${"gist ".repeat(350)}`;
  await room.log(...talk);
  await room.settle(summarySteps);
  return room;
}

async function turnPrompt(room) {
  await (await room.context()).write({ role: "voice", task: "Speak as Vex." });
  return room.requests.pop().text;
}

test.each([1, 60])(
  "a turn after 5,000 messages of %i words reads at most 1.5x one after 500",
  async (words) => {
    const short = await turnPrompt(await roomOf(lines(500, words)));
    const long = await turnPrompt(await roomOf(lines(5000, words)));
    expect(long.length / short.length).toBeLessThan(1.5);
    expect(long).toMatch(/#0#[^]*<summary>[^]*#4999#/);
  },
);

test("history is folded in parts that build on each other and miss nothing", async () => {
  const room = await roomOf([
    ...lines(1000),
    heard(`${"long ".repeat(60_000)}THE END`),
    ...lines(2000).slice(1000),
  ]);
  expect(room.requests.length).toBeGreaterThan(2);
  for (const [index, { text }] of room.requests.entries()) {
    expect(estimateTokens(text)).toBeLessThan(PROMPT_TOKEN_LIMIT);
    expect(text.includes(`summary ${index}:`)).toBe(index > 0);
  }
  const read = [...room.requests.map(({ text }) => text), await turnPrompt(room)].join();
  expect(new Set(read.match(/#\d+#/g)).size).toBe(2000);
  expect(read).toContain("THE END");
  expect(new Set((await room.read()).summaries.map(({ sources }) => sources.first)).size).toBe(1);
});

test("a short room is not folded, and a long one only now and then", async () => {
  expect((await roomOf(lines(100))).requests).toEqual([]);
  const room = await roomOf(lines(400));
  for (const [added, folds] of [
    [60, 1],
    [20, 2],
  ]) {
    await room.log(...lines(added));
    await room.settle(summarySteps);
    expect(room.requests).toHaveLength(folds);
  }
});

test("an erased summary is made again without the erased message", async () => {
  const room = await roomOf(lines(400));
  const { talk, summaries } = await room.read();
  await room.erase(talk[7].seq);
  await room.erase(summaries[0].seq);
  await room.settle(summarySteps);
  expect((await room.read()).summaries).toHaveLength(1);
  expect(room.requests.map(({ text }) => text.includes("#7#"))).toEqual([true, false]);
});

test("after a failure, the next try waits for more talk and a pause", async () => {
  const room = await roomOf(lines(1));
  room.reply = () => " ";
  await room.log(...lines(400));
  await room.settle(summarySteps);
  expect(room.requests).toHaveLength(1);
  await room.hear("Still here");
  const now = await room.read();
  expect(summarySteps(now)[0].at).toBeGreaterThan(now.at);
});
