import { estimateTokens } from "../base/wording.ts";
import { type Block, type Prompt, PROMPT_BYTE_LIMIT, PROMPT_TOKEN_LIMIT, ModelError } from "./call.ts";
import { t } from "./lines.ts";
import type { ModelRequest } from "./request.ts";

export interface SizedPrompt extends Prompt {
  /** The tokens of each image and PDF in `shared`. */
  sizes: ReadonlyMap<Block, number>;
}

export const blockTokens = (block: Block, { sizes }: Pick<SizedPrompt, "sizes">): number =>
  block.kind === "text" ? estimateTokens(block.text) : (sizes.get(block) ?? 0);

const blockBytes = (block: Block): number =>
  block.kind === "text" ? Buffer.byteLength(block.text) : block.base64.length;

const sumOver = ({ rules, shared, task }: Prompt, size: (block: Block) => number): number =>
  shared.reduce(
    (sum, block) => sum + size(block),
    size({ kind: "text", text: rules }) + size({ kind: "text", text: task }),
  );

const promptTokens = (prompt: SizedPrompt): number => sumOver(prompt, (block) => blockTokens(block, prompt));

/** With its tools and what they returned. */
export const requestTokens = ({ prompt, options, turns }: ModelRequest): number =>
  promptTokens(prompt) + estimateTokens(JSON.stringify([options.tools, turns]));

/** No tokeniser makes fewer of a text than it has words and numbers. */
export const fewestTokens = (prompt: Prompt): number =>
  sumOver(
    prompt,
    (block) => (block.kind === "text" && block.text.match(/[\p{L}\p{M}'’]+|\p{N}+/gu)?.length) || 0,
  );

export const fileTokens = (prompt: SizedPrompt): number =>
  sumOver(prompt, (block) => prompt.sizes.get(block) ?? 0);

export const mediaBytes = (prompt: Prompt): number =>
  sumOver(prompt, (block) => (block.kind === "text" ? 0 : blockBytes(block)));

export const textBytes = (prompt: Prompt): number =>
  sumOver(prompt, (block) => (block.kind === "text" ? blockBytes(block) : 0));

export function checkPromptBytes(prompt: Prompt): void {
  if (sumOver(prompt, blockBytes) > PROMPT_BYTE_LIMIT) throw overLimit(`${PROMPT_BYTE_LIMIT / 1e6} MB`);
}

export function checkPromptTokens(prompt: SizedPrompt): void {
  if (promptTokens(prompt) > PROMPT_TOKEN_LIMIT) throw overLimit(t("tokens", { count: PROMPT_TOKEN_LIMIT }));
}

const overLimit = (limit: string): ModelError =>
  new ModelError("too-large", t("prompt.overLimit", { limit }));
