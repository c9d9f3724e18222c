import { shuffledBy } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { wordsOf } from "../../base/wording.ts";
import type { Heard, Logged, Result } from "../../core/log/entry.ts";
import { isHeard, type Room, valueOf } from "../../core/log/room.ts";

/** It has no author, so that no prompt, post or record can name one. */
export interface Note {
  /** Stays the same when other notes are deleted. */
  id: string;
  text: string;
  link?: string;
}

/**
 * The one entry that holds every anonymous note. It is rewritten in place, so a note has no entry, id, time or
 * position of its own that could be matched with what someone did elsewhere.
 */
export const BOX = "retro/box";

const NOTE_LENGTH = 2_000;
const MOST_ANONYMOUS = 500;
const LABEL_WORDS = 3;

/** The box with one more note, in an order that depends on the texts alone. */
export function boxWith(room: Room, text: string): Logged<Result> {
  const box = room.results.get(BOX);
  const notes = anonymousNotes(room);
  if (!box) throw new Problem("This retro takes no notes now.");
  if (text.length > NOTE_LENGTH) throw new Problem("A note holds 2,000 characters. Send it as several.");
  if (notes.length >= MOST_ANONYMOUS)
    throw new Problem(
      `This retro holds ${MOST_ANONYMOUS} anonymous notes already. Write yours in the thread.`,
    );
  return { ...box, value: shuffledBy([...notes, text], (note) => note) };
}

export const anonymousNotes = (room: Room): string[] => valueOf<string[]>(room, BOX) ?? [];

/** The words that the retro was opened with. */
export function subjectOf(room: Room): Logged<Heard> | undefined {
  const openedAt = room.results.get(BOX)?.seq ?? Infinity;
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
    return [...own, ...files].map((text, index) => ({ id: `${line.seq}.${index}`, text, link: line.link }));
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
