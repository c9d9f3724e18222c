import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { reply, roomOf, type VerbRequest, type VerbResponse } from "../../core/commands/verb.ts";
import { type Phrase, phrasesOf, t } from "./lines.ts";
import { meetingIn } from "./meeting.ts";
import type { ItemOutcome } from "./outcome.ts";
import { optionButtons } from "./posts.ts";

// Which item and which option a command means.

const CHOICE =
  /^(?:(?:item )?(\d+)(?![\d%])[\s,:.]*)?(?:(option )?([a-z])(?=$|[\s:,.!，：。])(\s*[:,.!，：。]+)?)?/i;

export interface TypedChoice {
  number?: string;
  letter?: string;
  /** The words that follow. */
  after: string;
  /** The letter cannot be a word that starts them, as in "a monolith is cheaper". */
  isPlain: boolean;
}

/** `[item] 2 [option] B`, either of which may be missing. */
export function readChoice(rest: string): TypedChoice {
  const [head = "", number, named, letter, mark] = CHOICE.exec(rest) ?? [];
  const after = rest.slice(head.length).trim();
  const isSetOff =
    !after || Boolean(named ?? mark) || (number !== undefined && letter === letter?.toUpperCase());
  return { number, letter, after, isPlain: letter !== undefined && (isSetOff || !/[aeiouy]/i.test(letter)) };
}

/** The item of this number; with none, all that nobody has accepted. */
export function itemsMeant(
  request: VerbRequest,
  number: string | undefined,
): { outcomes: [ItemOutcome, ...ItemOutcome[]]; phrase: Phrase } {
  const started = meetingIn(roomOf(request));
  if (!started) throw new Problem(t("notStarted"));
  const { outcomes, plan } = started;
  const open = outcomes.filter(({ accepted }) => !accepted);
  const numbered = outcomes.filter(({ item }) => item.number === Number(number));
  const [first, ...others] = number ? numbered : open.length > 0 ? open : outcomes;
  if (first) return { outcomes: [first, ...others], phrase: phrasesOf(plan) };
  const items = outcomes.map(({ item }) => `${item.number} (${shorten(item.question, 40)})`);
  throw new Problem(t("whichItem", { items }));
}

export function optionOf({ options, item }: ItemOutcome, letter: string): string {
  const ids = options.map(({ id }) => id);
  if (ids.includes(letter.toUpperCase())) return letter.toUpperCase();
  throw new Problem(t("whichOption", { item: item.number, options: ids }));
}

/** A button for each option that could be meant: all of them, or those with this letter. */
export function askWhich(
  outcomes: ItemOutcome[],
  verb: string,
  labelOf: (option: string) => string,
  letter?: string,
): VerbResponse {
  const hasLetter = ({ id }: { id: string }): boolean => id === letter?.toUpperCase();
  const isNarrowed = outcomes.some(({ options }) => options.some(hasLetter));
  const buttons = outcomes.flatMap((outcome) => {
    const options = isNarrowed ? outcome.options.filter(hasLetter) : outcome.options;
    const number = outcomes.length > 1 ? outcome.item.number : "";
    return optionButtons({ ...outcome, options }, verb, (option) => labelOf(`${number}${option}`));
  });
  const items = outcomes.map(({ item }) => `**${item.number}. ${item.question}**`);
  return reply([t("which"), ...items].join("\n"), { buttons });
}
