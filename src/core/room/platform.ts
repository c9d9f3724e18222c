import type { Person, Place, PlatformTraits } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Face } from "../../cast/cast.ts";
import type { Upload } from "../../material/upload.ts";
import type { Button, Document } from "../log/entry.ts";

/** A message as a person would read it. Our own posts never arrive as one. */
export interface Message {
  id: string;
  place: Place;
  author: Person;
  at: number;
  /** Markdown with the platform's escaping undone. Mentions read `@Name`, and the bot's `@Party`. */
  text: string;
  /** The name in each mention of a real user other than the bot, so that it is not taken for a persona. */
  mentions: string[];
  /** The people who are mentioned in its text, where the platform says who they are. */
  mentioned?: Person[];
  /** Its files, its pasted tables, and the words and files of what it forwards. */
  uploads: Upload[];
  /** The message that this one answers. A reply to a person also puts their name in `mentions`. */
  replyTo?: string;
  /** The words and files of that message, as `copyOf` makes them. They are read if the room has not heard it. */
  answered?: Upload[];
  /** Its author has changed it since sending it. */
  edited?: boolean;
  /** When, if the platform can deliver edits out of order. */
  editedAt?: number;
  link?: string;
  /** It was typed into a box for topics, so it needs no mention. `party` is the id of the one that was picked there. */
  topicBox?: { party?: string };
}

/** A slash command, a shortcut, a button or a submitted form: all of them are text in the one grammar. */
export interface Command {
  id: string;
  place: Place;
  author: Person;
  text: string;
  mentioned?: Person[];
  uploads: Upload[];
  /** The form that it was written in, with what was written as its draft. */
  form?: Omit<Button, "label">;
  /** The author's own, which counts where the place has none. */
  locale?: string;
  /** Answers so that only the author sees it. May be called several times, or never. */
  reply(post: Post): Promise<void>;
}

export type Incoming =
  | ({ type: "message" } & Message)
  | ({ type: "edit" } & Message)
  | ({ type: "command" } & Command)
  /** A person's message or one of our own posts. */
  | { type: "delete"; place: Place; id: string }
  /** A thread was archived, locked or deleted; or, with no thread in the place, the channel was. */
  | { type: "closed"; place: Place; reason: "archived" | "deleted" }
  /** Events may have been missed. Sent after each connection that did not resume, the first one too. */
  | { type: "connected"; platform: string };

export interface Post {
  /** The same on every attempt to send this post, and unique in its channel; at most 25 characters. */
  key: string;
  /** Markdown that fits the platform's limit. It must not ping, unfurl or be read as platform markup. */
  text: string;
  /** Without it the host speaks. */
  speaker?: Face;
  /** At most 25. */
  buttons?: Button[];
  /** A post with documents has no buttons, and only such text as `fitsCaption` allows. A private answer has one, and no text. */
  documents?: Document[];
  /** The one person whom the post mentions and notifies. */
  notify?: Person;
  /** The answer to a command that was refused or failed. */
  problem?: boolean;
}

/** All that an updated post shows: buttons that are left out go. */
export type Update = Pick<Post, "text" | "buttons">;

export interface Posted {
  id: string;
  link?: string;
}

/** `burst` at once and then one per `everyMs`; or at most `count` in any `windowMs`. */
export type Pace = ({ burst: number; everyMs: number } | { count: number; windowMs: number }) & {
  /** The host's own posts do not count. */
  personasOnly?: boolean;
};

export interface HistoryRange {
  afterId?: string;
  since?: number;
  /** Our personas' posts too, each as a bot of that name, for a thread whose log is not kept. */
  withPersonas?: boolean;
}

/** What a link to a message leads to. It has no place if that is outside the workspace, or hidden from us. */
export interface LinkedMessage {
  id: string;
  place?: Place;
}

/** An item in a message's menu, which gives a command in that message's thread. */
export interface Shortcut {
  /** Also its `callback_id` in Slack's manifest. */
  command: string;
  /** Discord knows it by this name, so it is the same in every language. */
  name: string;
  /** What the menu shows in its place. At most 32 characters. */
  label: () => string;
  /** For a thread under a message with no text. */
  threadTitle: () => string;
}

/** A completion, and what it stands for. */
export type Suggestion = Record<"text" | "detail", string>;

/** What the core offers an adapter. */
export interface Inbox {
  /** Never rejects. Resolves once the event is logged and answered by the host, not by personas. */
  receive(incoming: Incoming): Promise<void>;
  /** Completions for a half-typed command. */
  suggest(place: Place, author: Person, typed: string, locale?: string): Promise<Suggestion[]>;
}

/** All that an adapter supplies. Its verbs try once and throw `DeliveryError`; the core decides on retries. */
export interface Platform extends PlatformTraits {
  name: string;
  /** Whether this Markdown is within one post's limit once it is in the platform's markup. */
  fits(text: string): boolean;
  /** Whether this text can share a post with documents. By default any can. */
  fitsCaption?(text: string): boolean;
  /** Whether an address leads to a message here. */
  isMessageLink?(address: string): boolean;
  /** Nothing if the link, given in the place `from`, is not one to a message. It reads no message. */
  messageAt?(link: string, from: Place): Promise<LinkedMessage | undefined>;
  /** Nobody is there to answer questions, so every room runs to its end. */
  unattended?: boolean;
  /** Held per parent channel. */
  pace: Pace[];
  /** Resolves once connected. Throws a `Problem` if that cannot be. */
  start(inbox: Inbox): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
  post(place: Place, post: Post): Promise<Posted>;
  /**
   * Replaces the text and buttons of a host's post that has no document, and notifies nobody. Safe to repeat.
   * Fails as `gone` if the post was deleted, even though its thread may remain.
   */
  update(place: Place, id: string, update: Update): Promise<void>;
  /** Looks for a post whose sending had no answer, among the messages later than `after`. */
  findPost(place: Place, post: Post, after?: string): Promise<Posted | undefined>;
  /** Opens a thread under a message, or finds the one that is there, and resolves to its id. */
  openThread(place: Place, messageId: string, title: string): Promise<string>;
  /**
   * All pages, oldest first, without our own posts. For a thread, its first message too; for a
   * channel, also the replies in its public threads.
   */
  history(place: Place, range?: HistoryRange): Promise<Message[]>;
  /**
   * Looks up one message, where edits and deletions can be missed. Resolves to `ours` for a post of ours, and to
   * nothing only if it has been deleted. The place names the thread that it is in, or would start.
   */
  findMessage?(place: Place, id: string): Promise<Message | "ours" | undefined>;
  /** Shows that a message was heard, by a reaction or a typing sign. Never throws. */
  acknowledge(place: Place, messageId?: string): Promise<void>;
  /** Shows who is at work on an answer, for ten seconds at least or until the next post. No names take it down. Never throws. */
  showThinking?(place: Place, names: string[]): Promise<void>;
  /** Shows whether an answer is on its way, also one that nobody can be named for, such as the record. */
  showWorking?(place: Place, isWorking: boolean): void;
  /** Makes a person a member of a thread, where only members are told of its posts. Never throws. */
  addToThread?(place: Place, person: Person): Promise<void>;
  /** Anyone can make a channel and moderate it, so a change to the whole workspace asks for that `scope`. */
  isModerator(place: Place, person: Person, scope?: "workspace"): Promise<boolean>;
  /** A stored place as it is today, since a channel can become shared. */
  placeNow?(place: Place): Promise<Place>;
  /** Whether another organisation is known to read this channel now. */
  isShared?(place: Place): Promise<boolean>;
  /** A stored person as they are today, since roles can be taken away. */
  personNow?(place: Place, person: Person): Promise<Person>;
  /** The people who can read this channel and go by this name, in full or by their first. Never throws. */
  findPeople?(place: Place, name: string): Promise<Person[]>;
  /** The BCP 47 tag of a channel's language, where the platform knows it. It is asked often. Never throws. */
  locale?(place: Place): Promise<string | undefined>;
  /** An IANA name, where the platform knows it. */
  timeZone?(person: Person): Promise<string | undefined>;
  /** Shows a turn as it is written; empty text takes it back. A post by that speaker replaces it. */
  draft?(place: Place, speaker: Face, text: string): void;
  /** Drops the platform's own copy of a thread whose transcript has expired, if we are the ones to keep it. */
  expire?(place: Place): Promise<void>;
  /** Erases one of our posts, if we are the ones to keep it. */
  retract?(place: Place, messageId: string): Promise<void>;
  /** Creates the empty roles or user groups that make the platform complete these names. */
  makeMentionable?(place: Place, faces: Face[]): Promise<void>;
}

export type DeliveryFailure =
  /** Not sent; try again after `retryAfterMs`. */
  | "wait"
  /** No clear answer: it may have arrived. */
  | "unsure"
  /** The thread or channel is no more, or is locked. */
  | "gone"
  /** Refused for good. The message names the cause and the fix. */
  | "refused";

export class DeliveryError extends Problem {
  readonly kind: DeliveryFailure;
  readonly retryAfterMs: number;

  constructor(kind: DeliveryFailure, message: string, retryAfterMs = 0) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Gone for certain, and not merely locked or hidden from us. */
export class ThreadDeleted extends DeliveryError {
  constructor(message: string) {
    super("gone", message);
  }
}
