// Whatever the wire, a caller gets the same.
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { Problem } from "../../src/base/problem.ts";
import type { Block, Tool } from "../../src/models/call.ts";
import { CapError } from "../../src/models/cap-error.ts";
import { holdBack } from "../fakes/model/model.ts";
import { callerIn, callOf, failureOf, setUp, textOf } from "./set-up.ts";

const image = (base64: string, mediaType = "image/png"): Block => ({
  kind: "image",
  name: "a",
  mediaType,
  base64,
});
const schema = z.object({
  say: z.string().min(1).max(50),
  confidence: z.int().min(1).max(5),
  findings: z.array(z.object({ severity: z.enum(["high", "low"]).nullable() })).default([]),
});
const read: Tool = {
  name: "read",
  description: "Reads a file.",
  input: z.object({ path: z.string() }),
  async run({ path }) {
    if (path === "gone") throw new Problem("No such file.");
    return path === "huge" ? "x".repeat(300_000) : `Text of ${String(path)}`;
  },
};
const use = (input: unknown, name = "read") => ({ name, input });

describe.each([
  ["Messages", undefined, "PARTY"],
  ["Chat Completions", "openai", "PARTY_PROVIDER_FAKE"],
] as const)("%s", (_name, chat, prefix) => {
  async function start(variables = {}) {
    const parts = await setUp(variables, { chat });
    return { ...parts, requests: parts.model.requests };
  }

  /** Only Claude's first reply is shown as it is written. */
  async function startKnown() {
    const parts = await start();
    await parts.write(callOf([], { onText() {} }), callerIn("C1", "earlier"));
    parts.requests.length = 0;
    return parts;
  }

  test("words stream, and the task is the last block", async () => {
    const { model, write, requests } = await startKnown();
    model.once({ chunks: ["Rotate ", "the keys."] });
    const drafts = [];
    const call = callOf([textOf("topic", 5), image("good")], { onText: (text) => drafts.push(text) });
    expect(await write(call)).toBe("Rotate the keys.");
    expect(drafts).toEqual(["Rotate ", "Rotate the keys."]);
    expect(requests[0].text).toMatch(/^Be brief\.\s+topic\.+\s+Speak as Vex\.$/);
    expect(requests[0].body.messages.at(-1).content.at(-1).text).toBe("Speak as Vex.");
    expect(JSON.stringify(requests[0].body)).toContain("good");
  });

  test("each token is counted once, and cached ones cost less", async () => {
    const { model, write, usage } = await start({ PARTY_PRICES: "fake/gpt-5=0.1/0.5" });
    model.script(() => "Twelve bytes");
    await write(callOf([textOf("topic", 1000)]));
    const first = await usage();
    await write(callOf([textOf("topic", 1000)]));
    const both = await usage();
    expect(both).toMatchObject({ calls: 2, cacheReadTokens: 1003, outputTokens: 6 });
    expect(both.inputTokens + both.cacheWriteTokens).toBe(1003 + 2 * 4);
    expect(both.dollars - first.dollars).toBeCloseTo((1003 * 0.01 + 4 * 0.1 + 3 * 0.5) / 1e6, 9);
  });

  test("a call that would pass a cap is not sent", async () => {
    const { write, requests } = await start({ PARTY_CAP_ROOM: "0.0001" });
    expect(await failureOf(write(callOf([textOf("topic", 1000)])))).toBeInstanceOf(CapError);
    expect(requests).toEqual([]);
  });

  test("an abort hangs up, and what was received is paid for", async () => {
    const { model, write, usage, requests } = await startKnown();
    model.once({ chunks: ["Half of it", holdBack()] });
    const stop = new AbortController();
    const call = callOf([], { onText: () => stop.abort("stopped") });
    await expect(write(call, callerIn("C1", "1", stop.signal))).rejects.toBe("stopped");
    await expect.poll(() => requests.map(({ aborted }) => aborted)).toEqual([true]);
    expect(await usage()).toMatchObject({ calls: 1, outputTokens: 4 });
  });

  test.each([{ hold: holdBack() }, { chunks: ["Half", holdBack()] }])(
    "silence %# is not tried again",
    async (reply) => {
      const { model, write, requests } = await start({ [`${prefix}_TIMEOUT`]: "0.1" });
      model.script(() => reply);
      expect((await failureOf(write())).message).toMatch(`said nothing for 0.1 seconds`);
      expect(requests.length).toBeLessThan(2);
    },
  );

  test("the schema goes as the format, and a null stands for what was left out", async () => {
    const { model, models, requests } = await start();
    const Answer = z.object({
      to: z.enum(["host", "nobody"]).optional(),
      fix: z.string().min(1).optional(),
      kind: z.literal("note"),
      rows: z.array(z.object({ line: z.int().nullish() })).catch([]),
    });
    model.once({ json: { to: null, fix: null, kind: "note", rows: [{ line: null }] } });
    expect(await models.answer(Answer, callOf(), callerIn())).toEqual({
      kind: "note",
      rows: [{ line: null }],
    });
    const [{ body }, another] = requests;
    const { schema: sent } = body.output_config?.format ?? body.response_format.json_schema;
    expect([Object.keys(sent.properties), another]).toEqual([["to", "fix", "kind", "rows"], undefined]);
  });

  test("a tool loop is bounded", async () => {
    const { model, write, requests } = await start();
    model.script(({ mustAnswer }) => !mustAnswer && { tools: [use({ path: "a" })] });
    expect(await write(callOf([], { tools: [read], toolRounds: 2 }))).toMatch(/^Point/);
    expect(requests.map(({ toolResults }) => toolResults.length)).toEqual([0, 1, 2]);
  });

  test("empty blocks and half an emoji do not break a request", async () => {
    const { write } = await start();
    expect(
      await write(
        callOf([
          { kind: "text", text: " \n" },
          { kind: "text", text: "cut \ud83d" },
        ]),
      ),
    ).toContain("Vex");
  });

  test("a call that is stopped before its first word still costs its prompt", async () => {
    const { model, write, usage } = await start();
    model.once({ hold: holdBack() });
    const stop = new AbortController();
    const call = write(callOf([textOf("topic", 1000)]), callerIn("C1", "1", stop.signal));
    await model.waitFor();
    stop.abort("stopped");
    await expect(call).rejects.toBe("stopped");
    expect((await usage()).inputTokens).toBeGreaterThanOrEqual(1000);
  });

  test.each(["error", "drop", "close"] as const)("a stream cut short (%s) starts over", async (cut) => {
    const { model, write, usage } = await startKnown();
    model.once("Whole.");
    model.once({ text: "Hal", cut });
    const drafts = [];
    expect(await write(callOf([], { onText: (text) => drafts.push(text) }))).toBe("Whole.");
    expect(drafts).toEqual(["Hal", "", "Whole."]);
    await expect.poll(async () => (await usage()).calls).toBe(2);
  });

  test.each([
    [{ error: { status: 529 } }, "failed", /overloaded/, 4],
    [{ error: { status: 429 } }, "failed", /rate limit/, 4],
    [{ error: { status: 429, headers: { "retry-after": "3600" } } }, "failed", /rate limit/, 1],
    [{ error: { status: 429, code: "enforced_spend_limit_reached" } }, "failed", /spend limit/, 1],
    [{ error: { status: 401 } }, "failed", /check \w+_KEY/, 1],
    [{ error: { status: 404 } }, "failed", /PARTY_MODEL/, 1],
    [{ error: { status: 400, message: "prompt is too long" } }, "too-large", /new room/, 1],
    [{ error: { status: 400, message: "odd\nsk-ant-fake-key" } }, "failed", /\("odd …"\)/, 1],
    [{ text: "Well", stop: "refusal" }, "refused", /another way/, 1],
    [{ text: "Well", stop: "max_tokens" }, "cut-off", /ask for less/, 1],
  ])("%j is told in one line", async (reply, kind, line, tries) => {
    const { model, write } = await start();
    model.script(() => reply);
    expect(await failureOf(write())).toMatchObject({ kind, message: expect.stringMatching(line) });
    expect(model.requests).toHaveLength(tries);
  });

  test("a rate limit of a minute is waited for, if someone can be told", async () => {
    const { model, write } = await start();
    model.script(() => ({ error: { status: 429, headers: { "retry-after": "58" } } }));
    const stop = new AbortController();
    const onWait = vi.fn(async () => stop.abort(new Error("stopped")));
    await expect(write(callOf(), { ...callerIn("C1", "1", stop.signal), onWait })).rejects.toThrow("stopped");
    expect(onWait).toHaveBeenCalledWith(expect.stringMatching(/rate limit.*58 seconds/));
    expect(await failureOf(write())).toMatchObject({ message: expect.stringContaining("rate limit") });
  });

  test("a structured answer that is cut off is asked for once more, with room", async () => {
    const { model, models } = await start();
    const ask = () =>
      models.answer(z.object({ say: z.string() }), callOf([], { maxTokens: 3000 }), callerIn());
    const json = { say: "word ".repeat(4000) };
    model.script(() => ({ json }));
    expect(await ask()).toEqual(json);
    model.script(() => ({ text: "{", stop: "max_tokens" }));
    expect(await failureOf(ask())).toMatchObject({ kind: "cut-off" });
    expect(model.requests.map(({ maxTokens }) => maxTokens)).toEqual([3000, 12_000, 3000, 12_000]);
  });

  test("a listener's own error is not taken for the model's, so nothing is paid twice", async () => {
    const { model, write } = await startKnown();
    const onText = () => expect.fail("ours");
    await expect(write(callOf([], { onText }))).rejects.toThrow("ours");
    expect(model.requests).toHaveLength(1);
  });

  test("an unrelated error blames no attachment", async () => {
    const { model, write } = await start();
    model.once({ error: { status: 400, message: "Your credit balance is too low" } });
    expect(await failureOf(write(callOf([image("good")])))).toMatchObject({
      kind: "failed",
      blocks: [],
    });
  });

  test("an error that names no block is traced by trying each", async () => {
    const { model, write } = await start();
    const shared = [image("good"), image("evil"), image("fine")];
    model.script(
      ({ body }) =>
        JSON.stringify(body).includes("evil") && {
          error: { status: 400, message: "Could not process image" },
        },
    );
    expect((await failureOf(write(callOf(shared)))).blocks).toEqual([shared[1]]);
  });

  test("one repair is tried, with the faults, and no second", async () => {
    const { model, models } = await start();
    const wrong = { json: { say: "No.", confidence: 9 } };
    model.once(wrong);
    expect((await models.answer(schema, callOf(), callerIn())).confidence).toBe(1);
    expect(model.requests[1].task).toMatch(/^Speak as Vex\..*"confidence":9.*<=5/s);
    model.script(() => wrong);
    expect((await failureOf(models.answer(schema, callOf(), callerIn()))).kind).toBe("malformed");
    expect(model.requests).toHaveLength(4);
  });

  test("results and mistakes go back to the model", async () => {
    const { model, write } = await start();
    model.once({
      text: "Looking.",
      tools: [use({ path: "a" }), use({ path: "gone" }), use({}), use({}, "rm"), use({ path: "huge" })],
    });
    expect(await write(callOf([], { tools: [read] }))).toMatch(/^Point/);
    expect(model.requests[1].toolResults).toEqual([
      "Text of a",
      "No such file.",
      expect.stringContaining("path"),
      expect.stringContaining("no tool called rm"),
      expect.stringContaining("does not fit"),
    ]);
  });
});
