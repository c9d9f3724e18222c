import { bullets, dotted, paragraphs, shorten, stacked } from "../../base/wording.ts";
import { endButton } from "../../core/format/buttons.ts";
import { type Button, notice, type Notice } from "../../core/log/entry.ts";
import { actionLine } from "../../memory/action-line.ts";
import type { Remembered } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import type { Template } from "./templates.ts";
import type { Theme } from "./themes.ts";

type HostPost = Pick<Notice, "text" | "buttons" | "documents">;

const MOST_OPEN_ACTIONS = 8;
const NOTES_SHOWN = 4;

export const writingButtons = ({ form }: Template): Button[] => [
  { label: t("anonymous.button"), command: "anonymous note", ask: form },
  { label: t("writing.closeButton"), command: "close writing" },
];

export interface Welcome {
  template: Template;
  open: Remembered[];
  /** How many notes the thread and the files already hold. */
  notes: number;
  until?: string;
  unattended?: boolean;
}

export function welcomePost({ template, open, notes, until, unattended }: Welcome): HostPost {
  const listed = open.slice(0, MOST_OPEN_ACTIONS);
  const unfinished =
    open.length > 0 &&
    stacked(
      t("welcome.stillOpen"),
      bullets(listed.map(actionLine)),
      open.length > listed.length && `\n${t("welcome.moreOpen", { total: open.length })}`,
    );
  if (unattended) return { text: paragraphs(unfinished, t("welcome.unattended", { count: notes })) };

  const text = paragraphs(
    unfinished,
    `**${template.name}**\n${bullets(template.columns.map(({ name, question }) => `**${name}:** ${question}`))}`,
    `${notes > 0 ? t("welcome.read", { count: notes }) : t("welcome.write")} ${t("welcome.rules")}`,
    until ? t("welcome.quietUntil", { until }) : t("welcome.quiet"),
  );
  const done = listed.map(({ id }) => ({ label: t("welcome.doneButton", { id }), command: `done ${id}` }));
  return { text, buttons: [...writingButtons(template), ...done] };
}

export const revealPost = (notes: string[]): string =>
  `${t("anonymous.heading", { count: notes.length })}\n${bullets(notes.map(markdownText))}`;

const headingOf = ({ number, title }: Theme): string => `**${number}. ${markdownText(title)}**`;

export function themesPost(
  themes: Theme[],
  { votes, byWords }: { votes: boolean; byWords?: string },
): HostPost {
  const count = themes.reduce((sum, { notes }) => sum + notes.length, 0);
  const listing = (most: number, length: number): string[] =>
    themes.map((theme) => {
      const { notes, column } = theme;
      const heading = dotted(headingOf(theme), column, t("notes", { count: notes.length }));
      return `${heading}\n${bullets(notes.slice(0, most).map(({ text }) => markdownText(shorten(text, length))))}`;
    });
  const isWhole = themes.every(({ notes }) => notes.length <= NOTES_SHOWN);
  const closed = t("themes.heading", {
    notes: t("notes", { count }),
    themes: t("themes", { count: themes.length }),
  });
  const text = paragraphs(
    isWhole ? closed : `${closed} ${t("themes.inFile")}`,
    byWords && t("themes.byWords", { reason: byWords }),
    ...listing(NOTES_SHOWN, 140),
    votes && t("voting.how"),
  );
  const ballots = themes.map(({ number, title }) => ({
    label: shorten(`${number}. ${title}`, 40),
    command: `vote ${number}`,
  }));
  return {
    text,
    buttons: votes ? [...ballots, { label: t("voting.closeButton"), command: "close voting" }] : undefined,
    documents: isWhole
      ? undefined
      : [{ name: "retro-notes.md", text: `${listing(Infinity, Infinity).join("\n\n")}\n` }],
  };
}

export function tallyPost(top: Theme[]): string {
  if (top.every(({ voters }) => voters.size === 0))
    return `${t("voting.nobody")}\n${bullets(top.map(headingOf))}`;
  const lines = top.map((theme) => `${headingOf(theme)} · ${t("votes", { count: theme.voters.size })}`);
  return `${t("voting.result")}\n${bullets(lines)}`;
}

export const invitation = (): Notice =>
  notice(t("probing.invitation"), {
    buttons: [{ label: t("probing.closeButton"), command: "close probing" }],
  });

export function proposalsPost(proposals: string[], unattended: boolean | undefined): HostPost {
  const list = proposals.map((text, index) => `${index + 1}. ${markdownText(text)}`).join("\n");
  if (unattended) return { text: `${t("proposals.unattended")}\n${list}` };
  const text = paragraphs(
    `${t("proposals.heading")}\n${list}`.trim(),
    proposals.length > 0 ? t("proposals.how") : t("proposals.none"),
    t("proposals.end"),
  );
  const offers = proposals.map((_, index) => ({
    label: t("proposals.takeButton", { number: index + 1 }),
    command: `take action ${index + 1}`,
    ask: t("proposals.takeForm"),
  }));
  const own = { label: t("proposals.addButton"), command: "action", ask: t("proposals.addForm") };
  return { text, buttons: [...offers, own, endButton()] };
}
