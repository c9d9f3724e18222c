import { sha256 } from "../base/digest.ts";
import type { Face } from "../cast/cast.ts";
import type { Notice } from "../log/entry.ts";
import type { Platform, Post } from "./platform.ts";
import { splitPost } from "./split.ts";

export type Words = Pick<Notice, "text" | "buttons" | "documents" | "notify"> & {
  speaker?: Face;
  problem?: boolean;
};

const MOST_BUTTONS = 25;

/** The posts that carry these words. The same `name` always gives the same keys. */
export function postsOf(platform: Platform, name: string, words: Words): Post[] {
  const { speaker, problem } = words;
  const texts = splitPost(words.text, (text) => platform.fits(text));
  const posts = texts.map((text, index): Omit<Post, "key"> => ({
    text,
    speaker,
    problem,
    notify: index === 0 ? words.notify : undefined,
    buttons: index === texts.length - 1 ? words.buttons?.slice(0, MOST_BUTTONS) : undefined,
  }));
  const documents = (words.documents ?? []).map((document) => ({ text: "", document }));
  return [...posts, ...documents].map((post, part) => ({
    ...post,
    key: sha256(`${name}/${part}`).slice(0, 24),
  }));
}
