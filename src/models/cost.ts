import type { Usage } from "./call.ts";
import type { Price } from "./settings.ts";

/** What one call used, or at most will. */
export interface Tokens extends Omit<Usage, "calls" | "dollars" | "savedDollars"> {
  searches: number;
}

const CACHE_WRITE_RATE = 1.25;
const SEARCH_DOLLARS = 0.01;

export const promptTokensOf = ({
  inputTokens = 0,
  cacheWriteTokens = 0,
  cacheReadTokens = 0,
}: Partial<Tokens>): number => inputTokens + cacheWriteTokens + cacheReadTokens;

export function costOf(tokens: Tokens, price: Price): number {
  const perMillion =
    (tokens.inputTokens + tokens.cacheWriteTokens * CACHE_WRITE_RATE) * price.input +
    tokens.cacheReadTokens * price.cacheRead +
    tokens.outputTokens * price.output;
  const times = price.long && promptTokensOf(tokens) > price.long.over ? price.long.times : 1;
  return (perMillion * times) / 1e6 + tokens.searches * SEARCH_DOLLARS;
}
