import { wordsOf } from "../../base/wording.ts";
import { emailsIn, withoutContacts } from "../../material/table-people.ts";

const WORD = String.raw`\p{Lu}[\p{Ll}\p{M}'’-]{1,20}(?:\p{Lu}\p{Ll}{1,20})?`;
const NAME = String.raw`${WORD}(?: (?:(?:van|von|de|der|da|al|bin) ){0,2}${WORD}){0,2}`;
const ROLE =
  "[Nn]ame|[Pp]articipant|[Ii]nterviewe[er]|[Cc]ustomer|[Cc]ontact|[Rr]espondent|[Ii]nterview|[Cc]all|[Cc]hat|[Ss]poke|[Tt]alked|[Mm]et";

/** Where a capitalised word is a name even if it is an everyday word too. */
const INTRODUCED = new RegExp(
  String.raw`\b(?:(?:${ROLE})(?: #?\d{1,3})?\** ?(?:[:=–—-]|with|to)\** ?|(?:Mr|Mrs|Ms|Mx|Dr)\.? )(${NAME})`,
  "gu",
);
/** Where it is one unless it is also written in lower case: a full name, a heading, a speaker. */
const LIKELY = new RegExp(
  String.raw`(?<![\p{L}\p{M}])(${WORD}(?: ${WORD}){1,2})|^(?:#{1,6} |\*\*|\d{1,3}[.)] )(${WORD})|^(${WORD})(?: ?[:,(]| [–—-] )|(?<![\p{L}\p{M}])(${WORD}) (?:said|says|told|thinks|wants|asked)\b`,
  "gmu",
);
/** Labels and first words, which have a capital for another reason. */
const NOT_NAMES = new Set(
  `interview interviews interviewer interviewee moderator participant customer customers respondent name contact
  call notes note summary goal goals budget pain pains points role title company industry team size plan tools
  email phone date question answer quote quotes context background readiness needs wants likes dislikes timeline
  frustrations challenges objections adoption pricing next steps key takeaways the an she he they we it you my her
  his their our this that there what why how when where who which do does did can could would is are was not but
  and in on at if so also however overall honestly well ask tell yes no`.split(/\s+/),
);

/**
 * Takes out contact details and whatever looks like a name, and numbers the people so that their words
 * can still be told apart. A product with a name like a person's goes too. `names` must not be kept.
 */
export function anonymise(notes: string): { text: string; names: Set<string> } {
  const text = withoutContacts(notes, "[contact]");
  const everyday = new Set(text.match(/(?<![\p{L}\p{M}])\p{Ll}[\p{Ll}\p{M}]+/gu));
  const people = new Map<string, number>();
  let count = 0;
  function add(name: string, isCertain: boolean): void {
    const words = wordsOf(name).filter((word) => word.length > 1 && !NOT_NAMES.has(word));
    const own = words.filter((word) => isCertain || !everyday.has(word));
    if (own.length === 0) return;
    const number = people.get(own[0] ?? "") ?? ++count;
    for (const word of own) if (!people.has(word)) people.set(word, number);
  }
  // After "Customer:" one word may just as well start what the customer said.
  for (const [found, name = ""] of text.matchAll(INTRODUCED))
    add(name, name.includes(" ") || !/^(?!name)[^:]*:/i.test(found));
  for (const match of text.matchAll(LIKELY)) add(match.slice(1).find(Boolean) ?? "", false);
  for (const email of emailsIn(notes)) add(email.split("@")[0] ?? "", false);

  const marked = text.replace(/(?<![\p{L}\p{M}])\p{Lu}[\p{L}\p{M}]+/gu, (word) => {
    const number = people.get(word.toLowerCase());
    return number === undefined ? word : `[person ${number}]`;
  });
  return { text: marked.replace(/(\[person \d+\])(?:[ -]\1)+/g, "$1"), names: new Set(people.keys()) };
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
