import { expect, test } from "vitest";
import { createModels } from "../../src/models/create-models.ts";
import { holdBack } from "../fakes/model/model.ts";
import { silentTelemetry } from "../fakes/store.ts";
import { callerIn, callOf, setUp, textOf } from "./set-up.ts";

const CAST = ["Vex", "Grumbal", "Boundary", "Yui", "Dana"];
const topic = textOf("topic", 6000);
const turns = (count: number) => Array.from({ length: count }, (_, index) => textOf(`turn ${index}`, 80));
const round = (write, shared, more = {}) =>
  Promise.all(CAST.map((name) => write(callOf(shared, more, name))));
const column = (requests, field) =>
  requests.map(({ usage }) => usage[`cache_${field}_input_tokens`]).sort((a, b) => b - a);

/** Lets no reply begin until five requests have arrived, so a call that waits for another never ends. */
function demandFiveAtOnce(model) {
  const gate = holdBack();
  const before = model.requests.length;
  model.script(() => {
    if (model.requests.length === before + 5) gate.release();
    return { hold: gate };
  });
}

test("on a cold cache one call writes, and the rest start at its first token and read", async () => {
  const { model, write, usage } = await setUp({}, { firstTokenMs: 20 });
  const rest = model.waitFor(() => model.requests.length === 5);
  model.once({ chunks: ["First", rest, " voice."] });
  await round(write, [topic]);
  expect(column(model.requests, "creation")).toEqual([6003, 0, 0, 0, 0]);
  expect(column(model.requests, "read")).toEqual([6003, 6003, 6003, 6003, 0]);
  expect((await usage()).savedDollars).toBeCloseTo((6003 * (4 * 0.09 - 0.025)) / 1e6, 8);
});

test("on a warm cache nobody waits, and the new blocks are written once", async () => {
  const { model, write } = await setUp();
  await write(callOf([topic]));
  demandFiveAtOnce(model);
  await round(write, [topic, ...turns(7)]);
  expect(column(model.requests.slice(1), "creation")).toEqual([560, 0, 0, 0, 0]);
  expect(column(model.requests.slice(1), "read")).toEqual(Array(5).fill(6003));
});

test("nobody waits for a small prefix", async () => {
  const { model, write } = await setUp();
  demandFiveAtOnce(model);
  await round(write, [textOf("topic", 900)]);
  expect(column(model.requests, "creation")).toEqual([903, 0, 0, 0, 0]);
});

test("a model that is not Claude gets no marks and no effort, and nobody waits", async () => {
  const { model, write } = await setUp({ PARTY_MODEL: "qwen3" });
  demandFiveAtOnce(model);
  await round(write, [topic]);
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toMatch(/cache_control|effort/);
});

test("when the first call fails, another writes in its place", async () => {
  const { model, write } = await setUp({}, { firstTokenMs: 20 });
  model.once({ error: { status: 529 } });
  await round(write, [topic]);
  expect(column(model.requests, "creation")).toEqual([6003, 0, 0, 0, 0, 0]);
});

test("calls that wait for the first can be stopped", async () => {
  const { model, write } = await setUp();
  model.once({ hold: holdBack() });
  const stop = new AbortController();
  const calls = CAST.map((name) =>
    write(callOf([topic], {}, name), callerIn("C1", "1", stop.signal)).catch(String),
  );
  await model.waitFor();
  stop.abort("stopped");
  expect(await Promise.all(calls)).toEqual(Array(5).fill("stopped"));
  expect(model.requests).toHaveLength(1);
});

test("the last write is found however many blocks were added, and after a restart", async () => {
  const { model, write, settings, store } = await setUp();
  await write(callOf([topic]));
  await write(callOf([topic, ...turns(70)]));
  const restarted = await createModels(settings, { store, telemetry: silentTelemetry });
  await restarted.write(callOf([topic, ...turns(100)]), callerIn());
  expect(model.requests.map(({ usage }) => usage.cache_read_input_tokens)).toEqual([0, 6003, 6003 + 70 * 80]);
});

test("another room reads the rules from the cache", async () => {
  const { model, write } = await setUp();
  for (const text of ["one", "two"]) {
    await write({
      role: "voice",
      prompt: { rules: "Rule".repeat(600), shared: [{ kind: "text", text }], task: "Go." },
    });
  }
  expect(column(model.requests, "read")).toEqual([600, 0]);
});
