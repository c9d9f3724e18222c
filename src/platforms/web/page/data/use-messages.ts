import type { ChatEvent, ChatMessage, Conversation } from "../../wire.ts";
import { pathOf } from "./server.ts";
import { type Loaded, useLoaded } from "./use-loaded.ts";

export const isHead = (message: ChatMessage): boolean => message.id === message.thread;

const following =
  (belongs: (message: ChatMessage) => boolean) =>
  (messages: ChatMessage[], event: ChatEvent): ChatMessage[] => {
    if (event.type === "removed") return messages.filter(({ thread }) => thread !== event.thread);
    if ((event.type !== "posted" && event.type !== "changed") || !belongs(event.message)) return messages;
    const index = messages.findIndex(({ id }) => id === event.message.id);
    if (index >= 0) return messages.with(index, event.message);
    return event.type === "posted" ? [...messages, event.message] : messages;
  };

export const useThread = (where: Conversation): Loaded<ChatMessage[]> =>
  useLoaded(pathOf(where), { apply: following(({ thread }) => thread === where.thread) });

/** The first message of each of a channel's `last` threads. */
export const useHeads = (channel: string, last: number): Loaded<ChatMessage[]> =>
  useLoaded(`${pathOf({ channel })}/threads?last=${last}`, {
    apply: following((message) => message.channel === channel && isHead(message)),
  });
