import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { Problem } from "../../src/base/problem.ts";
import type { Block, Tool } from "../../src/models/call.ts";
import { createModels } from "../../src/models/create-models.ts";
import { pdfOf } from "../fakes/model/cache.ts";
import { holdBack } from "../fakes/model/model.ts";
import { silentTelemetry } from "../fakes/store.ts";
import { callerIn, callOf, failureOf, setUp, textOf } from "./set-up.ts";

describe("words", () => {
  test("stream from the voice model, and paperwork goes to the record model", async () => {
    const { model, write } = await setUp();
    model.once({ chunks: ["Rotate ", "the keys."] });
    const drafts = [];
    expect(await write(callOf([], { onText: (text) => drafts.push(text) }))).toBe("Rotate the keys.");
    expect(drafts).toEqual(["Rotate ", "Rotate the keys."]);
    await write(callOf([], { role: "record" }));
    await write(callOf([], { model: "claude-haiku-4-5" }));
    expect(model.requests.map(({ body }) => [body.model, body.output_config?.effort, body.stream])).toEqual([
      ["claude-haiku-5-5", "low", true],
      ["claude-sonnet-5-6", "medium", true],
      ["claude-haiku-4-5", undefined, true],
    ]);
  });

  test("each request is shown as it is sent, and its tokens are measured", async () => {
    const { model, store, settings } = await setUp();
    const [onRequest, measure] = [vi.fn(), vi.fn()];
    const models = await createModels(settings, {
      store,
      telemetry: { ...silentTelemetry, measure },
      onRequest,
    });
    await models.write(callOf([textOf("topic", 1000)]), callerIn());
    expect({ ...onRequest.mock.calls[0][0], stream: true }).toEqual(model.requests[0].body);
    expect(measure).toHaveBeenCalledWith("cache_write_tokens", 1003);
  });

  test("empty blocks and half an emoji do not break a request", async () => {
    const { write } = await setUp();
    expect(
      await write(
        callOf([
          { kind: "text", text: " \n" },
          { kind: "text", text: "cut \ud83d" },
        ]),
      ),
    ).toContain("Vex");
  });

  test("a local model's thinking is not part of its words", async () => {
    const { model, write } = await setUp({ PARTY_MODEL: "qwen3" });
    model.once({ chunks: ["<think>Let me", " see.</think>\n", "No."] });
    const drafts = [];
    expect(await write(callOf([], { onText: (text) => drafts.push(text) }))).toBe("No.");
    expect(drafts.join("")).toBe("No.");
  });

  test("a call that is stopped before its first word still costs its prompt", async () => {
    const { model, write, usage } = await setUp();
    model.once({ hold: holdBack() });
    const stop = new AbortController();
    const call = write(callOf([textOf("topic", 1000)]), callerIn("C1", "1", stop.signal));
    await model.waitFor();
    stop.abort("stopped");
    await expect(call).rejects.toBe("stopped");
    expect((await usage()).inputTokens).toBeGreaterThanOrEqual(1000);
  });

  test("an abort hangs up, and settles at what is known", async () => {
    const { model, write, usage, ledger } = await setUp();
    model.once({ chunks: ["Half of it", holdBack()] });
    const stop = new AbortController();
    const call = callOf([textOf("topic", 1000)], { onText: () => stop.abort("stopped") });
    await expect(write(call, callerIn("C1", "1", stop.signal))).rejects.toBe("stopped");
    await expect.poll(() => model.requests.map(({ aborted }) => aborted)).toEqual([true]);
    expect(await usage()).toMatchObject({ calls: 1, cacheWriteTokens: 1003, outputTokens: 4 });
    expect((await ledger.spend(callerIn().place)).month.dollars).toBe((await usage()).dollars);
  });
});

describe("faults", () => {
  test.each(["error", "drop", "close"] as const)("a stream cut short (%s) starts over", async (cut) => {
    const { model, write, usage } = await setUp();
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
    [{ error: { status: 401 } }, "failed", /check ANTHROPIC_API_KEY/, 1],
    [{ error: { status: 404 } }, "failed", /PARTY_MODEL/, 1],
    [{ error: { status: 400, message: "prompt is too long" } }, "too-large", /new room/, 1],
    [{ error: { status: 400, message: "odd\nsk-ant-fake-key" } }, "failed", /\("odd …"\)/, 1],
    [{ text: "Well", stop: "refusal" }, "refused", /another way/, 1],
    [{ text: "Well", stop: "max_tokens" }, "cut-off", /ask for less/, 1],
  ])("%j is told in one line", async (reply, kind, line, tries) => {
    const { model, write } = await setUp();
    model.script(() => reply);
    expect(await failureOf(write())).toMatchObject({ kind, message: expect.stringMatching(line) });
    expect(model.requests).toHaveLength(tries);
  });

  test("a rate limit of a minute is waited for, if someone can be told", async () => {
    const { model, write } = await setUp();
    model.script(() => ({ error: { status: 429, headers: { "retry-after": "58" } } }));
    const stop = new AbortController();
    const onWait = vi.fn(async () => stop.abort(new Error("stopped")));
    await expect(write(callOf(), { ...callerIn("C1", "1", stop.signal), onWait })).rejects.toThrow("stopped");
    expect(onWait).toHaveBeenCalledWith(expect.stringMatching(/rate limit.*58 seconds/));
    expect(await failureOf(write())).toMatchObject({ message: expect.stringContaining("rate limit") });
  });

  test("a reply that missed its schema is discarded, with its tool calls, and changes no later prompt", async () => {
    const { model, models } = await setUp();
    const run = vi.fn(async () => "");
    const call = callOf([], { tools: [{ name: "look", description: "Looks.", input: z.object({}), run }] });
    const ask = () => models.answer(z.object({ n: z.number() }), call, callerIn());
    const stop = "schema_enforcement_failed";
    for (const reply of [{ json: { n: 1 } }, { text: "No." }, { tools: [{ name: "look", input: {} }] }]) {
      model.once({ json: { n: 2 } });
      model.once({ ...reply, stop });
      expect(await ask()).toEqual({ n: 2 });
    }
    model.script(() => ({ json: { n: 1 }, stop }));
    expect(await failureOf(ask())).toMatchObject({ kind: "malformed" });
    expect(run).not.toHaveBeenCalled();
    expect(model.requests.map(({ task }) => task)).toEqual(Array(8).fill("Speak as Vex."));
  });

  test("a structured answer that is cut off is asked for once more, with room", async () => {
    const { model, models } = await setUp();
    const ask = () =>
      models.answer(z.object({ say: z.string() }), callOf([], { maxTokens: 3000 }), callerIn());
    const json = { say: "word ".repeat(4000) };
    model.script(() => ({ json }));
    expect(await ask()).toEqual(json);
    model.script(() => ({ text: "{", stop: "max_tokens" }));
    expect(await failureOf(ask())).toMatchObject({ kind: "cut-off" });
    expect(model.requests.map(({ body }) => body.max_tokens)).toEqual([3000, 12_000, 3000, 12_000]);
  });

  test("a listener's own error is not taken for the model's, so nothing is paid twice", async () => {
    const { model, write } = await setUp();
    const onText = () => expect.fail("ours");
    await expect(write(callOf([], { onText }))).rejects.toThrow("ours");
    expect(model.requests).toHaveLength(1);
  });
});

describe("attachments and limits", () => {
  const image = (base64: string, mediaType = "image/png"): Block => ({
    kind: "image",
    name: "a",
    mediaType,
    base64,
  });
  const pdf: Block = { kind: "pdf", name: "b", mediaType: "application/pdf", base64: "JVBERi0=" };

  test("the block that an error names is the one blamed", async () => {
    const { model, write } = await setUp();
    const shared = [textOf("", 0), image("good"), pdf, image("evil")];
    model.once({ error: { status: 400, message: "messages.0.content.2.image.source: not a PNG" } });
    const failure = await failureOf(write(callOf(shared)));
    expect(failure.kind).toBe("attachment");
    expect(failure.blocks).toEqual([shared[3]]);
    expect(model.requests).toHaveLength(1);
  });

  test("an error that names no block is traced by trying each", async () => {
    const { model, write } = await setUp();
    const shared = [image("good"), image("evil"), pdf, image("fine")];
    model.script(
      ({ body }) =>
        JSON.stringify(body).includes("evil") && {
          error: { status: 400, message: "Could not process image" },
        },
    );
    expect((await failureOf(write(callOf(shared)))).blocks).toEqual([shared[1]]);
  });

  test("an unrelated error blames no attachment", async () => {
    const { model, write } = await setUp();
    model.once({ error: { status: 400, message: "Your credit balance is too low" } });
    expect(await failureOf(write(callOf([image("good"), pdf])))).toMatchObject({
      kind: "failed",
      blocks: [],
    });
  });

  const pdfWith = (tokens: number): Block => ({ ...pdf, base64: btoa(pdfOf(tokens)) });

  test("a PDF is counted once, however many read it, and is not sent if it is past the limit", async () => {
    const { model, write } = await setUp();
    await Promise.all([1, 2, 3].map(() => write(callOf([pdfWith(79_000)]))));
    await write(callOf([pdfWith(79_000)]));
    expect(model.counts).toHaveLength(1);
    expect((await failureOf(write(callOf([pdfWith(80_001)])))).kind).toBe("too-large");
    expect(model.requests).toHaveLength(4);
  });

  test.each(["nothing", "text"] as const)(
    "a server that counts %s gets images and no PDF",
    async (counts) => {
      const { model, write } = await setUp({}, { counts });
      expect(await failureOf(write(callOf([pdf])))).toMatchObject({ kind: "uncounted", blocks: [pdf] });
      expect(model.requests).toEqual([]);
      expect(await write(callOf([image("good")]))).toContain("Vex");
    },
  );

  test("a count is tried again, and only a refusal is held against the PDF", async () => {
    const { model, write } = await setUp();
    model.countErrors.push(...Array(5).fill({ status: 529 }));
    expect(await failureOf(write(callOf([pdf])))).toMatchObject({ kind: "failed", blocks: [] });
    expect(await write(callOf([pdf]))).toContain("Vex");
    model.countErrors.push({ status: 400, message: "The PDF is password protected" });
    expect((await failureOf(write(callOf([pdfWith(900)])))).kind).toBe("attachment");
    expect(model.requests).toHaveLength(1);
  });

  test("what cannot be read or is over a limit is refused before anything is sent", async () => {
    const { model, write } = await setUp();
    expect((await failureOf(write(callOf([pdf], { model: "qwen3" })))).blocks).toEqual([pdf]);
    expect((await failureOf(write(callOf([textOf("", 60_000)])))).message).toContain("80,000 tokens");
    expect((await failureOf(write(callOf([image("A".repeat(20_000_000))])))).message).toContain("20 MB");
    expect(model.requests).toEqual([]);
  });
});

describe("structured answers", () => {
  const schema = z.object({
    say: z.string().min(1).max(50),
    confidence: z.int().min(1).max(5),
    findings: z.array(z.object({ severity: z.enum(["high", "low"]).nullable() })).default([]),
  });

  test("Claude gets the schema as a format alone, and drifting case needs no repair", async () => {
    const { model, models } = await setUp();
    model.once({ json: { say: "High", confidence: 2, findings: [{ severity: "High" }] } });
    expect(await models.answer(schema, callOf(), callerIn())).toEqual({
      say: "High",
      confidence: 2,
      findings: [{ severity: "high" }],
    });
    expect(model.requests).toMatchObject([
      { task: "Speak as Vex.", fields: ["say", "confidence", "findings"] },
    ]);
  });

  test("one repair is tried, with the faults, and no second", async () => {
    const { model, models } = await setUp();
    const wrong = { json: { say: "No.", confidence: 9 } };
    model.once(wrong);
    expect((await models.answer(schema, callOf(), callerIn())).confidence).toBe(1);
    expect(model.requests[1].task).toMatch(/^Speak as Vex\..*"confidence":9.*<=5/s);
    model.script(() => wrong);
    expect((await failureOf(models.answer(schema, callOf(), callerIn()))).kind).toBe("malformed");
    expect(model.requests).toHaveLength(4);
  });

  test.each([
    ["qwen3", 2],
    ["claude-haiku-5-5", 3],
  ])("%s on a server that ignores schemas reads it in the prompt", async (name, calls) => {
    const { model, models } = await setUp({ PARTY_MODEL: name }, { ignoresSchemas: true });
    for (const _ of [1, 2]) expect((await models.answer(schema, callOf(), callerIn())).confidence).toBe(1);
    expect(model.requests.map(({ speakers }) => speakers)).toEqual(Array(calls).fill(["Vex"]));
  });
});

describe("tools", () => {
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

  test("results and mistakes go back to the model", async () => {
    const { model, write } = await setUp();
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

  test("the loop is bounded, and each round reads the last from the cache", async () => {
    const { model, write } = await setUp();
    model.script(({ body }) => !body.tool_choice && { tools: [use({ path: "a" })] });
    expect(await write(callOf([textOf("topic", 1000)], { tools: [read] }))).toMatch(/^Point/);
    expect(model.requests).toHaveLength(13);
    expect(model.requests[11].usage.cache_creation_input_tokens).toBeLessThan(150);
  });

  test("web search is off unless the operator turns it on", async () => {
    const { model, write } = await setUp();
    await write(callOf([], { research: true }));
    expect(model.requests[0].body.tools).toBeUndefined();
  });

  test("a search goes on after a pause, is paid for, and lists its sources once", async () => {
    const { model, write, usage } = await setUp({ PARTY_WEB_SEARCH: "on" });
    const page = { url: "https://example.com/a(1)", title: "A [report]" };
    model.once({ text: "grew.", citations: [page, { url: "javascript:void(0)" }] });
    model.once({ text: "It ", citations: [page], stop: "pause_turn" });
    expect(await write(callOf([], { research: true }))).toBe(
      "It grew.\n\n**Sources**\n- [A \\[report\\]](https://example.com/a%281%29)",
    );
    expect((await usage()).dollars).toBeCloseTo(0.02, 3);
    await write(callOf([], { research: true, model: "qwen3" }));
    expect(model.requests.map(({ body }) => body.tools?.[0].name)).toEqual([
      "web_search",
      "web_search",
      undefined,
    ]);
  });
});
