import { sha256 } from "../../base/digest.ts";
import { everyLinkShown, linksShown } from "../../base/links.ts";
import type { Face } from "../../cast/cast.ts";
import type { Notice } from "../log/entry.ts";
import type { Platform, Post } from "./platform.ts";
import { splitPost } from "./split.ts";

export type Words = Pick<Notice, "text" | "buttons" | "documents" | "inOnePost" | "notify" | "links"> & {
  speaker?: Face;
  /** Code wrote the speaker's words, so their links count as the host's do. */
  scripted?: boolean;
  problem?: boolean;
  /** It goes ahead of the other answers that its reader is waiting for. */
  urgent?: boolean;
};

const MOST_BUTTONS = 25;

/** A text in parts that each fit one post. */
export const textsOf = (platform: Platform, whole: string): string[] =>
  splitPost(whole, (text) => platform.fits(everyLinkShown(text)));

/** The posts that carry these words. The same `name` always gives the same keys. */
export function postsOf(platform: Platform, name: string, words: Words): Post[] {
  const { speaker, problem, scripted = false } = words;
  const texts = textsOf(platform, words.text);
  const posts = texts.map((text, index): Omit<Post, "key"> => ({
    // After the split, since that can change what is code.
    text: linksShown(text, (address) => (!speaker || scripted) && isOwnLink(platform, words, address)),
    speaker,
    problem,
    notify: index === 0 ? words.notify : undefined,
    buttons: index === texts.length - 1 ? words.buttons?.slice(0, MOST_BUTTONS) : undefined,
  }));
  const documents = (words.documents ?? []).map((document) =>
    speaker ? { ...document, text: linksShown(document.text) } : document,
  );
  const caption = posts.at(-1)?.text ?? "";
  const hasCaption = words.inOnePost && documents.length > 0 && (platform.fitsCaption?.(caption) ?? true);
  const groups =
    words.inOnePost && documents.length > 0 ? [documents] : documents.map((document) => [document]);
  const files = groups.map((group) => ({ text: hasCaption ? caption : "", documents: group }));
  return [...(hasCaption ? posts.slice(0, -1) : posts), ...files].map((post, part) => ({
    ...post,
    key: sha256(`${name}/${part}`).slice(0, 24),
  }));
}

/** The host repeats what models and people wrote, so a link is its own only by where it leads. */
function isOwnLink(platform: Platform, { links = [] }: Words, address: string): boolean {
  return (
    links.includes(address) ||
    (URL.parse(address)?.href === address && platform.isMessageLink?.(address) === true)
  );
}
