import { closingOf } from "../../base/fences.ts";
import { slugOf } from "../../base/names.ts";
import type { Document } from "../../core/log/entry.ts";

/** A model's reply, parted into what the persona says aloud and what is not for the thread. */
export interface Reply {
  words: string;
  /** The code of the menu item that it wants to start. */
  start?: string;
  write?: boolean;
  /** It wants its menu shown under its words. */
  menu?: boolean;
  /** People named the work, but did not ask for it. */
  unasked?: boolean;
  document?: string;
}

const MARK = /`?<(?:start item="([^"\n]{1,100})"|(write|menu|unasked)) ?\/?>`?/g;
const UNFINISHED_MARK = /<[^<>\n]{0,120}$/;

/** `finished` is false for a draft, which must not show the first half of a mark. */
export function readTalk(text: string, finished: boolean): Reply {
  const marks = [...text.matchAll(MARK)].map(([, code, name]) => ({ code, name }));
  const has = (wanted: string): boolean => marks.some(({ name }) => name === wanted);
  const words = text.replace(MARK, "");
  return {
    words: finished ? words : words.replace(UNFINISHED_MARK, ""),
    start: marks.find(({ code }) => code !== undefined)?.code,
    write: has("write"),
    menu: has("menu"),
    unasked: has("unasked"),
  };
}

/** The title, with the fence that some models put around a whole document. */
const TITLE = /^(?:(`{3,})(?:markdown|md)?\n+)?(?=# )/m;

/** The note comes before the document's title. A reply with no title is all document. */
export function readDocument(text: string, finished: boolean): Reply {
  const title = TITLE.exec(text);
  if (!title) {
    const { words, unasked } = readTalk(text, finished);
    return finished ? { words: "", document: text.trim(), unasked } : { words: words.replace(/^#$/m, "") };
  }
  const body = text.slice(title.index + title[0].length).trim();
  const end = title[1] ? body.lastIndexOf(`\n${closingOf(title[1])}`) : -1;
  return {
    words: text.slice(0, title.index),
    document: end < 0 ? body : body.slice(0, end) + body.slice(end + 1).replace(/^`+/, ""),
  };
}

/** At most 50 letters, digits and hyphens, and never a name that Windows keeps for a device. */
const SAFE_STEM = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[\p{L}\p{N}][\p{L}\p{M}\p{N}-]{0,49}/u;

/** Named after its title, or else after the work. */
export function documentOf(text: string, workTitle: string): Document {
  const [, title = ""] = /^# (.{1,200})/.exec(text) ?? [];
  const stem = [title, workTitle].map((name) => SAFE_STEM.exec(slugOf(name))?.[0]).find(Boolean);
  return { name: `${stem?.replace(/-$/, "") ?? "document"}.md`, text: `${text}\n` };
}
