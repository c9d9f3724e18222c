import { crc32 } from "node:zlib";

const WORDS =
  `account alert backlog balance batch billing branch budget cache change checkout client contract cost
  customer dashboard deadline delay deploy design draft error estimate export feature feedback forecast gateway
  growth handover import index invoice latency launch ledger limit login margin metric migration network outage
  owner payment pipeline policy price queue quota refund region report request retry roadmap rollback schema
  search server signup storage support survey target token traffic trial upgrade vendor version warning workflow
  after against before behind beyond despite during inside through under without blocks breaks covers doubles
  drives follows hides needs outgrows protects replaces slows brittle cheap early hidden manual nightly shared`.split(
    /\s+/,
  );

/** The model's own measure. */
const CHARACTERS_A_TOKEN = 4;

/** Whole numbers below `limit`. The same seed gives the same ones. */
export function dice(seed: string): (limit: number) => number {
  let state = crc32(seed);
  return (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

export function wordsFrom(seed: string): () => string {
  const roll = dice(seed);
  return () => WORDS[roll(WORDS.length)];
}

/** Sentences that mean nothing, exactly so many tokens long. */
export function prose(tokens: number, seed: string): string {
  const word = wordsFrom(seed);
  const length = tokens * CHARACTERS_A_TOKEN;
  let text = "";
  while (text.length < length) text += `The ${Array.from({ length: 11 }, word).join(" ")}. `;
  return `${text.slice(0, length - 2).replace(/[. ]+$/, (end) => "s".repeat(end.length))}s.`;
}

/** As long as a line of chat. */
export const remark = (seed: string): string => prose(25, seed);
