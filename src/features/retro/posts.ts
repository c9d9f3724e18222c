import { bullets, countOf, paragraphs, shorten } from "../../base/wording.ts";
import { endButton } from "../../core/format/buttons.ts";
import type { Button, Notice } from "../../core/log/entry.ts";
import { actionLine } from "../../memory/action-line.ts";
import type { Remembered } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import type { Theme } from "./state.ts";
import type { Template } from "./templates.ts";

type HostPost = Pick<Notice, "text" | "buttons" | "documents">;

const MOST_OPEN_ACTIONS = 8;
const NOTES_SHOWN = 4;

export const writingButtons = ({ form }: Template): Button[] => [
  { label: "Anonymous note", command: "anonymous note", ask: form },
  { label: "Close writing", command: "close writing" },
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
    [
      "**Still open from last time**",
      bullets(listed.map(actionLine)),
      open.length > listed.length && `\n\`@Party actions\` lists all ${open.length}.`,
    ]
      .filter(Boolean)
      .join("\n");
  if (unattended) return { text: paragraphs(unfinished, `I have ${countOf(notes, "note")} to work from.`) };

  const text = paragraphs(
    unfinished,
    `**${template.name}**\n${bullets(template.columns.map(({ name, question }) => `**${name}:** ${question}`))}`,
    [
      notes > 0
        ? `I have read what is already here, which makes ${countOf(notes, "note")}. Add what is missing in this thread.`
        : "Write in this thread, one point to a message.",
      "Anonymous notes stay hidden until writing closes, and nothing records who sent them.",
      "This is about how we work, not about who is at fault.",
    ].join(" "),
    until
      ? `I will keep quiet until **${until}**, or until someone closes writing.`
      : "I will keep quiet until someone closes writing. `@Party deadline Friday 17:00` sets a time for that.",
  );
  const done = listed.map(({ id }) => ({ label: `${id} is done`, command: `done ${id}` }));
  return { text, buttons: [...writingButtons(template), ...done] };
}

export const revealPost = (notes: string[]): string =>
  `**${countOf(notes.length, "anonymous note")}**${notes.length > 1 ? ", shuffled" : ""}\n${bullets(notes.map(markdownText))}`;

const headingOf = ({ number, title }: Theme): string => `**${number}. ${markdownText(title)}**`;

export function themesPost(
  themes: Theme[],
  { votes, byWords }: { votes: boolean; byWords?: string },
): HostPost {
  const count = themes.reduce((sum, { notes }) => sum + notes.length, 0);
  const listing = (most: number, length: number): string[] =>
    themes.map((theme) => {
      const { notes, column } = theme;
      const heading = [headingOf(theme), column, countOf(notes.length, "note")].filter(Boolean).join(" · ");
      return `${heading}\n${bullets(notes.slice(0, most).map(({ text }) => markdownText(shorten(text, length))))}`;
    });
  const isWhole = themes.every(({ notes }) => notes.length <= NOTES_SHOWN);
  const text = paragraphs(
    `Writing is closed: ${countOf(count, "note")} in ${countOf(themes.length, "theme")}.${isWhole ? "" : " The file has them all."}`,
    byWords && `They are grouped by the words that they share, and not by meaning. ${byWords}`,
    ...listing(NOTES_SHOWN, 140),
    votes &&
      "Vote for each theme that you want to talk about. Press again to take a vote back. The counts are shown when voting closes.",
  );
  const ballots = themes.map(({ number, title }) => ({
    label: shorten(`${number}. ${title}`, 40),
    command: `vote ${number}`,
  }));
  return {
    text,
    buttons: votes ? [...ballots, { label: "Close voting", command: "close voting" }] : undefined,
    documents: isWhole
      ? undefined
      : [{ name: "retro-notes.md", text: `${listing(Infinity, Infinity).join("\n\n")}\n` }],
  };
}

export function tallyPost(top: Theme[]): string {
  if (top.every(({ voters }) => voters.size === 0))
    return `Nobody voted, so we take the themes with the most notes.\n${bullets(top.map(headingOf))}`;
  const lines = top.map((theme) => `${headingOf(theme)} · ${countOf(theme.voters.size, "vote")}`);
  return `Voting is closed. We take these:\n${bullets(lines)}`;
}

export const INVITATION: HostPost = {
  text: "Talk it over here; the personas reply when you name them. When the talk is done, or has paused for a while, I will propose action items from it.",
  buttons: [{ label: "Propose actions", command: "close probing" }],
};

export function proposalsPost(proposals: string[], unattended: boolean | undefined): HostPost {
  const list = proposals.map((text, index) => `${index + 1}. ${markdownText(text)}`).join("\n");
  if (unattended) return { text: `**Proposed action items**, which nobody has taken yet\n${list}` };
  const text = paragraphs(
    `**What will we change?**\n${list}`.trim(),
    proposals.length > 0
      ? "These are only proposals. One becomes an action item when someone takes it and names a date; or add your own."
      : "Add an action item: one small change that you will own, with a date.",
    "**End** posts the record.",
  );
  const offers = proposals.map((_, index) => ({
    label: `I'll take ${index + 1}`,
    command: `take action ${index + 1}`,
    ask: "By when? Such as Friday, or in 2 weeks",
  }));
  const own = { label: "Add an action", command: "action", ask: "Such as: fix the alert by Friday" };
  return { text, buttons: [...offers, own, endButton()] };
}
