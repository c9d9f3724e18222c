import { shorten } from "../../base/wording.ts";
import type { Heard, Logged } from "../../log/entry.ts";
import { isHeard, isSaid, type Line, type Room, talkAfter, valueOf } from "../../log/room.ts";
import type { Annex, Section } from "../../record/annex.ts";
import { type Group, shareOf, sizeOf } from "./gather.ts";

export const GROUP = "group";
export const FIRST_ROUND = "first-round";
export const answerKey = (code: string): string => `answer:${code}`;

export interface FirstRound {
  /** Nobody in it hears anything later than this entry. */
  upTo: number;
  questions: number[];
  speakers: string[];
}

export const isQuestion = (line: Line): line is Logged<Heard> =>
  isHeard(line) && line.text !== "" && !line.earlier && line.to !== "nobody" && line.to !== "person";

interface Exchange {
  question: string;
  /** Each persona's first turn after it, by code. */
  answers: Map<string, string>;
}

const SIMULATED =
  "These answers are simulated. AI personas gave them, not customers: treat them as guesses to check with real people.";

export function focusAnnex(room: Room): Annex | undefined {
  const round = valueOf<FirstRound>(room, FIRST_ROUND);
  // The group is gone if its file was deleted; what the personas said is not.
  const group = valueOf<Group>(room, GROUP);
  if (!round && !group) return undefined;
  const voices = new Map(room.talk.filter(isSaid).map(({ speaker }) => [speaker.code, speaker.name]));
  const panel =
    group?.segments.map(({ code, persona, title }) => ({ code, persona, heading: `${persona}, ${title}` })) ??
    [...voices].map(([code, persona]) => ({ code, persona, heading: persona }));
  const exchanges = round ? exchangesIn(room, round) : [];
  const sideBySide: Section = {
    title: "Simulated answers, side by side",
    table: {
      header: ["Question", ...panel.map(({ heading }) => heading)],
      rows: exchanges.map(({ question, answers }) => [
        question,
        ...panel.map(({ code }) => answers.get(code) ?? "(no answer)"),
      ]),
    },
  };
  return {
    caveats: [SIMULATED],
    data: {
      simulated: true,
      segments: group?.segments.map(({ title, persona, rule, count }) => ({
        title,
        persona,
        rule,
        rows: count,
      })),
      rows: group?.total,
      unplaced: group?.unplaced,
      answers: exchanges.flatMap(({ question, answers }) =>
        panel.flatMap(({ code, persona }) =>
          answers.has(code) ? { question, persona, text: answers.get(code) } : [],
        ),
      ),
    },
    sections: [...(group ? [segmentsSection(group)] : []), ...(exchanges.length > 0 ? [sideBySide] : [])],
  };
}

function segmentsSection(group: Group): Section {
  const rows = group.segments.map(({ title, persona, rule, count }) => [
    title,
    persona,
    shareOf(group, count),
    rule,
  ]);
  if (group.unplaced > 0) rows.push(["Unplaced", "", shareOf(group, group.unplaced), ""]);
  const width = group.kind === "table" ? 4 : 3;
  const points = [`${group.source}: ${sizeOf(group, group.total)}. ${group.basis}`, ...group.remarks];
  return {
    title: "Segments",
    points: points.map((text) => ({ text })),
    table: {
      header: ["Segment", "Persona", "Size", "Rule (the first that fits)"].slice(0, width),
      rows: rows.map((row) => row.slice(0, width)),
    },
  };
}

/** The blind round, and each later question that more than one persona answered. */
function exchangesIn(room: Room, round: FirstRound): Exchange[] {
  const asked = room.talk.filter(({ seq }) => round.questions.includes(seq)).map(({ text }) => text);
  const first: Exchange = {
    question: shorten(asked.join(" "), 300) || "What matters to you?",
    answers: new Map(),
  };
  const later: Exchange[] = [];
  for (const line of talkAfter(room, round.upTo)) {
    if (isQuestion(line)) later.push({ question: shorten(line.text, 300), answers: new Map() });
    if (!isSaid(line)) continue;
    const { code } = line.speaker;
    const isBlind = line.seq < (room.results.get(answerKey(code))?.seq ?? 0);
    const answers = (isBlind ? first : later.at(-1))?.answers;
    if (answers && !answers.has(code)) answers.set(code, line.text);
  }
  return [first, ...later.filter(({ answers }) => answers.size > 1)];
}
