// Where servers that speak Chat Completions differ from each other.
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import type { Block } from "../../src/models/call.ts";
import { callerIn, callOf, failureOf, setUp } from "./set-up.ts";

const Answer = z.object({ say: z.string() });
const read = {
  name: "read",
  description: "Reads.",
  input: z.object({ path: z.string() }),
  run: async ({ path }) => `Text of ${path}`,
};

test.each([
  ["openai", "gpt-5"],
  ["openai", "gpt-5-chat"],
  ["openai", "our-deployment"],
  ["gemini", "gemini-3-flash"],
  ["deepseek", "deepseek-reasoner"],
  ["mistral", "magistral"],
  ["llamacpp", "tiny"],
  ["ollama", "gpt-oss"],
] as const)("%s with %s uses tools, keeps to a schema and is counted", async (chat, name) => {
  const { model, models, usage } = await setUp({ PARTY_MODEL: `fake/${name}` }, { chat });
  const tools = ["a", "b"].map((path) => ({ name: "read", input: { path } }));
  model.script(({ toolResults }) =>
    toolResults.length === 0 ? { tools } : { json: { say: toolResults.join() } },
  );
  const call = callOf([], { tools: [read], maxTokens: 12_000 });
  expect(await models.answer(Answer, call, callerIn())).toEqual({ say: "Text of a,Text of b" });
  const sent = model.requests.reduce((sum, request) => sum + request.usage.output_tokens, 0);
  expect(await usage()).toMatchObject({ calls: 2, outputTokens: sent });

  model.script(() => ({ json: { say: "No." } }));
  await models.answer(Answer, callOf(), callerIn());
  expect(model.requests.at(-1)!.body.response_format.type).toBe(
    chat === "deepseek" ? "json_object" : "json_schema",
  );
});

test("a local model is free to call a tool, and is held to the schema in its repair", async () => {
  const { model, models } = await setUp({}, { chat: "llamacpp" });
  model.once("It looks fine.");
  await models.answer(Answer, callOf([], { tools: [read] }), callerIn());
  expect(model.requests.map(({ body }) => [body.tools?.length, body.response_format?.type])).toEqual([
    [1, undefined],
    [undefined, "json_schema"],
  ]);
});

test("a model without tools is told so, and one that cannot see or read a PDF does not pretend to", async () => {
  const { model, write } = await setUp({ PARTY_MODEL: "fake/plain" }, { chat: "ollama" });
  await write(callOf([], { tools: [read] }));
  expect(model.requests[0].task).toMatch(/^Speak as Vex\.\s+You have no tools/);
  for (const [kind, mediaType] of [
    ["image", "image/png"],
    ["pdf", "application/pdf"],
  ]) {
    const file = { kind, name: "a", mediaType, base64: "AAAA" } as Block;
    expect(await failureOf(write(callOf([file])))).toMatchObject({ kind: "attachment", blocks: [file] });
  }
});

test("OpenAI's own variables reach no server", async () => {
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "secret");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret\nAuthorization: Bearer secret");
  vi.stubEnv("OPENAI_BASE_URL", "http://127.0.0.1:1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { model, write } = await setUp({}, { chat: "openai", key: false });
  await write();
  expect(JSON.stringify(model.requests[0].headers)).not.toContain("secret");
});
