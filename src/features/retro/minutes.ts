import { countOf } from "../../base/wording.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import { confirmedIn, type Grouping, phaseKey, phaseOf, proposalsIn, ranked } from "./state.ts";
import { templateOf, themesOf, topThemes } from "./state.ts";

/** Every note, once, under its theme, however far the retro got. */
export function minutesOf(room: Room): FormatReport {
  const themes = ranked(themesOf(room));
  const confirmed = confirmedIn(room);
  const untaken = proposalsIn(room).filter((_, at) => !confirmed.some(({ proposal }) => proposal === at + 1));
  const { byWords } = valueOf<Grouping>(room, phaseKey("voting")) ?? {};

  const actions = confirmed.map(({ text, owner, due }) => ({ text: `${text} · ${owner.name} · due ${due}` }));
  const top = topThemes(room).map(({ title, notes, voters }) => ({
    text: [title, voters.size > 0 && countOf(voters.size, "vote"), countOf(notes.length, "note")]
      .filter(Boolean)
      .join(" · "),
  }));
  const sections: (Section | false)[] = [
    actions.length > 0 && { title: "Confirmed action items", points: actions, inPost: true },
    top.length > 0 && { title: "Top themes", points: top, inPost: true },
    untaken.length > 0 && { title: "Proposals that nobody took", points: untaken.map((text) => ({ text })) },
    ...themes.map(({ title, column, notes, voters }) => ({
      title: [title, column, voters.size > 0 && countOf(voters.size, "vote")].filter(Boolean).join(" · "),
      points: notes.map(({ text, link }) => ({ text, link })),
    })),
  ];
  return {
    confirmsOwn: true,
    sections: sections.filter((section) => section !== false),
    caveats: [
      phaseOf(room) !== "acting" && "The retro ended before its last phase.",
      byWords !== undefined && "Notes were grouped by the words that they share, and not by meaning.",
    ].filter((caveat) => caveat !== false),
    data: {
      template: templateOf(room).id,
      themes: themes.map(({ title, column, notes, voters }) => ({
        title,
        column,
        votes: voters.size,
        notes: notes.map(({ text }) => text),
      })),
      actionItems: confirmed.map(({ id, text, owner, due }) => ({ id, text, owner: owner.name, due })),
    },
  };
}
