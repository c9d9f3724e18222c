import { z } from "zod";
import { shuffledBy } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { wordsOf } from "../../base/wording.ts";
import { declareResult } from "../../core/log/declared.ts";
import type { Heard, Logged, Result } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";

/** It has no author, so that no prompt, post or record can name one. */
export interface Note {
  /** Stays the same when other notes are deleted. */
  id: string;
  text: string;
  /** The entry that it was written in, unless it is anonymous. */
  seq?: number;
  link?: string;
}

/**
 * The one entry that holds every anonymous note. It is rewritten in place, so a note has no entry, id, time or
 * position of its own that could be matched with what someone did elsewhere.
 */
export const ANONYMOUS_NOTES = declareResult("retro/box", z.array(z.string()));

const NOTE_LENGTH = 2_000;
const MOST_ANONYMOUS = 500;
const LABEL_WORDS = 3;

/** That entry with one more note, in an order that depends on the texts alone. */
export function withAnonymousNote(room: Room, text: string): Logged<Result> {
  const entry = ANONYMOUS_NOTES.logged(room);
  const notes = anonymousNotes(room);
  if (!entry) throw new Problem(t("anonymous.notNow"));
  if (text.length > NOTE_LENGTH) throw new Problem(t("anonymous.tooLong", { most: NOTE_LENGTH }));
  if (notes.length >= MOST_ANONYMOUS) throw new Problem(t("anonymous.full", { most: MOST_ANONYMOUS }));
  return { ...entry, ...ANONYMOUS_NOTES.entry(shuffledBy([...notes, text], (note) => note)) };
}

export const anonymousNotes = (room: Room): string[] => ANONYMOUS_NOTES.read(room) ?? [];

/** The words that the retro was opened with. */
export function subjectOf(room: Room): Logged<Heard> | undefined {
  const openedAt = ANONYMOUS_NOTES.logged(room)?.seq ?? Infinity;
  const first = room.talk.find((line) => line.seq > room.since && isHeard(line) && !line.earlier);
  return first && isHeard(first) && first.to === "everyone" && first.seq < openedAt ? first : undefined;
}

/** All that was written up to the entry `upTo`: messages, the lines of files, and the anonymous notes. */
export function notesOf(room: Room, upTo: number): Note[] {
  const subject = subjectOf(room);
  const written = room.talk.filter(isHeard).flatMap((line): Note[] => {
    if (line.seq > upTo || !(line.earlier || isRemark(line))) return [];
    const files = (line.attachments ?? []).flatMap((file) =>
      file.kind === "text" ? pointsOf(file.text) : `[${file.name}]`,
    );
    // With nobody there to write, the topic is notes too, unless it is only a label for the files.
    const isLabel = !room.setup.unattended || (files.length > 0 && wordsOf(line.text).length <= LABEL_WORDS);
    const topicPoints = (): string[] => (isLabel ? [] : pointsOf(line.text));
    const own = line === subject ? topicPoints() : ownPoints(line.text);
    const { seq, link } = line;
    return [...own, ...files].map((text, index) => ({ id: `${seq}.${index}`, text, seq, link }));
  });
  return [...written, ...anonymousNotes(room).map((text, index) => ({ id: `box.${index}`, text }))];
}

/** Thanks and questions to a persona are not notes. */
const isRemark = ({ to }: Heard): boolean => to !== "nobody" && !Array.isArray(to);

const BULLET = /^\s{0,3}(?:[-*•]|\d{1,3}[.)])\s+/;

const pointsOf = (text: string): string[] =>
  text.split("\n").flatMap((line) => line.replace(BULLET, "").trim() || []);

/** A message is one note, unless it is a list of them. */
const ownPoints = (text: string): string[] =>
  !text.includes("```") && text.split("\n").filter((line) => BULLET.test(line)).length > 1
    ? pointsOf(text)
    : [text.trim()].filter(Boolean);
