import { foldName } from "./names.ts";

const LONGEST_NAME = 90;
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af]/;

export interface NameMatch<T> {
  value: T;
  /** Where the name ends in the text. */
  end: number;
}

const wordCount = (name: string): number => name.trim().split(/[\s_\p{Pd}]+/u).length;

/** Finds things by the name that a text starts with, however it is spelled; the longest name wins. */
export class NameIndex<T> {
  readonly #named = new Map<string, { value: T; words: number }>();
  readonly #prefixes = new Set<string>();

  /** A later item takes a name from an earlier one. */
  constructor(items: T[], namesOf: (item: T) => string[]) {
    for (const value of items) {
      for (const name of namesOf(value)) {
        const folded = foldName(name);
        const before = this.#named.get(folded);
        const words = Math.max(wordCount(name), before?.value === value ? before.words : 0);
        if (folded) this.#named.set(folded, { value, words });
        for (let end = 1; end <= folded.length; end++) this.#prefixes.add(folded.slice(0, end));
      }
    }
  }

  at(text: string, start = 0): NameMatch<T> | undefined {
    let match: NameMatch<T> | undefined;
    let typed = "";
    for (const character of text.slice(start, start + LONGEST_NAME)) {
      typed += character;
      const folded = foldName(typed);
      if (character === "\n" || !this.#prefixes.has(folded)) break;
      const named = this.#named.get(folded);
      const end = start + typed.length;
      // Without counting words, "Dan a question" would begin with Dana.
      if (named && wordCount(typed) <= named.words && endsName(text, end))
        match = { value: named.value, end };
    }
    return match;
  }

  /** The thing whose name is all of `text`. */
  exactly(text: string): T | undefined {
    return this.#named.get(foldName(text))?.value;
  }

  /** Whether more text could make `text` a name. */
  begins(text: string): boolean {
    return this.#prefixes.has(foldName(text));
  }
}

/** A name does not end inside a word, a host name or a package name such as `vex/core`. */
function endsName(text: string, end: number): boolean {
  const last = text.charAt(end - 1);
  if (/[\s._-]/.test(last)) return false;
  const following = text.slice(end, end + 2);
  if (UNSPACED_SCRIPT.test(last + following.charAt(0))) return true;
  return !/^(?:[\p{L}\p{N}\p{M}]|[-_./@][\p{L}\p{N}])/u.test(following);
}

// Code, quotations and links. Each part stops at the next opener or line end, so matching stays linear.
const NOT_SPEECH =
  /(`{3,}|~{3,})[^]*?(?:\1|$(?![^]))|``[^\n]{1,500}?``|`[^`\n]*`|^[ \t]*>.*|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」|\[[^[\]\n]*\]\([^()\s]*\)|\b(?:https?:\/\/|www\.|mailto:)\S*/gm;

/** The text with all that addresses nobody blanked out, each character still in its place. */
export const speechOf = (text: string): string =>
  text.replace(NOT_SPEECH, (found) => "\0".repeat(found.length));

/** The position after each `@` that could call someone. */
export function mentionPositions(speech: string): number[] {
  return [...speech.matchAll(/[@＠](?=[^\s@\0])/g)]
    .filter(({ index }) => {
      const before = speech.charAt(index - 1);
      return !/[\p{L}\p{N}/\\+=]/u.test(before) || UNSPACED_SCRIPT.test(before);
    })
    .map(({ index }) => index + 1);
}

/** The names that a text starts with, as in "Vex, Dana:" or "@Vex and @Dana". */
export function leadingNames<T>(
  index: NameIndex<T>,
  text: string,
  start = 0,
): { values: T[]; end: number } | undefined {
  const values: T[] = [];
  let end = start;
  for (
    let joint = /^@?/.exec(text.slice(end, end + 1));
    joint;
    joint = /^(?:(?:,? and|,| ?[&+]) @?| @)/.exec(text.slice(end, end + 8))
  ) {
    const match = index.at(text, end + joint[0].length);
    // In "Vex, Dana is wrong" only Vex is called.
    if (!match || (joint[0] === ", " && !/^(?:[,:]| and )/.test(text.slice(match.end, match.end + 5)))) break;
    values.push(match.value);
    end = match.end;
  }
  return values.length > 0 ? { values, end } : undefined;
}
