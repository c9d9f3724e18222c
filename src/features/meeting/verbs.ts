import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { echo } from "../../core/commands/echo.ts";
import {
  inFormat,
  heardFrom,
  type Opening,
  openRoomOf,
  type VerbRequest,
  roomOf,
  type Verb,
} from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { END } from "../../core/log/signals.ts";
import { madeFrom } from "../../memory/remembered.ts";
import { latestDraft } from "./agenda-steps.ts";
import { type Phrase, phrasesOf, t } from "./lines.ts";
import { meetingIn } from "./meeting.ts";
import type { ItemOutcome } from "./outcome.ts";
import { ACCEPT, ANSWER, MEETING, POSITION, REOPEN, START } from "./state.ts";
import { findTemplate } from "./templates.ts";
import { positionText } from "./wording.ts";

const inMeeting =
  (pattern: RegExp): Verb["fits"] =>
  (rest, { room }) =>
    room?.setup.format === MEETING && pattern.test(rest);

const ACCEPT_WORDS = /^(\d+)? ?([a-z])?\.?$/i;
const POSITION_WORDS = /^(\d+)? ?([a-z])(?:[\s:,.]+(.*))?$/is;
const REOPEN_WORDS = /^(\d+)(?:[\s:]+(.*))?$/s;

const meeting: Verb = {
  names: ["meeting"],
  opens: true,
  whenRead: "runs",
  takes: () => t("takes"),
  about: () => t("about"),
  fits: () => true,
  run: (rest) => ({ open: { format: MEETING, opener: t("opener"), ...withTemplate(rest) } }),
};

/** `pricing: per seat?` names a template. So does `pricing for the new tier`, where it is the topic too. */
function withTemplate(words: string): Pick<Opening, "words" | "options"> {
  const [head = "", name = ""] = /^([\p{L} _-]{1,40}?) ?(?:[:：]|(?= --)|$)/u.exec(words) ?? [];
  const named = findTemplate(name);
  if (named) return { words: words.slice(head.length), options: { template: named.id } };
  const first = words.split(/\s/, 1)[0] ?? "";
  const leading = findTemplate(first);
  const isWhole = leading && sameName(leading.id, first) && !words.includes("--template");
  return isWhole ? { words, options: { template: leading.id } } : { words };
}

const answer: Verb = {
  names: ["answer"],
  fits: inMeeting(/^\d+ \d+$/),
  run(rest, request) {
    const room = openRoomOf(request);
    const [number = 0, choice = 0] = rest.split(" ").map(Number);
    const asked = START.logged(room) ? undefined : latestDraft(room).plan?.unclear[number - 1];
    const chosen = asked?.answers[choice - 1];
    if (!asked || chosen === undefined) throw new Problem(t("questionClosed"));
    const heard = heardFrom(request, `${asked.question} ${chosen}`, "nobody");
    return {
      entries: [heard, ANSWER.entry(request.author, number)],
      reply: { text: t("noted", { answer: chosen }) },
    };
  },
};

const position: Verb = {
  names: ["position"],
  whenRead: "runs",
  isOffered: inFormat(MEETING),
  takes: () => t("positionTakes"),
  about: () => t("positionAbout"),
  fits: inMeeting(POSITION_WORDS),
  run(rest, request) {
    openRoomOf(request);
    const [, number, letter, why = ""] = POSITION_WORDS.exec(rest) ?? [];
    const { outcome, phrase } = itemOf(request, number);
    const option = optionOf(outcome, letter);
    const { author } = request;
    const text = `**${outcome.item.number}.** ${author.name} · ${positionText(outcome, option, phrase)}`;
    const reasons = why ? [{ ...heardFrom(request, why, "nobody"), commandId: request.id }] : [];
    const taken = { item: outcome.item.number, option, reason: reasons[0]?.commandId };
    return { entries: [...reasons, POSITION.entry(author, taken), notice(text)] };
  },
};

const reopen: Verb = {
  names: ["reopen"],
  whenRead: "runs",
  isOffered: inFormat(MEETING),
  takes: () => t("reopenTakes"),
  about: () => t("reopenAbout"),
  fits: inMeeting(REOPEN_WORDS),
  speaks: true,
  run(rest, request) {
    const [, number, fact] = REOPEN_WORDS.exec(rest) ?? [];
    const { outcome } = itemOf(request, number);
    refuseIfAccepted(outcome);
    if (!fact && !outcome.state) throw new Problem(t("nothingToReopen", { item: outcome.item.number }));
    const shown = fact && !request.message ? [notice(echo(request.author, fact))] : [];
    const facts = fact ? [heardFrom(request, fact, "group")] : [];
    return { entries: [...shown, ...facts, REOPEN.entry(request.author, { item: outcome.item.number })] };
  },
};

const accept: Verb<"memory"> = {
  names: ["accept"],
  whenRead: "runs",
  isOffered: inFormat(MEETING),
  takes: () => t("acceptTakes"),
  about: () => t("acceptAbout"),
  fits: inMeeting(ACCEPT_WORDS),
  async run(rest, request, { memory }) {
    const [, number, letter] = ACCEPT_WORDS.exec(rest) ?? [];
    const { outcome, phrase } = itemOf(request, number);
    const { item, options, conclusion, state } = outcome;
    refuseIfAccepted(outcome);
    if (!state) throw new Problem(t("nothingToAccept", { item: item.number }));
    const option = optionOf(outcome, letter ?? conclusion?.id);
    const { author } = request;
    const room = roomOf(request);
    const text = `${item.question} ${options.find(({ id }) => id === option)?.text}`;
    if (room.status === "ending") throw new Problem(t("writingRecord"));
    const { first, last } = START.logged(room)?.sources ?? { first: 0, last: 0 };
    const called = room.talk.filter(({ seq }) => first <= seq && seq <= last);
    const kept = await memory.addOnce(room.place, {
      type: "decision",
      text,
      by: author.name,
      confirmed: true,
      ...madeFrom(room, called),
      people: [author.id],
      link: room.opened.link,
    });
    const builtOn = (option === conclusion?.id ? [] : (meetingIn(room)?.outcomes ?? []))
      .filter((other) => other.item.dependsOn.includes(item.number) && other.rounds.length > 0)
      .flatMap(({ item: { number: later }, accepted: isClosed }) => [
        phrase("overruled", { item: later, items: item.number }),
        ...(isClosed ? [] : [phrase("debateAgain", { item: later })]),
      ]);
    const told = [
      phrase("accepted", {
        name: author.name,
        option: positionText(outcome, option, phrase),
        item: item.number,
      }),
      phrase(kept ? "remembered" : "notRemembered"),
      ...builtOn,
    ];
    const entries = [
      ACCEPT.entry(author, { item: item.number, option }),
      notice(told.join(" "), { inTalk: true }),
    ];
    // The posted record says that nobody accepted, so another takes its place.
    if (room.status === "ended")
      return { entries: [{ type: "reopened" }, ...entries, END.entry(author, "full")] };
    return { entries };
  },
};

export const meetingVerbs = [meeting, answer, position, reopen, accept];

function itemOf(request: VerbRequest, number: string | undefined): { outcome: ItemOutcome; phrase: Phrase } {
  const started = meetingIn(roomOf(request));
  if (!started) throw new Problem(t("notStarted"));
  const { outcomes, plan } = started;
  const outcome = outcomes[Number(number ?? (outcomes.length === 1 ? 1 : 0)) - 1];
  if (outcome) return { outcome, phrase: phrasesOf(plan) };
  const items = outcomes.map(({ item }) => `${item.number} (${shorten(item.question, 40)})`);
  throw new Problem(t("whichItem", { items }));
}

function optionOf({ options, item }: ItemOutcome, letter = ""): string {
  const ids = options.map(({ id }) => id);
  if (ids.includes(letter.toUpperCase())) return letter.toUpperCase();
  throw new Problem(t("whichOption", { item: item.number, options: ids }));
}

function refuseIfAccepted({ accepted, item }: ItemOutcome): void {
  if (accepted)
    throw new Problem(
      t("alreadyAccepted", { name: accepted.name, option: accepted.option, item: item.number }),
    );
}
