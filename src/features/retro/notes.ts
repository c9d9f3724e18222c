import { z } from "zod";
import { shuffledBy } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { shorten, stacked, wordsOf } from "../../base/wording.ts";
import { declareResult, declareSignal } from "../../core/log/declared.ts";
import type { Attachment, Heard, Logged, Result } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { linksIn } from "../../material/links/addresses.ts";
import { t } from "./lines.ts";
import { linesOf, pointsOf } from "./points.ts";

export interface Note {
  /** Stays the same when other notes are deleted. */
  id: string;
  text: string;
  /** The entry that it was written in, unless it is anonymous. */
  seq?: number;
  link?: string;
  /** Its writer's name, for posts and the record. Neither the sorter nor a probe is given it. */
  by?: string;
  /** It came by a form, so the thread does not show it. */
  hidden?: boolean;
  /** It may be people's talk among themselves, so it counts only once it is in a theme. */
  doubtful?: boolean;
  /** The links of its message, which the room has read or named as unread. */
  followed?: string[];
  /** The start of what is behind its links. */
  linked?: string;
}

/**
 * The one entry that holds every anonymous note. It is rewritten in place, so a note has no entry, id, time or
 * position of its own that could be matched with what someone did elsewhere.
 */
export const ANONYMOUS_NOTES = declareResult("retro/box", z.array(z.string()));
/** A signal is no part of the talk, so no prompt holds it before the themes are posted. */
export const SIGNED_NOTE = declareSignal("note", z.object({ text: z.string() }));

export const FORM_LENGTH = 2_000;
/** Of each kind. */
const MOST_HIDDEN = 500;
const LABEL_WORDS = 3;
const LINKED_LENGTH = 1_500;

export function checkSpaceFor(text: string, held: number): void {
  if (text.length > FORM_LENGTH) throw new Problem(t("note.tooLong", { most: FORM_LENGTH }));
  if (held > MOST_HIDDEN) throw new Problem(t("note.full", { most: MOST_HIDDEN }));
}

/** That entry with the notes of one more form, in an order that depends on the texts alone. */
export function withAnonymousNote(room: Room, text: string): Logged<Result> {
  const entry = ANONYMOUS_NOTES.logged(room);
  if (!entry) throw new Problem(t("note.notNow"));
  const notes = [...anonymousNotes(room), ...pointsOf(text).filter(Boolean)];
  checkSpaceFor(text, notes.length);
  return { ...entry, ...ANONYMOUS_NOTES.entry(shuffledBy(notes, (note) => note)) };
}

const anonymousNotes = (room: Room): string[] => ANONYMOUS_NOTES.read(room) ?? [];

/** The words that the retro was opened with. */
export function subjectOf(room: Room): Logged<Heard> | undefined {
  const openedAt = ANONYMOUS_NOTES.logged(room)?.seq ?? Infinity;
  const first = room.talk.find((line) => line.seq > room.since && isHeard(line) && !line.earlier);
  return first && isHeard(first) && first.to === "everyone" && first.seq < openedAt ? first : undefined;
}

/** Said to the room, and not to the host, a persona or a person, nor in passing. */
export const isPlainNote = ({ to, earlier }: Heard): boolean => to === "room" || earlier === true;

/** All that was written up to the entry `upTo`: messages, the lines of files, and what came by the forms. */
export function notesOf(room: Room, upTo: number): Note[] {
  const subject = subjectOf(room);
  const typed = room.talk
    .filter(isHeard)
    .flatMap((line) => (line === subject ? notesInSubject(room, line) : notesInMessage(line)));
  const signed = SIGNED_NOTE.all(room).flatMap(({ seq, by, value }) =>
    numbered(
      seq,
      pointsOf(value.text).map((text) => ({ text, by: by?.name, hidden: true })),
    ),
  );
  return [
    ...[...typed, ...signed].filter(({ seq = 0 }) => seq <= upTo).sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0)),
    ...anonymousNotes(room).map((text, index) => ({ id: `box.${index}`, text, hidden: true })),
  ];
}

const numbered = (seq: number, notes: Omit<Note, "id">[], link?: string): Note[] =>
  notes.flatMap((note, index) => (note.text ? { ...note, id: `${seq}.${index}`, seq, link } : []));

const textsIn = (files: Attachment[]): string[] =>
  files.flatMap((file) => (file.kind === "text" ? linesOf(file.text) : `[${file.name}]`));

/** With nobody there to write, the topic is notes too, unless it is only a label for the files. */
function notesInSubject(room: Room, { seq, text, attachments = [], link, links }: Logged<Heard>): Note[] {
  const files = textsIn(attachments);
  const isLabel = !room.setup.unattended || (files.length > 0 && wordsOf(text).length <= LABEL_WORDS);
  const texts = [...(isLabel ? [] : linesOf(text)), ...files];
  return numbered(
    seq,
    texts.map((each) => ({ text: each, followed: links })),
    link,
  );
}

function notesInMessage(line: Logged<Heard>): Note[] {
  const { seq, to, author, attachments = [], links: followed } = line;
  if (!line.earlier && (to === "nobody" || Array.isArray(to))) return [];
  // A page's lines are not the team's notes, so it only says what the note that links to it is about.
  const pages = attachments.filter(({ pointedAt }) => followed?.includes(pointedAt?.link ?? ""));
  const own = pointsOf(line.text).map((text) => ({
    // What is put to the host gets an answer instead.
    text: to === "group" ? "" : text,
    by: author.name,
    doubtful: !isPlainNote(line),
    followed,
    linked: startOfPages(pages.filter(({ pointedAt }) => text.includes(pointedAt?.link ?? ""))),
  }));
  const files = textsIn(attachments.filter((file) => !pages.includes(file)));
  return numbered(seq, [...own, ...files.map((text) => ({ text }))], line.link);
}

const startOfPages = (pages: Attachment[]): string =>
  stacked(...pages.map((page) => page.kind === "text" && page.text.slice(0, LINKED_LENGTH / pages.length)));

/** A note as a model reads it. */
export const readable = ({ text, linked }: Note, length: number): string =>
  `${shorten(text, length)}${linked ? ` [Behind the link: ${shorten(linked, LINKED_LENGTH)}]` : ""}`;

/** To fetch a form's link would show when it was sent, and those of a file or of earlier talk are never followed. */
export const unopenedLinks = (notes: Note[]): string[] => [
  ...new Set(
    notes.flatMap(({ text, followed }) => linksIn(text).filter((link) => !followed?.includes(link))),
  ),
];
