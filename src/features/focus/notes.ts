import { wordsOf } from "../../base/wording.ts";
import { emailsIn, withoutContacts } from "./table/contacts.ts";

const WORD = String.raw`\p{Lu}[\p{Ll}\p{M}'’-]{1,20}(?:\p{Lu}\p{Ll}{1,20})?`;
const FULL_NAME = new RegExp(String.raw`(?<![\p{L}\p{M}])${WORD}(?: ${WORD}){1,2}`, "gu");

/**
 * A first pass, which the sender must still check. It masks contact details, and the words of full names
 * and email addresses that never stand in lower case. People are numbered, so that their words stay apart.
 */
export function masked(notes: string): string {
  const text = withoutContacts(notes, "[contact]");
  const everyday = new Set(text.match(/(?<![\p{L}\p{M}])\p{Ll}[\p{Ll}\p{M}]+/gu));
  const people = new Map<string, number>();
  let count = 0;
  const names = [
    ...(text.match(FULL_NAME) ?? []),
    ...emailsIn(notes).map((email) => email.split("@")[0] ?? ""),
  ];
  for (const name of names) {
    const own = wordsOf(name).filter((word) => word.length > 1 && !everyday.has(word));
    if (own.length === 0) continue;
    const number = people.get(own[0] ?? "") ?? ++count;
    for (const word of own) if (!people.has(word)) people.set(word, number);
  }
  return text
    .replace(/(?<![\p{L}\p{M}])\p{Lu}[\p{L}\p{M}]+/gu, (word) => {
      const number = people.get(word.toLowerCase());
      return number === undefined ? word : `[person ${number}]`;
    })
    .replace(/(\[person \d+\])(?:[ -]\1)+/g, "$1");
}

/** From the clearest sign that another customer begins to the weakest. */
const BREAKS = [
  /^(?=(?:#+ |\*\*)?(?:interview|participant|customer|respondent|call)(?: #?\d+| with|:))/im,
  /^(?=# )/m,
  /^(?=## )/m,
  /^(?=### )/m,
  /^[-=*_]{3,} *$/m,
  /^(?=(?:\*\*)?name\b\**:)/im,
];

/** The notes in sections that are each about one customer, as far as their layout tells. */
export function sectionsOf(notes: string): string[] {
  const split = (at: RegExp): string[] =>
    notes
      .split(at)
      .map((part) => part.trim())
      // A title, with nothing under it, is not a customer.
      .filter((part) => part !== "" && !/^#[^\n]*$/.test(part));
  return BREAKS.map(split).find((parts) => parts.length > 1) ?? split(/\n *\n/);
}
