import type { Place } from "../../base/place.ts";
import type { NewMemory } from "../../memory/remembered.ts";
import type { NewEntry } from "../log/entry.ts";

/** What a command that stores words would store now that its message has been edited. */
export interface Reworded {
  kept: Pick<NewMemory, "text" | "owner" | "due" | "remindAt">;
  /** In place of those that the command logged, in the same order. */
  entries?: NewEntry[];
}

/** Every way in which people take words back. `place` names the thread, where there is one. */
export type ErasureRequest = { place: Place } & (
  | { type: "delete"; messageId: string }
  | {
      type: "edit";
      messageId: string;
      text: string;
      /** The names of the files that the message still has. */
      files: string[];
      reworded?: Reworded;
    }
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
