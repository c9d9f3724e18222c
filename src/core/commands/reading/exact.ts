import { speechOf } from "../../../base/mentions.ts";
import { Problem } from "../../../base/problem.ts";
import { wordsOf } from "../../../base/wording.ts";
import { type Address, addressOf } from "../../room/addressing.ts";
import { type ParsedCommand, plainPunctuation } from "../grammar.ts";
import type { Invitation } from "../invitation.ts";
import { invitationOf } from "../open.ts";
import type { Needs, VerbRequest } from "../verb.ts";

// Which words code can settle alone, and which the host has to read.

const FEW_WORDS = 5;

export const isBrief = (text: string): boolean => text.length < 200 && wordsOf(text).length <= FEW_WORDS;

/** A text without the code and the quoted lines in it, which are not the sender's own words. */
export const ownWordsIn = (text: string): string =>
  text.replace(/(`{3,}|~{3,})[^]*?(?:\1|$(?![^]))|^[ \t]*>.*/gm, "[…]").trim();

/** In a terminal and with no model, the exact grammar alone decides. */
export const canRead = (text: string, { platform }: VerbRequest, { models }: Needs<"models">): boolean =>
  !models.offline && !platform.inShell && /[\p{L}\p{N}]/u.test(ownWordsIn(text));

/** Whether words that were put to the host get a reading. */
export function needsReading(
  { text, found }: ParsedCommand,
  request: VerbRequest,
  services: Needs<"models" | "formats">,
): boolean {
  if (!canRead(text, request, services)) return false;
  if (!found) return !isExactCall(addressIn(text, request)) && !isExactInvitation(text, request, services);
  const { verb, rest, marked } = found;
  if (verb.isDoubtful?.(rest)) return true;
  return (
    Boolean(verb.opens ?? verb.mayBeTopic) && !marked && !verb.isExact?.(rest, request) && isFreeText(rest)
  );
}

export const addressIn = (text: string, { message, catalog }: VerbRequest): Address =>
  addressOf({ text, mentions: message?.mentions ?? [] }, catalog);

/** `@Name` needs no reading, unless it closes a few words that ask nothing, as in "thanks @Vex". */
export const isExactCall = ({ calledAt, text, host }: Address): boolean =>
  calledAt !== undefined && (calledAt === 0 || host || !isBrief(text) || /[?？]/.test(text));

const HAS_FLAG = /(?:^|\s)(?:--|[–—]-?)[a-z]/i;

/** More than a name or a link, with no flag, and no label that ends in a colon. */
function isFreeText(rest: string): boolean {
  const line = plainPunctuation(speechOf(rest.slice(0, 2_000)));
  const isOneWord = /^[!-~]*$/.test(rest) || wordsOf(line).length < 2;
  return !isOneWord && !HAS_FLAG.test(line) && !/^[^\s:]+(?: [^\s:]+){0,2} ?:(?:\s|$)/.test(line);
}

/** Nothing if the words hold a wrong name or flag. */
export function invitationIn(
  words: string,
  request: VerbRequest,
  services: Needs<"formats">,
): Invitation | undefined {
  try {
    return invitationOf({ words }, request, services);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

function isExactInvitation(text: string, request: VerbRequest, services: Needs<"formats">): boolean {
  const invitation = invitationIn(text, request, services);
  // A slip gets "did you mean", except in an open room, where only a flag or an id cannot be talk.
  if (!invitation) return request.room?.status !== "open" || /^(?:--|\+|\S+-\S+-\S)/.test(text);
  const { party, personas, solo, flags, topic } = invitation;
  if (/^[:：]/.test(text) || party || solo || Object.keys(flags).length > 0) return true;
  // In "With Mary gone, who owns it?" the name runs on into a clause.
  const head = plainPunctuation(text.slice(0, text.length - topic.length));
  const runsOn = personas.length === 1 && /^[^+]*\p{L} +$/u.test(head) && /^[^,.?!\n]{1,40},/.test(topic);
  return personas.length > 0 && !runsOn;
}
