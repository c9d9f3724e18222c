import { showDay } from "../../base/time.ts";
import { bullets, paragraphs, stacked } from "../../base/wording.ts";
import { endButton, whileOpen } from "../../core/format/buttons.ts";
import { type Button, type NewEntry, notice, type Notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { actionLine } from "../../memory/action-line.ts";
import type { Remembered } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import type { LoggedCommitment } from "../../record/noted.ts";
import { headingOf } from "./ballot.ts";
import { t } from "./lines.ts";
import { FORM_LENGTH } from "./notes.ts";
import { INVITED, noteSources, START } from "./state.ts";
import type { Template } from "./templates.ts";
import type { Theme } from "./themes.ts";

type HostPost = Pick<Notice, "text" | "buttons" | "live">;
export type NoteKind = "signed" | "anonymous";

// The names under which these posts are kept up to date.
export const WRITING_POST = "writing";
export const INVITATION = "invitation";
export const PROPOSALS_POST = "proposals";

const MOST_OPEN_ACTIONS = 8;

export const noteButton = (kind: NoteKind, { form }: Template): Button => ({
  label: kind === "signed" ? t("note.signedButton") : t("note.anonymousButton"),
  command: `${kind} note`,
  ask: form,
  most: FORM_LENGTH,
});

export const writingButtons = (template: Template): Button[] =>
  [
    noteButton("signed", template),
    noteButton("anonymous", template),
    { label: t("writing.closeButton"), command: "close writing" },
  ].map(whileOpen);

/** The host's and not the facilitator's, since only the host's posts can lose their buttons. */
export const writingPost = (template: Template): Notice =>
  notice(t("welcome.write"), {
    buttons: writingButtons(template),
    live: { kind: "format", name: WRITING_POST },
  });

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
    notes > 0 && t("welcome.read", { count: notes }),
    t("welcome.rules"),
    until ? t("welcome.quietUntil", { until }) : t("welcome.quiet"),
  );
  const done = listed.map(({ id }) => ({ label: t("welcome.doneButton", { id }), command: `done ${id}` }));
  return { text, buttons: done.length > 0 ? done : undefined };
}

export function tallyPost(top: Theme[]): string {
  if (top.every(({ voters }) => voters.size === 0))
    return `${t("voting.nobody")}\n${bullets(top.map(headingOf))}`;
  const lines = top.map((theme) => `${headingOf(theme)} · ${t("votes", { count: theme.voters.size })}`);
  return `${t("voting.result")}\n${bullets(lines)}`;
}

export const proposeButton = (): Button =>
  whileOpen({ label: t("probing.closeButton"), command: "close probing" });

/** One post says which themes are taken up, and invites people to talk them over. */
export function openProbing(room: Room, themes: string): NewEntry[] {
  const made = { inTalk: true, sources: noteSources(room) };
  const live = { kind: "format" as const, name: INVITATION };
  const post = room.setup.unattended
    ? notice(themes, made)
    : notice(paragraphs(themes, t("probing.invitation")), { ...made, buttons: [proposeButton()], live });
  return [START.probing.entry(undefined), INVITED.entry(undefined), post];
}

/** `free` are the numbers of the proposals that nobody has. */
export const proposalButtons = (free: number[]): Button[] =>
  [
    ...free.map((number) => ({
      label: t("proposals.takeButton", { number }),
      command: `take action ${number}`,
      ask: t("proposals.takeForm"),
    })),
    { label: t("proposals.addButton"), command: "action", ask: t("proposals.addForm") },
    endButton(),
  ].map(whileOpen);

export function takenLine(number: number, { owner, due }: LoggedCommitment): string {
  const name = markdownText(owner?.name ?? "");
  return due
    ? t("proposals.hasUntil", { name, number, day: showDay(due) })
    : t("proposals.has", { name, number });
}

export function proposalsPost(proposals: string[], unattended: boolean | undefined): HostPost {
  const list = proposals.map((text, index) => `${index + 1}. ${markdownText(text)}`).join("\n");
  if (unattended) return { text: `${t("proposals.unattended")}\n${list}` };
  const text = paragraphs(
    `${t("proposals.heading")}\n${list}`.trim(),
    proposals.length > 0 ? t("proposals.how") : t("proposals.none"),
    t("proposals.end"),
  );
  const buttons = proposalButtons(proposals.map((_, index) => index + 1));
  return { text, buttons, live: proposals.length > 0 ? { kind: "format", name: PROPOSALS_POST } : undefined };
}
