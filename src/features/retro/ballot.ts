import { markdownCode } from "../../base/code-span.ts";
import { bullets, dotted, paragraphs, shorten } from "../../base/wording.ts";
import { whileOpen } from "../../core/format/buttons.ts";
import type { Button, Document } from "../../core/log/entry.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { type Note, unopenedLinks } from "./notes.ts";
import type { Theme } from "./themes.ts";

/** Notes that come to more characters than this go in a file, and the post shows the first few of each theme. */
const LISTING_LENGTH = 3_000;
const NOTES_SHOWN = 4;
const GLIMPSE_LENGTH = 140;
const MOST_LINKS = 5;

export const headingOf = ({ number, title }: Theme): string => `**${number}. ${markdownText(title)}**`;

export const signatureOf = ({ by, hidden }: Note): string | undefined =>
  by ?? (hidden ? t("note.anonymous") : undefined);

const noteLine = (note: Note, length: number): string =>
  markdownText(dotted(shorten(note.text, length), signatureOf(note)));

/** The thread shows a message, but only this post shows what came by a form. */
const shownOnce = (note: Note): string => noteLine(note, note.hidden ? Infinity : GLIMPSE_LENGTH);

function linksLine(notes: Note[]): string | false {
  const links = unopenedLinks(notes).map((link) => markdownCode(shorten(link, 120)));
  const named = links.length > MOST_LINKS ? [...links.slice(0, MOST_LINKS), "…"] : links;
  return links.length > 0 && t("themes.unopened", { links: named.join(", ") });
}

export function themesPost(
  themes: Theme[],
  { isAgain, byWords }: { isAgain?: boolean; byWords?: string },
): { text: string; file?: Document } {
  const notes = themes.flatMap((theme) => theme.notes);
  const listing = (most: number, line: (note: Note) => string): string =>
    paragraphs(
      ...themes.map((theme) => {
        const heading = dotted(headingOf(theme), theme.column, t("notes", { count: theme.notes.length }));
        return `${heading}\n${bullets(theme.notes.slice(0, most).map(line))}`;
      }),
    );
  const whole = listing(Infinity, shownOnce);
  const fits = whole.length <= LISTING_LENGTH;
  const heading = t(isAgain ? "themes.again" : "themes.heading", {
    notes: t("notes", { count: notes.length }),
    themes: t("themes", { count: themes.length }),
  });
  return {
    text: paragraphs(
      fits ? heading : `${heading} ${t("themes.inFile")}`,
      byWords && t("themes.byWords", { reason: byWords }),
      fits ? whole : listing(NOTES_SHOWN, (note) => noteLine(note, GLIMPSE_LENGTH)),
      linksLine(notes),
    ),
    file: fits
      ? undefined
      : { name: "retro-notes.md", text: `${listing(Infinity, (note) => noteLine(note, Infinity))}\n` },
  };
}

/** `joined` are themes with only their late notes. */
export function latePost(joined: Theme[]): string {
  const lines = joined.map((theme) => {
    const shown = theme.notes.filter(({ hidden }, index) => hidden || index < NOTES_SHOWN);
    return `${t("late.joins", { count: theme.notes.length, theme: headingOf(theme) })}\n${bullets(shown.map(shownOnce))}`;
  });
  return paragraphs(...lines, linksLine(joined.flatMap(({ notes }) => notes)));
}

export const voteButton = ({ number, title }: Theme): Button =>
  whileOpen({
    label: shorten(`${number}. ${title}`, 40),
    command: `vote ${number}`,
  });

export const myVotesButton = (): Button => ({ label: t("voting.mineButton"), command: "my votes" });

export const sortAgainButton = (): Button =>
  whileOpen({ label: t("regroup.retryButton"), command: "regroup" });

/** `byWords` is why the model did not group them, if it did not. */
export function ballotButtons(themes: Theme[], byWords: string | undefined): Button[] {
  const canRegroup = byWords !== t("themes.noModel") && themes.every(({ voters }) => voters.size === 0);
  const regroup = { label: t("regroup.button"), command: "regroup", ask: t("regroup.form") };
  return [
    ...themes.filter(({ notes, voters }) => notes.length + voters.size > 0).map(voteButton),
    myVotesButton(),
    ...(canRegroup ? [byWords ? sortAgainButton() : regroup] : []),
    { label: t("voting.closeButton"), command: "close voting" },
  ].map(whileOpen);
}
