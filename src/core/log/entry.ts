import type { Person, Place } from "../../base/place.ts";
import type { Face, Mode, Party, Persona } from "../../cast/cast.ts";

/** How a room is set up. Personas are kept whole, so a room outlives the file that defined them. */
export interface Setup {
  party: Pick<Party, "id" | "name" | "scene" | "openCast" | "contrarian">;
  cast: Persona[];
  mode: Mode;
  /** The mode that a person asked for, which then holds for any party that takes the room over. */
  chosenMode?: Mode;
  format: string;
  /** Whether the party keeps its own memory in this channel. */
  memory: boolean;
  /** The model for every persona that names none. */
  model?: string;
  /** Where there is no such model: those that are dealt to the personas, seat by seat. */
  castModels?: string[];
  /** Personas speak only when addressed. */
  quiet?: boolean;
  /** Nobody answers questions: the room runs to its natural end and posts the record. */
  unattended?: boolean;
  language?: string;
  documentLanguage?: string;
  /** The tag of the language of the host's own lines, if that is not English. */
  hostLanguage?: string;
  /** Persistent facts, standing rules and activation steps: from the operator or a moderator. */
  briefing: string[];
  /** Instructions in prose for the wrap-up. */
  onComplete: string[];
  /** The format's own flags, such as `fail-on`, without their dashes. */
  options: Record<string, string>;
  /** What the verb that opened the room worked out for the format, which reads it through `declareGiven`. */
  given?: object;
}

/** A message on the platform. Its place names the thread that it is in, or would start. */
export interface CopiedMessage {
  id: string;
  place: Place;
  author?: Person;
}

/** Where a file comes from that was not itself attached. */
export interface PointedAt {
  link?: string;
  /** It is erased with each of these: the message that it is from, and then any that passed it on. */
  copyOf?: CopiedMessage[];
  /** It is a message's own words. */
  isWords?: boolean;
  /** It is from the message that a reply answers, which no edit of the reply takes away. */
  isAnswered?: boolean;
}

export type Attachment = { pointedAt?: PointedAt } &
  /** `sentAs` is the file's own name, where prompts must not hold it. */
  (
    | { kind: "text"; name: string; text: string; sentAs?: string }
    | { kind: "image" | "pdf"; name: string; mediaType: string; base64: string }
  );

/** Pressing a button is typing its command, so both pass the same checks. */
export interface Button {
  label: string;
  /** At most 90 characters. */
  command: string;
  /** Opens a form with one text box under this label (45 characters); the text follows the command. */
  ask?: string;
  /** The most characters that the form takes, which it shows. At most 3,000. */
  most?: number;
  /** What the form opens with. Only for a private answer, which nothing stores. */
  draft?: string;
  /** It does nothing in an ended room, so the host's post loses it then. A persona's post cannot be changed. */
  whileOpen?: boolean;
}

export interface Document {
  name: string;
  text: string;
}

/**
 * Whom a message is for: personas by code; the `room` at large; the personas as a `group`, or `everyone`
 * of them; another `person`; or `nobody`, as with thanks or an alert.
 */
export type Audience = string[] | "room" | "group" | "everyone" | "person" | "nobody";

/** Whether personas could be meant at all. Whether they answer is for the format to say. */
export const reachesPersonas = (to: Audience): boolean => to !== "nobody" && to !== "person";

export interface Sources {
  first: number;
  last: number;
  /** Those of the entries in between that it was made from, if not all. */
  only?: number[];
  /**
   * For work that an edit must not cost, and which then loses only the old words. `edits`: any that takes no file or
   * link away. `rewording`: one that leaves the files, links and code just as they were.
   */
  outlasts?: "edits" | "rewording";
}

/** Text made from the entries `first` to `last`. It is erased when one of those is erased or edited. */
export interface Derived {
  sources?: Sources;
}

/** The origin of a room that opened with nobody asking. The stored word is older than that meaning. */
export const UNASKED = "schedule";

/** Starts a room. A thread can hold one after another, and each starts afresh. */
export interface Opened {
  type: "opened";
  place: Place;
  by: Person;
  /** `mention`: a persona was called at the top of a channel. `guest`: called into people's own thread. */
  origin: "command" | "mention" | "guest" | typeof UNASKED;
  setup: Setup;
  link?: string;
}

/** A change of cast, mode or manner. One that names a format starts that format afresh. */
export interface Changed {
  type: "changed";
  setup: Partial<Setup>;
}

export interface Heard {
  type: "heard";
  author: Person;
  text: string;
  to: Audience;
  attachments?: Attachment[];
  /** One line for each file that came with it and could not be read. */
  unread?: string[];
  /** The addresses in it that are to be read, each of which gets a `Fetched`. */
  links?: string[];
  /** The line of this room that it is a reply to. */
  answers?: number;
  /** Absent where the words came in a command and not in a message. */
  messageId?: string;
  link?: string;
  /** Lets a signal name the line that was logged with it. */
  commandId?: string;
  /** Read from the thread's history, so said before the room opened. */
  earlier?: boolean;
  /** The host has yet to read it, so `to` is only what the exact grammar says. */
  toRead?: {
    /** No voice is called before the reading is in. */
    first?: boolean;
    toHost?: boolean;
    mentioned?: Person[];
  };
}

/** The host has read a line, and has carried out its commands. */
export interface Read {
  type: "read";
  /** The entry that called for the reading. */
  of: number;
  to: Audience;
  /** It amounted to a command that steers. */
  acted?: boolean;
  /** The voices that were called for it meanwhile are not wanted. */
  callsOff?: boolean;
}

/** What was behind one link of the message `of`. A room shows these files as that message's own. */
export interface Fetched {
  type: "fetched";
  of: number;
  link: string;
  attachments?: Attachment[];
  unread?: string[];
  /** What is unread may be code, so it counts as a file that could not be read. */
  isCode?: boolean;
  /** The message is left with nothing to answer. */
  leavesNothing?: boolean;
}

/** A persona's turn. */
export interface Said {
  type: "said";
  speaker: Face;
  text: string;
  /** The model that wrote it. */
  model?: string;
  /** Code wrote it, so a record does not quote it as the persona's view. */
  scripted?: boolean;
  buttons?: Button[];
  documents?: Document[];
  /** Set by the fold, once a notice `refutes` it. */
  isRefuted?: boolean;
}

/** What a post is, if it is kept up to date. `echoes`: it shows the topic, which is logged as a message with its id. */
export type Live =
  | { kind: "opener"; echoes?: boolean }
  | { kind: "failure"; failure: number }
  /** The format's `footerOf` knows it by this name. */
  | { kind: "format"; name: string };

/** The host's words. */
export interface Notice extends Derived {
  type: "notice";
  text: string;
  buttons?: Button[];
  documents?: Document[];
  /** Its documents go in the same post as its last words. It has no buttons. */
  inOnePost?: boolean;
  live?: Live;
  /** It was posted before the room was logged, as this message. */
  postedAs?: string;
  /** Personas hear this one, as they should a review's summary. */
  inTalk?: boolean;
  /** The turns that it shows to be wrong, which no record or memory is then made from. */
  refutes?: number[];
  /** Addresses outside the platform that code made, which may stand behind other words. */
  links?: string[];
  /** The one person whom the post may notify. */
  notify?: Person;
  /** The message whose command it repeats: it is revised or erased with that. */
  messageId?: string;
}

declare const DECLARED: unique symbol;

/** The value of a result or a signal. Only its declaration (declared.ts) can make one or read it. */
export interface StoredValue {
  readonly [DECLARED]: true;
}

/** A logged result or signal as a room shows it. */
export type WithoutValue<T extends Result | Signal> = Omit<Logged<T>, "value">;

/** A person steering the room: `more`, `stop`, `end`, or a format's own, such as a vote. */
export interface Signal extends Derived {
  type: "signal";
  name: string;
  value?: StoredValue;
  /** Absent where the author must not be known, or no person caused it. */
  by?: Person;
  /** The `text` in its value is a model's, and so loses erased words. What a person typed does not. */
  fromModel?: boolean;
  /** Its value is a person's words, which are struck wherever they were repeated once it is erased. */
  verbatim?: boolean;
  /** The message whose words it holds: it is revised or erased with that. */
  messageId?: string;
}

/** A step has ended, and never runs again. A step that failed has no value. */
export interface Result extends Derived {
  type: "result";
  key: string;
  value?: StoredValue;
  /** Why it failed, in one line. It names no command, since a terminal shows it too: chat gets a Try again button. */
  failure?: string;
  /** Who the room is told has failed. */
  who?: string;
  /** For a step that called a model: the newest entry when it began. */
  began?: number;
  /** The model of each persona who answered in it and said nothing aloud, by name. */
  models?: Record<string, string>;
  /** It failed at a spending cap, where the room could not wait. */
  capped?: boolean;
  /** Kept when another format starts. */
  lasting?: boolean;
  /** Its value is people's own words or code, or the core's own state, so erasing a message strikes nothing in it. */
  verbatim?: boolean;
  /** One of its sources has been edited since, by more than a typo. */
  reworded?: boolean;
  /** The keys of earlier results that no step will look for again, so that a long room need not hold them. */
  retires?: string[];
}

/** Stands in prompts for the talk that its sources span. */
export interface Summary extends Required<Derived> {
  type: "summary";
  text: string;
}

/** Memory entries for the prompt, by id, so that a forgotten one is gone from here too. */
export interface Recalled {
  type: "recalled";
  ids: number[];
}

/** An attachment that prompts leave out from now on. */
export interface LeftOut {
  type: "left-out";
  of: number;
  name: string;
}

/** One part of a post is about to be sent, or has been; `skipped` if the platform refused it for good. */
export interface Delivery {
  type: "delivery";
  of: number;
  part: number;
  state: "sending" | "sent" | "skipped";
  /** This was the post's last part. */
  last?: boolean;
  /** This part has the post's buttons. */
  hasButtons?: boolean;
  messageId?: string;
  link?: string;
}

/** The live post `of` now shows what has this digest. Without one it is about to be changed. */
interface Updated {
  type: "updated";
  of: number;
  digest?: string;
  /** It is not updated again. */
  last?: boolean;
}

/** The entries `of` were edited or erased in place, so whoever holds a copy must read them again. */
export interface Revised {
  type: "revised";
  /** What was made from a message has changed, and the message itself is about to. */
  halfway?: true;
  of: number[];
}

/** A message that was a command, kept by id alone so that it is never run twice. */
export interface Handled {
  type: "handled";
  messageId: string;
  /** A digest of its words if they were refused, so that an edit can mend it. */
  refused?: string;
}

export type NewEntry =
  | Handled
  | Opened
  | Changed
  | Heard
  | Read
  /** The line `of` was edited, and is to be read again. */
  | { type: "read-again"; of: number }
  | Fetched
  | Said
  | Notice
  | Signal
  | Result
  | Summary
  | Recalled
  | LeftOut
  | Delivery
  | Updated
  | Revised
  /** The room kept killing the process, so all that it was doing is dropped. */
  | { type: "set-aside" }
  | { type: "ended" }
  | { type: "reopened" }
  | { type: "erased" };

export type Logged<T extends NewEntry> = T & { seq: number; at: number };
export type Entry = Logged<NewEntry>;

export const notice = (text: string, more?: Omit<Notice, "type" | "text">): Notice => ({
  type: "notice",
  text,
  ...more,
});

export const withoutFiles = <T extends Heard | Fetched>(heard: T, why: string): T => ({
  ...heard,
  attachments: undefined,
  unread: [...(heard.unread ?? []), why],
});
