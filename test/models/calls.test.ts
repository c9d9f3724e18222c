import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import type { Block, Tool } from "../../src/models/call.ts";
import { createModels } from "../../src/models/create-models.ts";
import { pdfOf } from "../fakes/model/cache.ts";
import { holdBack } from "../fakes/model/model.ts";
import { silentTelemetry } from "../fakes/store.ts";
import { callerIn, callOf, failureOf, setUp, textOf } from "./set-up.ts";

// What only the Messages API has. contract.test.ts holds what both wires share.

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

  test("a local model's thinking is not part of its words", async () => {
    const { model, write } = await setUp({ PARTY_MODEL: "qwen3" });
    model.once({ chunks: ["<think>Let me", " see.</think>\n", "No."] });
    const drafts = [];
    expect(await write(callOf([], { onText: (text) => drafts.push(text) }))).toBe("No.");
    expect(drafts.join("")).toBe("No.");
  });

  test("an abort is settled at what the server has counted", async () => {
    const { model, write, usage, ledger } = await setUp();
    model.once({ chunks: ["Half of it", holdBack()] });
    const stop = new AbortController();
    const call = callOf([textOf("topic", 1000)], { onText: () => stop.abort("stopped") });
    await expect(write(call, callerIn("C1", "1", stop.signal))).rejects.toBe("stopped");
    expect(await usage()).toMatchObject({ calls: 1, cacheWriteTokens: 1003 });
    expect((await ledger.spend(callerIn().place)).month.dollars).toBe((await usage()).dollars);
  });
});

describe("faults", () => {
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
    run: async ({ path }) => `Text of ${String(path)}`,
  };
  const use = (input: unknown, name = "read") => ({ name, input });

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
