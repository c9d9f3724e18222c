import { paragraphs } from "../../base/wording.ts";
import { heardFrom, inFormat, openRoomOf, type Verb, type VerbRequest } from "../../core/commands/verb.ts";
import { type Derived, type Heard, notice, type Signal } from "../../core/log/entry.ts";
import { heardAfter, type Room } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { meetingIn } from "./meeting.ts";
import type { ItemOutcome } from "./outcome.ts";
import { anotherRoundButton } from "./posts.ts";
import { MEETING, POSITION, verdictResult } from "./state.ts";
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
    const { number, letter = "", after, isPlain } = readChoice(rest);
    const { outcomes, phrase } = itemsMeant(request, number);
    const [outcome, other] = outcomes;
    // If the host could not read the words, only a capital still counts as a letter.
    const isLetter = isPlain || outcome.options.some(({ id }) => id === letter);
    const { lines, reason, sources } = reasonFor(room, request, isLetter ? after : rest);
    if (!isLetter || other) {
      const labelOf = (option: string): string => phrase("back", { option });
      return { ...askWhich(outcomes, "position", labelOf, isLetter ? letter : undefined), entries: lines };
    }

    const option = optionOf(outcome, letter);
    const signal = { ...POSITION.entry(author, { item: outcome.item.number, option, reason }), sources };
    const now = outcomeWith(room, POSITION.entry(author, { item: outcome.item.number, option }), outcome);
    const isChanged = now.state !== undefined && now.verdict !== outcome.verdict;
    const backs = phrase("backs", {
      name: markdownText(author.name),
      option: positionText(now, option, phrase),
    });
    const text = paragraphs(
      `**${now.item.number}. ${now.item.question}**\n${backs}`,
      isChanged && `**${phrase("now", { verdict: verdictText(now, phrase) })}**`,
    );
    const stands = outcome.stances.some((stance) => stance.id === author.id && stance.option === option);
    if (stands && !reason) return { reply: { text } };
    const entries = [...lines, signal];
    if (!message && !reason && !isChanged && isVerdictLive(room, now)) return { entries, reply: { text } };
    const isContested = now.state && !now.accepted && option !== now.conclusion?.id;
    const buttons = isContested ? [anotherRoundButton(now, phrase)] : undefined;
    return { entries: [...entries, notice(text, { buttons, sources, inTalk: true })] };
  },
};

/** The line that says why, in the person's own words and never a model's. */
function reasonFor(
  room: Room,
  request: VerbRequest,
  why: string,
): { lines: Heard[]; reason?: string } & Derived {
  const { id, message, author, ownWords } = request;
  const read = message && room.messages.get(message.id);
  // A side that was read out of a line does not outlast its rewriting.
  if (read?.type === "heard")
    return { lines: [], reason: read.messageId, sources: { first: read.seq, last: read.seq } };
  const text = ownWords?.replace(/^position\b[\s:：]*/i, "") ?? why;
  if (text) return { lines: [{ ...heardFrom(request, text, "nobody"), commandId: id }], reason: id };
  // They may have said why, and been asked which option that was for.
  const since = POSITION.all(room).findLast(({ by }) => by?.id === author.id)?.seq ?? room.since;
  const asked = heardAfter(room, since).findLast((line) => line.author.id === author.id && line.commandId);
  return { lines: [], reason: asked?.commandId };
}

function outcomeWith(room: Room, signal: Signal, before: ItemOutcome): ItemOutcome {
  const signals = [...room.signals, { ...signal, seq: room.seq + 1, at: room.at }];
  return meetingIn({ ...room, signals })?.outcomes[before.item.number - 1] ?? before;
}

/** Such a post shows who has taken which side, so a press needs no post of its own. */
function isVerdictLive({ live }: Room, { item, rounds, state }: ItemOutcome): boolean {
  const { key } = verdictResult(item, rounds.length);
  return (
    Boolean(state) &&
    [...live.values()].some(({ entry }) => entry.live?.kind === "format" && entry.live.name === key)
  );
}
