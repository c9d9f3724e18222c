import type { Attachment, Heard, Logged } from "./entry.ts";
import { isHeard, type Room } from "./room.ts";

/** A file that waits for its sender's yes. Its `text`, which prompts hold, only says so. */
export type HeldFile = Extract<Attachment, { kind: "text" }> & { held: string };

export const isHeld = (file: Attachment): file is HeldFile => "held" in file;

export const linesWithHeldFiles = (room: Room): Logged<Heard>[] =>
  room.talk.filter((line): line is Logged<Heard> => isHeard(line) && line.attachments?.some(isHeld) === true);
