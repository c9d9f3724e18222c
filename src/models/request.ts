import type Anthropic from "@anthropic-ai/sdk";
import type { Block, Call } from "./call.ts";
import type { Model } from "./models.ts";
import type { SizedPrompt } from "./prompt-size.ts";

export type RequestBody = Anthropic.MessageStreamParams;

/** One request before its cache marks are placed. */
export interface ModelRequest {
  model: Model;
  prompt: SizedPrompt;
  maxTokens: number;
  /** Each choice of these has a cache of its own. */
  options: Pick<Anthropic.MessageCreateParams, "output_config" | "tools" | "tool_choice">;
  /** What followed the task: the model's tool calls and their results. */
  turns: { role: "user" | "assistant"; content: Anthropic.ContentBlockParam[] }[];
  onText?: Call["onText"];
}

const MOST_MARKS = 4;
const MARK = { cache_control: { type: "ephemeral" } } as const;

/** The smallest request that shows whether a model answers, and whether it takes these blocks. */
export const trialRequest = (
  model: Model,
  shared: Block[] = [],
  sizes: SizedPrompt["sizes"] = new Map(),
): ModelRequest => ({
  model,
  prompt: { rules: "", shared, task: "Say OK.", sizes },
  maxTokens: 16,
  options: {},
  turns: [],
});

export function bodyOf(
  { model, prompt, maxTokens, options, turns }: ModelRequest,
  marks: number[],
): RequestBody {
  // In a tool loop, each round reads the one before from the cache.
  const results = model.isClaude && turns.at(-1)?.role === "user" ? turns.at(-1) : undefined;
  const kept = marks.slice(0, results ? MOST_MARKS - 1 : MOST_MARKS);
  const markedAt = <T>(block: T, position: number): T =>
    kept.includes(position) ? { ...block, ...MARK } : block;
  const content = [
    ...prompt.shared.map((block, index) => markedAt(wireBlock(block), index + 1)),
    textBlock(prompt.task),
  ];
  return {
    model: model.id,
    max_tokens: maxTokens,
    ...options,
    ...(prompt.rules.trim() && { system: [markedAt(textBlock(prompt.rules), 0)] }),
    messages: [
      { role: "user", content },
      ...turns.map((turn) => (turn === results ? { ...turn, content: withLastMarked(turn.content) } : turn)),
    ],
  };
}

const withLastMarked = <T>(blocks: T[]): T[] =>
  blocks.map((block, index) => (index === blocks.length - 1 ? { ...block, ...MARK } : block));

/** Half an emoji, left where text was cut, would have the whole request refused. */
export const textBlock = (text: string): Anthropic.TextBlockParam => ({
  type: "text",
  text: text.replace(/\p{Surrogate}/gu, "\ufffd"),
});

function wireBlock(block: Block): Anthropic.ContentBlockParam {
  if (block.kind === "text") return textBlock(block.text);
  const source = { type: "base64", data: block.base64 } as const;
  return block.kind === "pdf"
    ? { type: "document", source: { ...source, media_type: "application/pdf" } }
    : {
        type: "image",
        source: { ...source, media_type: block.mediaType as Anthropic.Base64ImageSource["media_type"] },
      };
}
