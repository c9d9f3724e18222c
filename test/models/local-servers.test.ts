import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { checkModels } from "../../src/models/create-models.ts";
import { holdBack } from "../fakes/model/model.ts";
import { callOf, failureOf, setUp, textOf } from "./set-up.ts";

const CAST = ["Mary", "John", "Sally", "Winston", "Amelia"];

test("those that a busy server turns away speak when it is free", async () => {
  const { model, write, warnings } = await setUp({}, { chat: "llamacpp", oneAtATime: "refuses" });
  const slow = holdBack();
  model.once({ hold: slow });
  const turns = Promise.all(CAST.map((name) => write(callOf([], {}, name))));
  await expect
    .poll(() => warnings, { timeout: 20_000 })
    .toContainEqual(expect.objectContaining({ retries: 3 }));
  slow.release();
  expect(await turns).toEqual(CAST.map((name) => expect.stringContaining(name)));
});

test("those that time out in a server's queue wait here instead", async () => {
  const { model, write, warnings } = await setUp(
    { PARTY_PROVIDER_FAKE_TIMEOUT: "0.5" },
    { chat: "ollama", oneAtATime: "queues" },
  );
  // The first keeps talking until the others have given up.
  function* chunks() {
    yield "Point from Mary.";
    while (warnings.length < 4) yield* [sleep(20), " "];
  }
  model.once({ chunks: chunks() as never });
  const first = write(callOf([], {}, "Mary"));
  await model.waitFor();
  const turns = await Promise.all([first, ...CAST.slice(1).map((name) => write(callOf([], {}, name)))]);
  expect(turns).toEqual(CAST.map((name) => expect.stringContaining(name)));
});

test("a server that is set to one call gets one, and its silence is waited out once for all", async () => {
  const limits = { PARTY_PROVIDER_FAKE_MAX_CALLS: "1", PARTY_PROVIDER_FAKE_TIMEOUT: "0.2" };
  const { model, write } = await setUp(limits, { chat: "llamacpp" });
  model.script(() => ({ hold: holdBack() }));
  for (const { message } of await Promise.all(CAST.map(() => failureOf(write()))))
    expect(message).toContain("raise PARTY_PROVIDER_FAKE_TIMEOUT");
  expect(model.requests.length).toBeLessThan(2);
});

test.each(["llamacpp", "ollama"] as const)("a prompt that %s cannot hold is never answered", async (chat) => {
  const { model, models, settings, write } = await setUp({}, { chat, context: 4096 });
  expect((await checkModels(settings))[0].warning).toContain("context of 4096 tokens");
  expect(await failureOf(write(callOf([textOf("topic", 5000)])))).toMatchObject({
    kind: "too-large",
    message: expect.stringMatching(/holds 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/),
  });
  expect(models.promptLimit({ role: "voice" })).toBe(3072);
  await write(callOf([textOf("topic", 1500)]));
  expect(model.requests.at(-1)!.maxTokens).toBeLessThan(4096 - 1500);
  model.once({ text: "Well", stop: "max_tokens" });
  expect((await failureOf(write(callOf([textOf("topic", 1500)])))).message).toContain("holds 4,096 tokens");
});

test("a context that is set refuses unsent, and a server that names no size is still learnt from", async () => {
  const { model, models, write } = await setUp({ PARTY_PROVIDER_FAKE_CONTEXT: "8000" }, { chat: "llamacpp" });
  expect((await failureOf(write(callOf([textOf("", 7000)])))).message).toContain("8,000 tokens");
  expect(model.requests).toEqual([]);
  model.once({ error: { status: 400, message: "The prompt is too long." } });
  expect((await failureOf(write(callOf([textOf("", 4400)])))).kind).toBe("too-large");
  expect(models.promptLimit({ role: "voice" })).toBeLessThan(4500);
});
