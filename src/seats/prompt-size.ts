import { countOf, estimateTokens } from "../base/wording.ts";
import { type Block, type Prompt, PROMPT_BYTE_LIMIT, PROMPT_TOKEN_LIMIT, SeatError } from "./seat.ts";

/** A screenshot, and one page: what a PDF really holds is known only when the model has counted it. */
const USUAL_TOKENS = { image: 1600, pdf: 3000 };
const MOST_IMAGE_TOKENS = 4784;

export const blockTokens = (block: Block): number =>
  block.kind === "text" ? estimateTokens(block.text) : USUAL_TOKENS[block.kind];

const blockBytes = (block: Block): number =>
  block.kind === "text" ? Buffer.byteLength(block.text) : block.base64.length;

const sumOver = ({ rules, shared, task }: Prompt, size: (block: Block) => number): number =>
  shared.reduce(
    (sum, block) => sum + size(block),
    size({ kind: "text", text: rules }) + size({ kind: "text", text: task }),
  );

export const promptTokens = (prompt: Prompt): number => sumOver(prompt, blockTokens);

/** What to reserve for. */
export const mostPromptTokens = (prompt: Prompt): number =>
  prompt.shared.some(({ kind }) => kind === "pdf")
    ? PROMPT_TOKEN_LIMIT
    : sumOver(prompt, (block) => (block.kind === "image" ? MOST_IMAGE_TOKENS : blockTokens(block)));

export function checkPromptSize(prompt: Prompt): void {
  if (sumOver(prompt, blockBytes) > PROMPT_BYTE_LIMIT) throw overLimit(`${PROMPT_BYTE_LIMIT / 1e6} MB`);
  if (promptTokens(prompt) > PROMPT_TOKEN_LIMIT) throw overLimit(tokenLimit());
}

/** Once the model has counted a prompt, its largest PDF is refused if that is what took it past the limit. */
export function overlongPdf({ shared }: Prompt, countedTokens: number): SeatError | undefined {
  if (countedTokens <= PROMPT_TOKEN_LIMIT) return undefined;
  const [largest] = shared.filter(({ kind }) => kind === "pdf").sort((a, b) => blockBytes(b) - blockBytes(a));
  const line = `The PDF takes the prompt past ${tokenLimit()}: attach only the pages that matter.`;
  return largest && new SeatError("attachment", line, [largest]);
}

const tokenLimit = (): string => countOf(PROMPT_TOKEN_LIMIT, "token");

const overLimit = (limit: string): SeatError =>
  new SeatError("too-large", `The prompt is over the limit of ${limit}: open a new room with less material.`);
