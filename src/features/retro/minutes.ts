import { dotted } from "../../base/wording.ts";
import type { Room } from "../../core/log/room.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import { signatureOf } from "./ballot.ts";
import { t } from "./lines.ts";
import { confirmedIn, groupingOf, phaseOf, proposalsIn, takenIn, templateOf } from "./state.ts";
import { ranked, type Theme, themesOf, topThemes, ungroupedIn } from "./themes.ts";

/** Every note, once, under its theme, however far the retro got. */
export function minutesOf(room: Room): FormatReport {
  const left = ungroupedIn(room);
  const ungrouped: Theme = { number: 0, title: t("themes.ungrouped"), notes: left, voters: new Set() };
  const themes = [...ranked(themesOf(room)), ungrouped].filter(
    ({ notes, voters }) => notes.length + voters.size > 0,
  );
  const confirmed = confirmedIn(room);
  const untaken = proposalsIn(room).filter((_, at) => !takenIn(room).has(at + 1));
  const { byWords } = groupingOf(room) ?? {};

  const top = topThemes(room).map(({ title, notes, voters }) => ({
    text: dotted(
      title,
      voters.size > 0 && t("votes", { count: voters.size }),
      t("notes", { count: notes.length }),
    ),
  }));
  const sections: (Section | false)[] = [
    top.length > 0 && { title: t("record.top"), points: top, inPost: true },
    untaken.length > 0 && { title: t("record.untaken"), points: untaken.map((text) => ({ text })) },
    ...themes.map(({ title, column, notes, voters }) => ({
      title: dotted(title, column, voters.size > 0 && t("votes", { count: voters.size })),
      points: notes.map((note) => ({ text: dotted(note.text, signatureOf(note)), link: note.link })),
    })),
  ];
  return {
    confirmsOwn: true,
    leadsWithActions: { title: t("record.actions"), ids: confirmed.flatMap(({ id }) => id ?? []) },
    sections: sections.filter((section) => section !== false),
    caveats: [
      phaseOf(room) !== "acting" && t("record.endedEarly"),
      byWords !== undefined && t("record.byWords"),
    ].filter((caveat) => caveat !== false),
    data: {
      template: templateOf(room).id,
      themes: themes.map(({ title, column, notes, voters }) => ({
        title,
        column,
        votes: voters.size,
        notes: notes.map(({ text }) => text),
      })),
    },
  };
}
