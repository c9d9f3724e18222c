// Servers that speak Chat Completions differ in the fields that they take, and say so when they refuse one.
import type { Model } from "../../models.ts";
import type { WireError } from "../wire.ts";

export interface Dialect {
  lengthField: "max_tokens" | "max_completion_tokens";
  longestAnswer: number;
  format: "json_schema" | "json_object" | "none";
  /** Most servers hold the whole reply to the format, which leaves no way to call a tool. */
  formatWithTools: boolean;
  effort: boolean;
  usage: boolean;
  tools: boolean;
}

/** Ollama passes over `max_completion_tokens` in silence, so only the models that need it start with it. */
export const dialectOf = ({ id }: Model): Dialect => ({
  lengthField: /(?:^|\/)(?:o\d|gpt-[5-9])/.test(id) ? "max_completion_tokens" : "max_tokens",
  longestAnswer: Infinity,
  format: "json_schema",
  formatWithTools: /(?:^|\/)(?:o\d|gpt-(?!oss))/.test(id),
  effort: true,
  usage: true,
  tools: true,
});

interface Sent {
  max_tokens?: number | null;
  max_completion_tokens?: number | null;
  response_format?: { type: string };
  reasoning_effort?: unknown;
  stream_options?: unknown;
  tools?: unknown;
}

/** No model's longest answer is under this, so a smaller number in a refusal is something else. */
const LEAST_LONGEST_ANSWER = 1024;

/** What to send differently, if the refusal names a field that was sent. Each change asks for less, so they end. */
export function changeAfter({ message, failure }: WireError, sent: Sent): Partial<Dialect> | undefined {
  // So OpenRouter says that a model has no tools.
  if (failure.status === 404 && sent.tools && message.includes("support tool")) return { tools: false };
  if (failure.status !== 400 && failure.status !== 422) return undefined;
  if (sent.stream_options && /stream_options|include_usage/.test(message)) return { usage: false };
  if (sent.reasoning_effort && /reasoning.?effort|support thinking/i.test(message)) return { effort: false };
  if (sent.response_format && /response.?format|json.?(?:schema|mode)|mime.type|grammar/i.test(message)) {
    if (sent.tools) return { formatWithTools: false };
    return { format: sent.response_format.type === "json_schema" ? "json_object" : "none" };
  }
  if (sent.tools && /support tool|tool.(?:call\w*|use|choice)\W+(?:is not supported|requires)/i.test(message))
    return { tools: false };

  if (!/max_(?:completion_)?tokens/.test(message) || /context/.test(message)) return undefined;
  const asked = sent.max_tokens ?? sent.max_completion_tokens ?? 0;
  const allowed = (message.match(/\d+/g) ?? [])
    .map(Number)
    .filter((n) => n >= LEAST_LONGEST_ANSWER && n < asked);
  if (allowed.length > 0) return { longestAnswer: Math.max(...allowed) };
  const isRenamed = sent.max_tokens && message.includes("max_completion_tokens");
  return isRenamed ? { lengthField: "max_completion_tokens" } : undefined;
}
