import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { echo } from "../../core/commands/echo.ts";
import {
  inFormat,
  heardFrom,
  type Opening,
  openRoomOf,
  roomOf,
  type Verb,
} from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { END } from "../../core/log/signals.ts";
import { reopened } from "../../core/room/intake.ts";
import { madeFrom } from "../../memory/remembered.ts";
import { answersIn, latestDraft } from "./drafts.ts";
import { t } from "./lines.ts";
import { meetingIn } from "./meeting.ts";
import type { ItemOutcome } from "./outcome.ts";
import { position } from "./position.ts";
import { ACCEPT, ANSWER, MEETING, REOPEN, START } from "./state.ts";
import { findTemplate } from "./templates.ts";
import { askWhich, itemsMeant, optionOf, readChoice } from "./which.ts";
import { positionText } from "./wording.ts";

const inMeeting =
  (pattern: RegExp): Verb["fits"] =>
  (rest, { room }) =>
    room?.setup.format === MEETING && pattern.test(rest);

const REOPEN_WORDS = /^(?:item )?(\d+)(?:[\s:]+(.*))?$/is;

const meeting: Verb = {
  names: ["meeting"],
  opens: true,
  whenRead: "runs",
  takes: () => t("takes"),
  about: () => t("about"),
  fits: () => true,
  run: (rest) => ({
    open: { format: MEETING, opener: t("opener"), title: t("title"), ...withTemplate(rest) },
  }),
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
    const [question = 0, choice = 0] = rest.split(" ").map(Number);
    const asked = START.logged(room) ? undefined : latestDraft(room).questions[question - 1];
    const chosen = asked?.answers[choice - 1];
    if (chosen === undefined) throw new Problem(t("questionClosed"));
    const stands = answersIn(room).some((given) => given.number === question && given.answer === chosen);
    return {
      entries: stands ? undefined : [ANSWER.entry(request.author, { question, choice })],
      reply: { text: t("noted", { answer: chosen }) },
    };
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
    const [outcome] = itemsMeant(request, number).outcomes;
    refuseIfAccepted(outcome);
    if (!fact && !outcome.state) throw new Problem(t("nothingToReopen", { item: outcome.item.number }));
    const shown = fact && !request.message ? [notice(echo(request.author, fact))] : [];
    const facts = fact ? [heardFrom(request, request.ownWords ?? fact, "group")] : [];
    return { entries: [...shown, ...facts, REOPEN.entry(request.author, { item: outcome.item.number })] };
  },
};

const accept: Verb<"memory"> = {
  names: ["accept"],
  whenRead: "runs",
  bare: true,
  isOffered: inFormat(MEETING),
  takes: () => t("acceptTakes"),
  about: () => t("acceptAbout"),
  fits(rest, { room, bare }) {
    const { number, letter, after } = readChoice(rest);
    return room?.setup.format === MEETING && after === "" && !(bare && !number && !letter);
  },
  async run(rest, request, { memory }) {
    const { number, letter } = readChoice(rest);
    const { outcomes, phrase } = itemsMeant(request, number);
    const [outcome, other] = outcomes;
    const labelOf = (option: string): string => `${phrase("accept")} ${option}`;
    if (other) return askWhich(outcomes, "accept", labelOf, letter);
    const { item, options, conclusion, state } = outcome;
    refuseIfAccepted(outcome);
    if (!state) throw new Problem(t("nothingToAccept", { item: item.number }));
    const meant = letter ?? conclusion?.id;
    if (!meant) return askWhich(outcomes, "accept", labelOf);
    const option = optionOf(outcome, meant);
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
      return { entries: [...reopened(request.platform), ...entries, END.entry(author, "full")] };
    return { entries };
  },
};

export const meetingVerbs = [meeting, answer, position, reopen, accept];

function refuseIfAccepted({ accepted, item }: ItemOutcome): void {
  if (accepted)
    throw new Problem(
      t("alreadyAccepted", { name: accepted.name, option: accepted.option, item: item.number }),
    );
}
