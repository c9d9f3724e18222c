import { Problem } from "../../../base/problem.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import type { NewMemory } from "../../../memory/remembered.ts";
import type { DateNeeds } from "../date-in-words.ts";
import type { VerbRequest } from "../verb.ts";
import { type Due, splitDue, UnclearDue } from "./due.ts";
import { t } from "./lines.ts";
import { splitOwner, UnclearOwner } from "./owner.ts";

const COMMITMENT_LENGTH = 300;

/** A command that makes a commitment, without its verb. */
export interface Commitment {
  type: "decision" | "action";
  words: string;
}

/** A commitment whose words have been read, and that is not kept yet. */
export interface Draft extends Due, Pick<NewMemory, "text" | "owner" | "replaces"> {
  type: Commitment["type"];
  /** The words that named its owner. */
  who?: string;
  /** What could not be told of it. */
  questions?: string[];
  /** The number of the proposal that a person took. A model worded it. */
  proposal?: number;
}

const INSTEAD = /,? instead of [#`](\d+)`?\.?$/i;

/** A typed command is refused if it is unclear. With `isLenient` it is kept as far as it is clear, and asked about. */
export async function draftOf(
  { type, words: typed }: Commitment,
  request: VerbRequest,
  services: DateNeeds,
  isLenient: boolean,
): Promise<Draft> {
  if (typed.length > COMMITMENT_LENGTH && !isLenient)
    throw new Problem(t("tooLong", { most: COMMITMENT_LENGTH }));
  const instead = INSTEAD.exec(typed);
  const words = shorten(typed.slice(0, instead?.index), COMMITMENT_LENGTH);
  const draft = type === "action" ? await actionOf(words, request, services, isLenient) : { text: words };
  const text = oneLine(draft.text).replace(/[.。]$/, "");
  if (!text) throw new Problem(t(`${type}.needsText`));
  return { ...draft, type, text, replaces: instead ? Number(instead[1]) : undefined };
}

async function actionOf(
  words: string,
  request: VerbRequest,
  services: DateNeeds,
  isLenient: boolean,
): Promise<Omit<Draft, "type">> {
  const questions: string[] = [];
  const owned = await splitOwner(words, request).catch((error: unknown) => {
    if (!isLenient || !(error instanceof UnclearOwner)) throw error;
    const { typed, text } = error;
    questions.push(error.message);
    return { text, who: typed, owner: request.message?.text.includes(typed) ? { name: typed } : undefined };
  });
  const dated = await splitDue(owned.text, request, services).catch((error: unknown) => {
    if (!isLenient || !(error instanceof UnclearDue)) throw error;
    questions.push(error.message);
    return { text: error.text };
  });
  return { ...owned, ...dated, questions };
}
