import { shorten } from "../../base/wording.ts";
import { isSaid, type Room, talkAfter } from "../../core/log/room.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import { shareOf, sizeOf } from "./group.ts";
import { t } from "./lines.ts";
import { answerKey, type FocusRound, type Group, groupsIn, roundsIn } from "./state.ts";

interface Exchange {
  question: string;
  /** By persona code. */
  answers: Map<string, string>;
}

/** One group, and all that it was asked. */
interface Sitting {
  /** It is gone if its file was deleted; what the personas said is not. */
  group?: Group;
  panel: { code: string; persona: string; heading: string }[];
  exchanges: Exchange[];
}

function sittingsIn(room: Room): Sitting[] {
  const groups = groupsIn(room);
  const rounds = roundsIn(room);
  const formedAt = (index: number): number => groups[index]?.logged(room)?.seq ?? Infinity;
  const voices = new Map(room.talk.filter(isSaid).map(({ speaker }) => [speaker.code, speaker.name]));
  return groups.flatMap((result, index) => {
    const group = result.read(room);
    const own = rounds.filter(({ upTo }) => upTo >= formedAt(index) && upTo < formedAt(index + 1));
    const panel =
      group?.segments.map(({ code, persona, title }) => ({
        code,
        persona,
        heading: `${persona}, ${title}`,
      })) ??
      [...voices]
        .filter(([code]) => own.some(({ speakers }) => speakers.includes(code)))
        .map(([code, persona]) => ({ code, persona, heading: persona }));
    return group || own.length > 0
      ? { group, panel, exchanges: own.map((round) => exchangeIn(room, round)) }
      : [];
  });
}

/** The figures are the newest group's. Every group's segments and answers are in the sections. */
export function focusReport(room: Room): FormatReport | undefined {
  const sittings = sittingsIn(room);
  if (sittings.length === 0) return undefined;
  const group = sittings.at(-1)?.group;
  return {
    caveats: [t("simulated")],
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
      answers: sittings.flatMap(({ panel, exchanges }) =>
        exchanges.flatMap(({ question, answers }) =>
          panel.flatMap(({ code, persona }) =>
            answers.has(code) ? { question, persona, text: answers.get(code) } : [],
          ),
        ),
      ),
    },
    sections: sittings.flatMap((sitting) => [
      ...(sitting.group ? [segmentsSection(sitting.group)] : []),
      ...(sitting.exchanges.length > 0 ? [sideBySide(sitting)] : []),
    ]),
  };
}

const sideBySide = ({ panel, exchanges }: Sitting): Section => ({
  title: t("sideBySide"),
  table: {
    header: [t("question"), ...panel.map(({ heading }) => heading)],
    rows: exchanges.map(({ question, answers }) => [
      question,
      ...panel.map(({ code }) => answers.get(code) ?? t("noAnswer")),
    ]),
  },
});

function segmentsSection(group: Group): Section {
  const rows = group.segments.map(({ title, persona, rule, count }) => [
    title,
    persona,
    shareOf(group, count),
    rule,
  ]);
  if (group.unplaced > 0) rows.push([t("unplaced"), "", shareOf(group, group.unplaced), ""]);
  const width = group.kind === "table" ? 4 : 3;
  const points = [`${group.source}: ${sizeOf(group, group.total)}. ${group.basis}`, ...group.remarks];
  return {
    title: t("segments"),
    points: points.map((text) => ({ text })),
    table: {
      header: [t("segment"), t("persona"), t("size"), t("rule")].slice(0, width),
      rows: rows.map((row) => row.slice(0, width)),
    },
  };
}

function exchangeIn(room: Room, round: FocusRound): Exchange {
  const asked = room.talk.filter(({ seq }) => round.questions.includes(seq)).map(({ text }) => text);
  const answers = new Map<string, string>();
  for (const { speaker, seq, text } of talkAfter(room, round.upTo).filter(isSaid)) {
    if (seq < (room.results.get(answerKey(round, speaker.code))?.seq ?? 0)) answers.set(speaker.code, text);
  }
  return { question: shorten(asked.join(" "), 300) || t("defaultQuestion"), answers };
}
