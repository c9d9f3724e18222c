// What the server and the page say to each other. The page is bundled with this file, so it imports only types.
import type { Translations } from "../../base/catalogue.ts";
import type { Person } from "../../base/place.ts";
import type { Face, Party } from "../../cast/cast.ts";
import type { Button, Document } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import type { Message } from "../../core/room/platform.ts";

export const FIRST_CHANNEL = "general";
/** The person whose machine it is. */
export const OWNER_ID = "owner";

/** A topic is in every prompt, so it must fit one. */
export const MAX_TEXT_BYTES = 200_000;
export const MAX_UPLOAD_MB = 25;
export const MAX_FILES = 10;
export const MAX_NAME_LENGTH = 40;

/** `/party` at the start of what was typed, also as a phone or a Japanese keyboard writes it. */
export const COMMAND_PREFIX = /^\s*[/／]party(?:\s+|$)/i;

/** The start of a link to a message, whichever port the room had when it was made. */
const LINK_ORIGIN = /http:\/\/(?:127\.0\.0\.1|localhost):\d+(?=\/#\/\w+\/\d{16}\b)/g;

/** The text with its links to messages leading to the room at `origin`. */
export const withLinksAt = (origin: string, text: string): string => text.replace(LINK_ORIGIN, () => origin);

/** A channel, or one thread of it. */
export interface Conversation {
  channel: string;
  thread?: string;
}

export interface Channel {
  id: string;
  name: string;
}

export interface Home {
  person: Person;
  channels: Channel[];
  offline: boolean;
  /** What the operator types to connect a model. */
  setupCommand: string;
  /** What else is erased with a channel. */
  keptByFeatures?: string[];
}

export interface PageLines {
  language: string;
  lines: Translations;
}

export interface SentFile {
  name: string;
  base64: string;
}

/** A message or a post. With neither `author` nor `speaker`, the host wrote it. */
export interface ChatMessage extends Required<Conversation> {
  /** Later messages have greater ids. A thread's first message has the thread's id. */
  id: string;
  at: number;
  text: string;
  /** The bytes of a `discarded` file are not kept. */
  files: { name: string; size: number; discarded?: boolean }[];
  author?: Person;
  speaker?: Face;
  buttons?: Button[];
  mentions?: string[];
  replyTo?: string;
  topicBox?: Message["topicBox"];
  notify?: Person;
  edited?: boolean;
  deleted?: boolean;
  /** On a thread's first message, if that opened a room. */
  title?: string;
  /** On a thread's first message, in a channel's listing and in events. */
  replies?: number;
}

/** An answer to a command, which is shown to one person and never stored. */
export interface Note extends Conversation {
  id: string;
  at: number;
  onlyFor: Person;
  text: string;
  buttons?: Button[];
  document?: Document;
}

export interface Draft extends Conversation {
  speaker: Face;
  text: string;
}

export type ChatEvent =
  /** First on every connection: whatever the page holds may be out of date. */
  | { type: "hello" }
  | { type: "home" }
  | { type: "posted" | "changed"; message: ChatMessage }
  | ({ type: "removed" | "heard" } & Conversation)
  | ({ type: "thinking"; names: string[] } & Conversation)
  /** An answer is on its way there, or no longer. */
  | ({ type: "working"; isWorking: boolean } & Conversation)
  | { type: "note"; note: Note }
  | { type: "draft"; draft: Draft };

export interface Sending {
  text: string;
  thread?: string;
  files?: SentFile[];
  replyTo?: string;
  mentions?: string[];
  /** The form that a command was written in, which comes back if it is refused. */
  form?: Omit<Button, "label">;
  /** Where there is no room yet: words that call nobody are a topic, for this party or else the channel's. */
  topicBox?: Message["topicBox"];
}

export interface Sent {
  /** Absent for a command. */
  id?: string;
  /** The thread that the bot opened in answer. */
  opened?: string;
  /** The command was not carried out, and a note says why. */
  refused?: boolean;
}

export interface CastCard extends Face {
  title: string;
}

export interface PartyCard extends Pick<Party, "id" | "name" | "scene"> {
  members: CastCard[];
}

export interface Cast {
  /** The tag of the channel's language. */
  language?: string;
  /** The channel's default comes first. */
  parties: PartyCard[];
  personas: CastCard[];
}

export interface MemoryEntry {
  id: number;
  at: number;
  /** A `note` is what a party keeps for itself. */
  kind: "action" | "decision" | "fact" | "note";
  /** As people are shown it. */
  type: string;
  text: string;
  by?: string;
  /** The name of the party that keeps it. */
  party?: string;
  link?: string;
  owner?: string;
  due?: string;
  done?: boolean;
  /** A later entry stands in its place. */
  replaced?: boolean;
}

export const isOpenAction = ({ kind, done, replaced }: MemoryEntry): boolean =>
  kind === "action" && !done && !replaced;

export interface ChannelMemory {
  on: boolean;
  /** The newest and every open action item, newest first. */
  entries: MemoryEntry[];
  total: number;
}

/** What is erased with a thread, beside its messages. */
export interface Belongings {
  records: number;
  remembered: MemoryEntry[];
}

export interface RoomState {
  /** Absent in a thread that holds no room. */
  status?: Room["status"];
}

export interface PastRecord {
  thread: string;
  title: string;
  party: string;
  at: number;
  files: { name: string; size: number; path: string }[];
}

export interface Cost {
  dollars: number;
  /** Those of models without a price. */
  tokens: number;
}
