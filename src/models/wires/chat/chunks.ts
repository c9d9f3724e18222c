import { randomUUID } from "node:crypto";
import { z } from "zod";
import { jsonValuesIn } from "../../replies/json.ts";
import type { Reply } from "../../request.ts";
import { type Progress, WireError } from "../wire.ts";

const text = z.string().nullish();
const count = z.number().nonnegative().nullish().catch(undefined);

const CallPart = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
  extra_content: z.unknown().optional(),
});

const Delta = z.object({
  // Mistral's reasoning models send a list, in which only the answer's parts have `text`.
  content: z
    .union([text, z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text).join(""))])
    .optional(),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: z.array(z.unknown()).nullish(),
  tool_calls: z.array(CallPart).nullish(),
});

const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_cache_hit_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
});

const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: Usage.nullish(),
  system_fingerprint: text,
});

interface WireCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

const STOPS: Record<string, Reply["stop"]> = {
  length: "length",
  model_length: "context-full",
  content_filter: "refused",
};
/** OpenRouter and DeepSeek end a reply so when they fail in the middle of it. */
const FAILED = ["error", "insufficient_system_resource"];

/** Puts a reply together from its chunks. */
export class Chunks implements Progress {
  text = "";
  counted: Reply["counted"] = {};
  hasBegun = false;
  #finish?: string;
  #isRefused = false;
  #software?: string;
  /** DeepSeek and OpenRouter refuse a tool loop that does not hand the reasoning back. */
  readonly #reasoning: { reasoning_content?: string; reasoning?: string; reasoning_details?: unknown[] } = {};
  readonly #calls: { index?: number | null; call: WireCall }[] = [];

  add(json: unknown): void {
    const { data } = Chunk.safeParse(json);
    if (!data) throw new WireError("The reply is not in the Chat Completions format.");
    const { delta, finish_reason } = data.choices?.[0] ?? {};
    this.hasBegun = true;
    this.text += delta?.content ?? "";
    this.#isRefused ||= Boolean(delta?.refusal);
    this.#finish = finish_reason || this.#finish;
    this.#software = data.system_fingerprint ?? this.#software;
    if (data.usage) this.counted = countOf(data.usage);
    for (const field of ["reasoning_content", "reasoning"] as const)
      if (typeof delta?.[field] === "string")
        this.#reasoning[field] = (this.#reasoning[field] ?? "") + delta[field];
    if (delta?.reasoning_details) (this.#reasoning.reasoning_details ??= []).push(...delta.reasoning_details);
    for (const part of delta?.tool_calls ?? []) this.#addToCall(part);
  }

  /** Gemini sends no index, and some servers give every call the same one, so a new id starts a new call too. */
  #addToCall({ index, id, function: part, extra_content }: z.infer<typeof CallPart>): void {
    let { call } = this.#calls.findLast((known) => known.index === (index ?? known.index)) ?? {};
    const isAnother = id ? id !== call?.id : typeof index !== "number" && part?.name;
    if (!call || isAnother) {
      call = { id: id || `call_${randomUUID()}`, type: "function", function: { name: "", arguments: "" } };
      this.#calls.push({ index, call });
    }
    call.function.name ||= part?.name ?? "";
    call.function.arguments += part?.arguments ?? "";
    if (extra_content) call.extra_content = extra_content;
  }

  whole(): Reply {
    if (!this.#finish) throw new WireError("The reply ended early.");
    if (FAILED.includes(this.#finish)) throw new WireError(this.#finish, { kind: "reported" });
    const calls = this.#calls.map(({ call }) => ({ call, input: inputOf(call) }));
    // Servers parse the arguments of earlier calls, and refuse any that are not JSON.
    const tool_calls = calls.map(({ call, input }) => ({
      ...call,
      function: { ...call.function, arguments: JSON.stringify(input ?? {}) },
    }));
    return {
      text: this.text,
      stop: this.#isRefused ? "refused" : (STOPS[this.#finish] ?? "done"),
      toolCalls: calls.map(({ call, input }) => ({ id: call.id, name: call.function.name, input })),
      citations: [],
      counted: this.counted,
      echo: { role: "assistant", content: this.text, ...this.#reasoning, tool_calls },
      software: this.#software,
    };
  }
}

const inputOf = (call: WireCall): unknown =>
  jsonValuesIn(call.function.arguments.trim() || "{}").next().value;

/** Here the prompt's count includes what was cached, and only the total is sure to include reasoning. */
function countOf(usage: z.infer<typeof Usage>): Reply["counted"] {
  const prompt = usage.prompt_tokens ?? 0;
  const cacheReadTokens = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0;
  const cacheWriteTokens = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  return {
    inputTokens: Math.max(0, prompt - cacheReadTokens - cacheWriteTokens),
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens: Math.max(usage.completion_tokens ?? 0, prompt && (usage.total_tokens ?? 0) - prompt),
  };
}
