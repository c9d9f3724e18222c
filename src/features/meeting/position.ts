import type { Person } from "../../base/place.ts";
import { paragraphs } from "../../base/wording.ts";
import {
  type FollowedEdit,
  heardFrom,
  inFormat,
  openRoomOf,
  roomOf,
  type Verb,
  type VerbRequest,
  type VerbResponse,
} from "../../core/commands/verb.ts";
import {
  type Derived,
  type Entry,
  type Heard,
  type Logged,
  type Notice,
  notice,
  type Signal,
} from "../../core/log/entry.ts";
import { isKeptUpToDate, heardAfter, type Room } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { type Phrase, t } from "./lines.ts";
import { meetingIn } from "./meeting.ts";
import type { ItemOutcome } from "./outcome.ts";
import { anotherRoundButton } from "./posts.ts";
import { MEETING, POSITION, START, verdictResult } from "./state.ts";
import { askWhich, itemsMeant, optionOf, readChoice } from "./which.ts";
import { positionText, verdictText } from "./wording.ts";

/** A person takes a side, and is shown which it was and what it does to the verdict. */
export const position: Verb = {
  names: ["position"],
  whenRead: "runs",
  isOffered: inFormat(MEETING),
  takes: () => t("positionTakes"),
  about: () => t("positionAbout"),
  fits: (_, { room }) => room?.setup.format === MEETING,
  isDoubtful(rest) {
    const { after, isPlain } = readChoice(rest);
    return after !== "" && !isPlain;
  },
  run(rest, request) {
    const room = openRoomOf(request);
    const { author, message } = request;
    const { outcome, option, why, phrase, question } = sideIn(rest, request);
    const { lines, reason, sources } = reasonFor(room, request, why);
    if (!option) return { ...question, entries: lines };

    const made = sources ? { sources } : { messageId: message?.id };
    const signal = { ...POSITION.entry(author, { item: outcome.item.number, option, reason }), ...made };
    // Its reason is not in the talk yet.
    const bare = POSITION.entry(author, { item: outcome.item.number, option });
    const now = outcomeWith(room, [...room.signals, newest(room, bare)], outcome);
    const { text, buttons } = sideNotice(author, option, outcome, now, phrase);
    if (hasSide(outcome, author, option) && !reason) return { reply: { text } };
    const entries = [...lines, signal];
    if (!message && !reason && !hasChanged(outcome, now) && isVerdictLive(room, now))
      return { entries, reply: { text } };
    return { entries: [...entries, notice(text, { buttons, ...made, inTalk: true })] };
  },
  follow: followEdit,
};

interface Side {
  outcome: ItemOutcome;
  phrase: Phrase;
  /** The words after the choice. */
  why: string;
  option?: string;
  /** What to ask, if the words do not say which option. */
  question?: VerbResponse;
}

function sideIn(rest: string, request: VerbRequest): Side {
  const { number, letter = "", after, isPlain } = readChoice(rest);
  const { outcomes, phrase } = itemsMeant(request, number);
  const [outcome, other] = outcomes;
  // If the host could not read the words, only a capital still counts as a letter.
  const isLetter = isPlain || outcome.options.some(({ id }) => id === letter);
  const side = { outcome, phrase, why: isLetter ? after : rest };
  if (isLetter && !other) return { ...side, option: optionOf(outcome, letter) };
  const labelOf = (option: string): string => phrase("back", { option });
  return { ...side, question: askWhich(outcomes, "position", labelOf, isLetter ? letter : undefined) };
}

const hasSide = ({ stances }: ItemOutcome, { id }: Person, option: string): boolean =>
  stances.some((stance) => stance.id === id && stance.option === option);

const hasChanged = (before: ItemOutcome, now: ItemOutcome): boolean =>
  now.state !== undefined && now.verdict !== before.verdict;

function sideNotice(
  by: Person,
  option: string,
  before: ItemOutcome,
  now: ItemOutcome,
  phrase: Phrase,
): Notice {
  const backs = phrase("backs", { name: markdownText(by.name), option: positionText(now, option, phrase) });
  const text = paragraphs(
    `**${now.item.number}. ${now.item.question}**\n${backs}`,
    hasChanged(before, now) && `**${phrase("now", { verdict: verdictText(now, phrase) })}**`,
  );
  const isContested = now.state && !now.accepted && option !== now.conclusion?.id;
  return notice(text, { buttons: isContested ? [anotherRoundButton(now, phrase)] : undefined });
}

/** A typed position is changed where it is in the log, so that any which its author took later still stands. */
function followEdit(rest: string, request: VerbRequest): FollowedEdit | undefined {
  const room = roomOf(request);
  const { id, author, message } = request;
  const messageId = message?.id ?? "";
  const old = POSITION.all(room).find((signal) => signal.messageId === messageId);
  const known = room.messages.get(messageId);
  const line = known?.type === "heard" ? known : undefined;
  if (!old && !isUntaken(known, request)) return undefined;

  // Without a number the words still mean their item, whichever have been accepted since.
  const named = old && !readChoice(rest).number ? `${old.value.item} ${rest}` : rest;
  const { outcome, option, why, phrase, question } = sideIn(named, request);
  if (!option) return old && question?.reply && { entries: [notice(question.reply.text, question.reply)] };
  const words = ownReason(request) ?? why;
  const reason = words ? (line?.commandId ?? line?.messageId ?? id) : undefined;
  const item = outcome.item.number;
  const signal = { ...POSITION.entry(author, { item, option, reason }), messageId };
  const isSameSide = old
    ? old.value.item === item && old.value.option === option
    : !line?.toRead && hasSide(outcome, author, option);
  const command = {
    signals: [signal],
    isSame: isSameSide && old?.value.reason === reason,
    line: words || rest,
  };
  const lines = words && !line ? [{ ...heardFrom(request, words, "nobody"), commandId: id }] : [];
  if (isSameSide) return old && { command, entries: lines.length > 0 ? lines : undefined };

  const bare = POSITION.entry(author, { item, option });
  const signals = old
    ? room.signals.map((each) => (each.seq === old.seq ? { ...each, ...bare } : each))
    : [...room.signals, newest(room, bare)];
  const now = outcomeWith(room, signals, outcome);
  const told = hasSide(now, author, option)
    ? [{ ...sideNotice(author, option, outcome, now, phrase), messageId, inTalk: true }]
    : [];
  const entries = [...lines, ...(old ? [] : [signal]), ...told];
  return { command, entries: entries.length > 0 ? entries : undefined };
}

/** A message that took no side, or loses it with this edit. A refused command, or mere talk, the core takes afresh. */
function isUntaken(known: Entry | undefined, { room, fromReading }: VerbRequest): boolean {
  if (room?.status !== "open" || fromReading) return false;
  if (known?.type === "heard") return known.commandId !== undefined || room.acted.has(known.seq);
  return known?.type === "handled" && !known.refused;
}

const ownReason = ({ ownWords }: VerbRequest): string | undefined =>
  ownWords?.replace(/^position\b[\s:：]*/i, "");

/** The line that says why, in the person's own words and never a model's. */
function reasonFor(
  room: Room,
  request: VerbRequest,
  why: string,
): { lines: Heard[]; reason?: string } & Derived {
  const { id, message, author } = request;
  const read = message && room.messages.get(message.id);
  // A side that was read out of a line does not outlast its rewriting.
  if (read?.type === "heard")
    return { lines: [], reason: read.messageId, sources: { first: read.seq, last: read.seq } };
  const text = ownReason(request) ?? why;
  if (text) return { lines: [{ ...heardFrom(request, text, "nobody"), commandId: id }], reason: id };
  // They may have said why, and been asked which option that was for.
  const taken = POSITION.all(room).filter(({ by }) => by?.id === author.id);
  const asked = heardAfter(room, taken.at(-1)?.seq ?? START.logged(room)?.seq ?? room.since).findLast(
    ({ author: { id: by }, commandId }) =>
      by === author.id && commandId && !taken.some(({ value }) => value.reason === commandId),
  );
  return { lines: [], reason: asked?.commandId };
}

const newest = ({ seq, at }: Room, signal: Signal): Logged<Signal> => ({ ...signal, seq: seq + 1, at });

function outcomeWith(room: Room, signals: Room["signals"], before: ItemOutcome): ItemOutcome {
  return meetingIn({ ...room, signals })?.outcomes[before.item.number - 1] ?? before;
}

/** Such a post shows who has taken which side, so a press needs no post of its own. */
const isVerdictLive = (room: Room, { item, rounds, state }: ItemOutcome): boolean =>
  Boolean(state) && isKeptUpToDate(room, verdictResult(item, rounds.length).key);
