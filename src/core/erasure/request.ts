import type { Place } from "../../base/place.ts";
import type { NewMemory, Remembered } from "../../memory/remembered.ts";
import type { Attachment, Signal } from "../log/entry.ts";

/** What a command that stores words would store now that its message has been edited. */
export interface Reworded {
  kept: Pick<NewMemory, "text">;
}

/** What an edit does to the signals and notices that its message's command logged. Any that it leaves out go. */
export interface EditedCommand {
  /** In place of the first signals. */
  signals?: Signal[];
  /** The command means what it did, so all of them stay. */
  isSame?: boolean;
  /** The words that it logs as a line of the talk, if not the whole message. */
  line?: string;
}

/** A message that the room in `place` holds a copy of was deleted, or is `now` different. */
export interface CopyErasure {
  type: "copy";
  place: Place;
  sourceId: string;
  now?: { text: string; files: string[]; isSeenThere: boolean };
}

/** Every way in which people take words back. `place` names the thread, where there is one. */
export type ErasureRequest = { place: Place } & (
  | { type: "delete"; messageId: string }
  | {
      type: "edit";
      messageId: string;
      text: string;
      /** With the mention of the host, as a copy of the message has it. */
      wholeText?: string;
      /** What is left of `text` without a command that opens a room, if it begins with one. */
      topic?: string;
      /** The names of the files that the message still has. */
      files: string[];
      /** Those of them that came with the edit. */
      newFiles?: Attachment[];
      reworded?: Reworded;
      /** Those that were noted from the message, by id, each as it now is; nothing if it goes. */
      commitments?: Map<number, Remembered | undefined>;
      command?: EditedCommand;
    }
  | CopyErasure
  | { type: "thread" }
  | { type: "forget"; ids: number[] | "all" }
  | { type: "person"; id: string; names: string[] }
);

/** What stored words say of where they came from. */
export interface Origin {
  messageId?: string;
  /** The thread that the message is in, or would start. */
  thread?: string;
  people?: string[];
}

/** Whether the request is about the message, the thread or a person that some words came from. */
export function concerns(request: ErasureRequest, { messageId, thread, people = [] }: Origin): boolean {
  switch (request.type) {
    case "delete":
    case "edit":
      return messageId === request.messageId;
    case "thread":
      return thread !== undefined && thread === request.place.thread;
    case "person":
      return people.includes(request.id);
    case "copy":
    case "forget":
      return false;
  }
}

/** What becomes of words that were kept from a message which the request concerns; nothing if they go. */
export function keptAfter(request: ErasureRequest, text: string): Reworded["kept"] | undefined {
  if (request.type !== "edit") return undefined;
  const isStillSaid = request.text.replace(/\s+/g, " ").includes(text.replace(/…$/, ""));
  return request.reworded?.kept ?? (isStillSaid ? { text } : undefined);
}
