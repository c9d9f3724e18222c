import { createHash } from "node:crypto";
import { type Body, promptOf } from "./rules.ts";

const LOOK_BACK = 20;
const LIFETIME_MS = 5 * 60_000;

export const tokensOf = (text: string) => Math.ceil(text.length / 4);

/** A PDF that the fake counts as this many tokens. Any other file is 1,500. */
export const pdfOf = (tokens: number) => `%PDF-1.4 tokens=${tokens} `;

const fileSize = ({ data }: Body) =>
  Number(/^%PDF-1.4 tokens=(\d+)/.exec(Buffer.from(data.slice(0, 64), "base64").toString())?.[1] ?? 1500);

export const sizeOf = (block: Body) =>
  block.source
    ? fileSize(block.source)
    : tokensOf(block.type === "text" ? block.text : JSON.stringify(block));

/** The prompt cache: exact prefixes, written only at marks, and found by looking back from a mark. */
export class PromptCache {
  #expiries = new Map<string, number>();

  clear() {
    this.#expiries.clear();
  }

  /** What the request is billed now. Others can read what it writes once `commit` is called. */
  account(body: Body) {
    const blocks = promptOf(body);
    const minimum = /haiku-4-5|opus-4-[56]/.test(body.model) ? 4096 : 512;
    // The model, the format, the effort and the thinking each have a cache of their own.
    const hash = createHash("sha1").update(JSON.stringify([body.model, body.output_config, body.thinking]));
    let total = 0;
    const prefixes = blocks.map(({ cache_control, ...block }, index) => ({
      key: hash.update(JSON.stringify(block)).copy().digest("base64"),
      tokens: (total += sizeOf(block)),
      marked: (cache_control || (body.cache_control && index === blocks.length - 1)) && total >= minimum,
    }));
    const marks = prefixes.filter((prefix) => prefix.marked);
    const hit = marks
      .flatMap((mark) => prefixes.slice(0, prefixes.indexOf(mark) + 1).slice(-LOOK_BACK))
      .filter(({ key }) => (this.#expiries.get(key) ?? 0) > Date.now())
      .sort((a, b) => b.tokens - a.tokens)[0];
    const read = hit?.tokens ?? 0;
    const written = (marks.at(-1)?.tokens ?? 0) - read;
    return {
      usage: {
        input_tokens: total - read - written,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: read,
        output_tokens: 0,
      },
      commit: () => {
        for (const { key } of hit ? [hit, ...marks] : marks)
          this.#expiries.set(key, Date.now() + LIFETIME_MS);
      },
    };
  }
}
