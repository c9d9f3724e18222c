import type { Tokens } from "./cost.ts";
import type { CostEstimate } from "./ledger.ts";
import { fileTokens, textBytes } from "./prompt-size.ts";
import { prompt as words } from "./prompts.ts";
import type { ModelRequest } from "./request.ts";
import { countTokens } from "./token-count.ts";
import { MOST_SEARCHES, SEARCH_TOKENS } from "./web-search.ts";

/** What the server adds around the words: to a request, to each block, and to explain tools or a format. */
const ADDED_TOKENS = { request: 100, block: 8, options: 1_000 };
/** A server's count is close to what it bills, but not promised to be the same. */
const COUNT_MARGIN = 1.02;
/** Below a quarter of what was asked for, or below this, thinking leaves no room for an answer. */
const LEAST_OUTPUT_TOKENS = 1024;

/**
 * The most that a request can cost. No token is shorter than a byte, so bytes bound any text at once;
 * the server is asked for a count only when a cap is too near for that.
 */
export function estimateCost(request: ModelRequest, signal: AbortSignal): CostEstimate {
  const { model, prompt, options, turns, maxTokens } = request;
  const searches = options.searches ? MOST_SEARCHES : 0;
  const mostWith = (textTokens: number): Tokens => {
    // After each search, the model reads the prompt and all the results so far again.
    const prompted = (searches + 1) * (textTokens + fileTokens(prompt) + ADDED_TOKENS.request);
    const found = ((searches * (searches + 1)) / 2) * SEARCH_TOKENS;
    const cacheWriteTokens = prompted + found;
    return { inputTokens: 0, cacheWriteTokens, cacheReadTokens: 0, outputTokens: maxTokens, searches };
  };
  const bound =
    textBytes(prompt) +
    Buffer.byteLength(JSON.stringify([options, turns])) +
    prompt.shared.length * ADDED_TOKENS.block +
    (options.tools || options.schema || searches ? ADDED_TOKENS.options : 0);

  let counting: Promise<number | undefined> | undefined;
  async function closer(): Promise<Tokens> {
    const shared = prompt.shared.filter(({ kind }) => kind === "text");
    counting ??= countTokens({ ...request, prompt: { ...prompt, shared } }, signal).catch(() => undefined);
    const counted = await counting;
    return mostWith(counted ? Math.ceil(counted * COUNT_MARGIN) : bound);
  }
  const leastOutput = Math.min(maxTokens, Math.max(LEAST_OUTPUT_TOKENS, Math.ceil(maxTokens / 4)));
  return { price: model.price, most: mostWith(bound), closer, leastOutput };
}

/** The request for an answer of at most `maxTokens`. The line that asks for it is within what a request adds. */
export function shortened(request: ModelRequest, maxTokens: number): ModelRequest {
  const { prompt, turns } = request;
  // The API refuses a tool loop whose earlier messages have changed.
  if (turns.length > 0 || request.options.tools || request.options.searches) return { ...request, maxTokens };
  const task = `${prompt.task}\n\n${words("shorter", { words: Math.floor(maxTokens / 4) })}`;
  return { ...request, maxTokens, prompt: { ...prompt, task } };
}
