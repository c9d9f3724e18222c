import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import { unlessAborted } from "../base/unless-aborted.ts";
import type { Block } from "./call.ts";
import { blockTokens, type SizedPrompt } from "./prompt-size.ts";

/** Just under the provider's five minutes. */
const LIFETIME_MS = 285_000;
/** How many blocks a read looks back from a mark. */
const LOOK_BACK = 20;
/** With fewer uncached tokens than this, waiting for another call's write saves too little. */
const WORTH_WAITING_TOKENS = 2500;
const LONGEST_WAIT_MS = 10_000;

export interface CachePlan {
  /** Most useful first. 0 is the rules, and `n` the nth shared block. */
  marks: number[];
  /** The response has begun, so what it wrote can be read. */
  begun(): void;
  /** The call is over, however it went. */
  ended(): void;
}

interface Prefix {
  key: string;
  tokens: number;
}

/**
 * Keeps track of what the provider's prompt cache holds, and says where each call puts its marks.
 * Of the calls that share a prefix, one writes it. A wrong guess costs money and never changes an answer.
 */
export class CachePlanner {
  readonly #warm = new LRUCache<string, true>({ max: 20_000, ttl: LIFETIME_MS });
  readonly #writing = new Map<string, Promise<void>>();

  /** `scope` holds whatever else splits the cache: the model, its effort, tools and schema. */
  async plan(
    scope: string,
    prompt: SizedPrompt,
    cacheMinimum: number,
    signal: AbortSignal,
  ): Promise<CachePlan> {
    const prefixes = prefixesOf(scope, prompt);
    const last = prefixes.length - 1;
    const patience = Date.now() + LONGEST_WAIT_MS;
    for (;;) {
      const warm = prefixes.findLastIndex(({ key }) => this.#warm.has(key));
      const read = warm < 0 ? [] : [warm];
      const pending = prefixes.slice(warm + 1).findLast(({ key }) => this.#writing.has(key));
      const saving = (pending?.tokens ?? 0) - (prefixes[warm]?.tokens ?? 0);
      if (pending && saving >= Math.max(WORTH_WAITING_TOKENS, cacheMinimum) && Date.now() < patience) {
        await this.#waitFor(pending, patience, signal);
      } else if (warm === last || pending === prefixes[last]) {
        // The new blocks, if any, go unmarked: plain input is cheaper than a second write.
        return this.#planOf(prefixes, read);
      } else {
        // Other rooms read the rules; the mark further back finds a write that another process made.
        return this.#planOf(prefixes, [last, ...read, 0, Math.max(0, last - LOOK_BACK)], prefixes[last]);
      }
    }
  }

  async #waitFor({ key }: Prefix, deadline: number, signal: AbortSignal): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise((resolve) => (timer = setTimeout(resolve, deadline - Date.now())));
    await unlessAborted(Promise.race([this.#writing.get(key), tooLong]), signal).finally(() =>
      clearTimeout(timer),
    );
  }

  #planOf(prefixes: Prefix[], marks: number[], written?: Prefix): CachePlan {
    const startedAt = Date.now();
    let release = (): void => {};
    const writing = new Promise<void>((resolve) => (release = resolve));
    if (written) this.#writing.set(written.key, writing);
    const ended = (): void => {
      if (written && this.#writing.get(written.key) === writing) this.#writing.delete(written.key);
      release();
    };
    const begun = (): void => {
      // An entry's life runs from the start of the request.
      const ttl = Math.max(1, LIFETIME_MS - (Date.now() - startedAt));
      for (const { key } of marks.flatMap((mark) => prefixes[mark] ?? [])) this.#warm.set(key, true, { ttl });
      ended();
    };
    return { marks: [...new Set(marks)], begun, ended };
  }
}

function prefixesOf(scope: string, { rules, shared, sizes }: SizedPrompt): Prefix[] {
  let checksum = crc32(scope);
  let tokens = 0;
  return [{ kind: "text", text: rules } as const, ...shared].map((block) => {
    checksum = crc32(sampleOf(block), checksum);
    tokens += blockTokens(block, { sizes });
    return { key: `${checksum}/${tokens}`, tokens };
  });
}

/** A long block is known by its length and its ends, so megabytes are not read anew for each call. */
function sampleOf(block: Block): string {
  const data = block.kind === "text" ? block.text : block.base64;
  return data.length <= 4096 ? data : `${data.length}${data.slice(0, 2048)}${data.slice(-2048)}`;
}
