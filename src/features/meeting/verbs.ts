import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { listOf, shorten } from "../../base/wording.ts";
import { echo } from "../../core/commands/echo.ts";
import { topicHint } from "../../core/commands/topic-hint.ts";
import {
  heardFrom,
  type Opening,
  openRoomOf,
  type VerbRequest,
  roomOf,
  signal,
  type Verb,
} from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { madeFrom } from "../../memory/remembered.ts";
import { latestDraft, START } from "./framing.ts";
import { meetingIn } from "./meeting.ts";
import type { Outcome } from "./outcome.ts";
import { itemSignal } from "./people.ts";
import { type Phrase, phrasesIn } from "./phrases.ts";
import { findTemplate } from "./templates.ts";
import { acceptanceText, positionText } from "./wording.ts";

const inMeeting =
  (pattern: RegExp): Verb["fits"] =>
  (rest, { room }) =>
    room?.setup.format === "meeting" && pattern.test(rest);

const ACCEPT = /^(\d+)? ?([a-z])?\.?$/i;
const POSITION = /^(\d+)? ?([a-z])(?:[\s:,.]+(.*))?$/is;
const REOPEN = /^(\d+)(?:[\s:]+(.*))?$/s;

const OPENER =
  "**Meeting**: I will draft an agenda and invite the experts that it needs. They are AI personas, and each thinks apart.";

/** "meeting notes are a mess" */
const A_TOPIC = /^(notes|minutes|fatigue|culture|overload|rooms?|is|was|went|ran)\b/i;

const meeting: Verb = {
  names: ["meeting"],
  takes: "[TEMPLATE:] QUESTION",
  about: "a chaired debate that ends in a verdict",
  fits: (rest) => !A_TOPIC.test(rest),
  run(rest) {
    const opening = withTemplate(rest);
    const hint = opening.options ? undefined : topicHint("meeting", rest);
    return { open: { format: "meeting", opener: hint ? `${OPENER}\n${hint}` : OPENER, ...opening } };
  },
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
    const asked = room.results.has(START) ? undefined : latestDraft(room).plan?.unclear[number - 1];
    const chosen = asked?.answers[choice - 1];
    if (!asked || chosen === undefined)
      throw new Problem("That question is closed. Write what to change in the thread.");
    const heard = heardFrom(request, `${asked.question} ${chosen}`, "nobody");
    return {
      entries: [heard, signal("answer", request.author, `${number}`)],
      reply: { text: `Noted: ${chosen}` },
    };
  },
};

const position: Verb = {
  names: ["position"],
  takes: "[ITEM] LETTER [why]",
  about: "in a meeting, take a side yourself",
  fits: inMeeting(POSITION),
  run(rest, request) {
    openRoomOf(request);
    const [, number, letter, why = ""] = POSITION.exec(rest) ?? [];
    const { outcome, phrase } = itemOf(request, number);
    const option = optionOf(outcome, letter);
    const { author } = request;
    const text = `**${outcome.item.number}.** ${author.name} · ${positionText(outcome, option, phrase)}`;
    const reasons = why ? [heardFrom(request, why, "nobody")] : [];
    return {
      entries: [...reasons, itemSignal("position", author, outcome.item.number, option), notice(text)],
    };
  },
};

const reopen: Verb = {
  names: ["reopen"],
  takes: "ITEM [fact]",
  about: "in a meeting, debate an item for another round",
  fits: inMeeting(REOPEN),
  speaks: true,
  run(rest, request) {
    const [, number, fact] = REOPEN.exec(rest) ?? [];
    const { outcome } = itemOf(request, number);
    refuseIfAccepted(outcome);
    if (!fact && !outcome.state)
      throw new Problem(`Item ${number} has no verdict yet, so there is nothing to reopen.`);
    const shown = fact && !request.message ? [notice(echo(request.author, fact))] : [];
    const facts = fact ? [heardFrom(request, fact, "group")] : [];
    return { entries: [...shown, ...facts, itemSignal("reopen", request.author, outcome.item.number)] };
  },
};

const accept: Verb = {
  names: ["accept"],
  takes: "[ITEM] [LETTER]",
  about: "in a meeting, make a recommendation the decision",
  fits: inMeeting(ACCEPT),
  async run(rest, request, { memory }) {
    const [, number, letter] = ACCEPT.exec(rest) ?? [];
    const { outcome, phrase } = itemOf(request, number);
    const { item, options, conclusion, state } = outcome;
    refuseIfAccepted(outcome);
    if (!state) throw new Problem(`Item ${item.number} has no verdict yet. Wait for it, then accept.`);
    const option = optionOf(outcome, letter ?? conclusion?.id);
    const { author } = request;
    const room = roomOf(request);
    const text = `${item.question} ${options.find(({ id }) => id === option)?.text}`;
    if (room.status === "ending")
      throw new Problem("This room is writing its record. Accept again in a moment.");
    const { first, last } = room.results.get(START)?.sources ?? { first: 0, last: 0 };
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
    const accepted = { ...outcome, accepted: { name: author.name, option, seq: room.seq } };
    const builtOn = (option === conclusion?.id ? [] : (meetingIn(room)?.outcomes ?? []))
      .filter((other) => other.item.dependsOn.includes(item.number) && other.rounds.length > 0)
      .flatMap(({ item: { number: later }, accepted: isClosed }) => [
        phrase("overruled", { item: later, items: item.number }),
        ...(isClosed ? [] : [phrase("debateAgain", { item: later })]),
      ]);
    const told = [
      acceptanceText(accepted, phrase),
      phrase(kept ? "remembered" : "notRemembered"),
      ...builtOn,
    ];
    const entries = [
      itemSignal("accept", author, item.number, option),
      notice(told.join(" "), { inTalk: true }),
    ];
    // The posted record says that nobody accepted, so another takes its place.
    if (room.status === "ended")
      return { entries: [{ type: "reopened" }, ...entries, signal("end", author, "full")] };
    return { entries };
  },
};

export const meetingVerbs: Verb[] = [meeting, answer, position, reopen, accept];

function itemOf(request: VerbRequest, number: string | undefined): { outcome: Outcome; phrase: Phrase } {
  const held = meetingIn(roomOf(request));
  if (!held)
    throw new Problem("The meeting has not started. Press Start under its agenda, or say `@Party next`.");
  const { outcomes, plan } = held;
  const outcome = outcomes[Number(number ?? (outcomes.length === 1 ? 1 : 0)) - 1];
  if (outcome) return { outcome, phrase: phrasesIn(plan.words) };
  const items = outcomes.map(({ item }) => `${item.number} (${shorten(item.question, 40)})`);
  throw new Problem(`Say which item you mean: ${listOf(items, "disjunction")}.`);
}

function optionOf({ options, item }: Outcome, letter = ""): string {
  const ids = options.map(({ id }) => id);
  if (ids.includes(letter.toUpperCase())) return letter.toUpperCase();
  throw new Problem(`Say which option of item ${item.number} you mean: ${listOf(ids, "disjunction")}.`);
}

function refuseIfAccepted({ accepted, item }: Outcome): void {
  if (accepted)
    throw new Problem(
      `${accepted.name} has already accepted ${accepted.option} for item ${item.number}. Call a new meeting to change that.`,
    );
}
