import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { FairSlots } from "../../src/models/fair-slots.ts";
import { Ledger } from "../../src/models/ledger.ts";
import { holdBack } from "../fakes/model/model.ts";
import { callerIn, callOf, failureOf, setUp, textOf } from "./set-up.ts";

const PRICE = { input: 1, output: 1, cacheRead: 0.1 };
const dollars = (amount: number) => ({
  inputTokens: 0,
  cacheWriteTokens: 0,
  cacheReadTokens: 0,
  outputTokens: amount * 1e6,
  searches: 0,
});

test("a room's usage is what the model counted, at its price", async () => {
  const { model, write, usage } = await setUp();
  model.script(() => "x".repeat(400));
  for (const _ of [1, 2]) await write(callOf([textOf("topic", 997)], { role: "record" }));
  expect(await usage()).toEqual({
    calls: 2,
    inputTokens: 8,
    cacheWriteTokens: 1000,
    cacheReadTokens: 1000,
    outputTokens: 200,
    dollars: (8 * 2 + 1000 * 2.5 + 1000 * 0.1 + 200 * 10) / 1e6,
    savedDollars: (1000 * 1.9 - 1000 * 0.5) / 1e6,
  });
  expect((await usage({ ...callerIn(), opened: 2 })).calls).toBe(0);
});

test.each([
  [{ PARTY_CAP_ROOM: "0.0005" }, "raise PARTY_CAP_ROOM."],
  [{ PARTY_CAP_CHANNEL_DAY: "0.0005" }, "raise PARTY_CAP_CHANNEL_DAY."],
  [{ PARTY_CAP_MONTH: "0" }, "raise PARTY_CAP_MONTH."],
  [{ PARTY_MODEL: "qwen3", PARTY_CAP_ROOM_TOKENS: "1000" }, "raise PARTY_CAP_ROOM_TOKENS."],
  [{ PARTY_MODEL: "qwen3", PARTY_PRICES: "qwen3=1/2000" }, "cap of $2"],
])("at %j nothing is sent, and the line says why", async (variables, line) => {
  const { model, write } = await setUp(variables);
  expect(await failureOf(write())).toMatchObject({ kind: "cap", message: expect.stringContaining(line) });
  expect(model.requests).toEqual([]);
});

test("rooms side by side use up a cap and do not pass it", async () => {
  const { model, write, ledger } = await setUp({ PARTY_CAP_MONTH: "0.01" });
  model.script(() => "x".repeat(8000));
  const calls = await Promise.allSettled(
    Array.from({ length: 20 }, (_, index) => write(callOf(), callerIn(`C${index}`))),
  );
  // Each reserves about $0.002 and uses $0.001, so more get through than could be reserved at once.
  expect(calls.filter(({ status }) => status === "fulfilled")).toHaveLength(9);
  expect(calls.flatMap((call) => (call.status === "rejected" ? call.reason.kind : []))).toEqual(
    Array(11).fill("cap"),
  );
  const { dollars: spent } = (await ledger.spend(callerIn().place)).month;
  expect(spent).toBeGreaterThan(0.009);
  expect(spent).toBeLessThanOrEqual(0.01);
});

test("a call that the server refuses costs nothing", async () => {
  const { model, write, ledger } = await setUp();
  model.script(() => ({ error: { status: 529 } }));
  await failureOf(write());
  expect((await ledger.spend(callerIn().place)).channelDay).toEqual({
    dollars: 0,
    tokens: 0,
    cap: { dollars: 10, tokens: 1e7 },
  });
});

test("a reservation orphaned by a crash counts as spent", async () => {
  const { ledger, store, settings } = await setUp();
  await ledger.reserve(callerIn(), { price: PRICE, most: dollars(1.5) });
  const restarted = new Ledger(store, settings.caps);
  expect((await failureOf(restarted.reserve(callerIn(), { price: PRICE, most: dollars(1) }))).kind).toBe(
    "cap",
  );
});

test("a channel's cap is its own and starts afresh at midnight UTC, which the month's does not", async () => {
  const { ledger } = await setUp({ PARTY_CAP_ROOM: "off", PARTY_CAP_MONTH: "35" });
  vi.setSystemTime("2027-03-10T23:59:00Z");
  onTestFinished(() => void vi.useRealTimers());
  const spend = async (channel: string) =>
    (await ledger.reserve(callerIn(channel), { price: PRICE, most: dollars(10) })).settle(dollars(10));
  await spend("C1");
  await expect(spend("C1")).rejects.toThrow("PARTY_CAP_CHANNEL_DAY");
  await spend("C2");
  vi.setSystemTime("2027-03-11T00:00:00Z");
  await spend("C1");
  await expect(spend("C2")).rejects.toThrow("PARTY_CAP_MONTH");
});

test("a quiet channel's call goes ahead of a busy one's backlog", async () => {
  const { model, write } = await setUp({ PARTY_MAX_CALLS: "2" });
  const [first, others] = [holdBack(), holdBack()];
  model.script(({ speakers }) => ({ hold: speakers[0] === "Busy 0" ? first : others }));
  const busy = Array.from({ length: 8 }, (_, index) => write(callOf([], {}, `Busy ${index}`)));
  const quiet = write(callOf([], {}, "Quiet"), callerIn("C2"));
  await model.waitFor(() => model.requests.length === 2);
  first.release();
  await model.waitFor(() => model.requests.length === 3);
  expect(model.requests[2].speakers).toEqual(["Quiet"]);
  others.release();
  await Promise.all([...busy, quiet]);
});

test("slots are never overfilled, and none is lost to an abort", async () => {
  const jobs = fc.array(fc.record({ channel: fc.constantFrom("a", "b", "c"), aborts: fc.boolean() }), {
    maxLength: 20,
  });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 3 }), jobs, async (size, list) => {
      const slots = new FairSlots(size);
      let [running, most] = [0, 0];
      const run = (channel: string, signal: AbortSignal) =>
        slots.run(channel, signal, async () => {
          most = Math.max(most, ++running);
          await Promise.resolve();
          running--;
        });
      await Promise.allSettled(
        list.map(({ channel, aborts }) => {
          const stop = new AbortController();
          const job = run(channel, stop.signal);
          if (aborts) stop.abort();
          return job;
        }),
      );
      await Promise.all(["a", "b", "c"].map((channel) => run(channel, new AbortController().signal)));
      expect(most).toBe(size);
    }),
  );
});
