import type { z } from "zod";
import type { Place } from "../../base/place.ts";
import type { Upload } from "../../material/upload.ts";
import type { Call } from "../../models/call.ts";
import type { FormatReport } from "../../record/format-report.ts";
import type { Attachment, Button, NewEntry, Setup } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import type { IsPrompt } from "../steps/payers.ts";
import type { Step } from "../steps/step.ts";

/** The core's own format: that of a party which names none, and of a stored room whose format is gone. */
export const CHAT = "chat";

/** What follows a flag: nothing (the value is then `true`), a number, a whole number in a range, any word, or one of these. */
export type Flag = "switch" | "number" | { from: number; to: number } | "text" | readonly string[];

/** Where a file was sent. Without `messageId` it came with a command, so it is in no thread's history. */
export interface UploadOrigin {
  place: Place;
  messageId?: string;
}

/** What a format can use while it reads a file, which is before anything of the message is logged. */
export interface UploadContext extends UploadOrigin {
  /** The room's, in which another format may have taken over. */
  setup: Setup;
  /** A model call that holds nothing of the talk. */
  answer: <T>(schema: z.ZodType<T>, call: Call) => Promise<T>;
}

/** What goes under a post's own words. */
export interface Footer {
  /** The format's. The last ones are left out if the post would be too long. */
  lines?: string[];
  text?: string;
  buttons?: Button[];
  /** It will not change again. */
  last?: boolean;
}

/** How a room proceeds. Every method that is given the room is a pure function of it. */
export interface Format {
  /** The flags that it takes, by name without dashes. Their checked values are in `setup.options`. */
  flags?: Record<string, Flag>;
  /** It is named among the formats that a party file may ask for. */
  suitsAnyParty?: boolean;
  /** The cast answers what people write, so it needs a topic, and can visit a room of another format. */
  isConversation?: boolean;
  /** `next` moves it on, and help says so. */
  hasPhases?: boolean;
  /** A call to one persona that has an agent's menu, steps or greeting opens a room in this format. */
  takesAgentCalls?: boolean;
  /** In a conversation of another format, it is given the steps that are due, and may do more in them. */
  joinsConversation?: (room: Room, steps: Step[]) => Step[];
  /** It cannot run on the offline voice, and says so before a room opens. */
  needsModel?: boolean;
  /** Its rooms end without a record, however they end. */
  leavesNoRecord?: boolean;
  /** Whether what people now write without calling a persona is a note, which meets no rate limit. */
  takesNotes?: (room: Room) => boolean;
  /** People bring what it is about once it is open, so a schedule neither finds it a topic nor says what it knows. */
  findsOwnTopic?: boolean;
  /** It goes through open action items, so one that is closed in its thread is announced there. */
  reviewsActions?: boolean;
  /** It works on what people bring, so its first message gets no answer if none of its links could be read. */
  needsMaterial?: boolean;
  /** It reads this link of a message itself. */
  fetchesLink?: (link: string) => boolean;
  /** Whether a message is plainly work for it. Such a one needs no reading, and opens its ended room again. */
  isWork?: (message: { text: string; uploads: Upload[] }) => boolean;
  /** Reads files in its own way, for as long as a room that has had this format lasts. */
  readUpload?: (upload: Upload, context: UploadContext) => Promise<Attachment>;
  /** Asked in any room before a file is read whole. It throws a `Problem` to refuse. */
  guardUpload?: (origin: UploadOrigin) => Promise<void>;
  /** In an open room that has ever had this format, these steps run before any other, even after `stop`. */
  beforeNext?: (room: Room) => Step[];
  /** In a room that has ever had this format, these steps run before the record is made. */
  beforeWrapUp?: (room: Room) => Step[];
  /**
   * The steps that the room calls for now. They run side by side, and those that are done or under
   * way are passed over. When none is left, an unattended room ends.
   */
  next(room: Room): Step[];
  /**
   * Of the lines up to the entry `after`, its steps and footers read only what prompts show, and those that are `cited`.
   * A room that has had no other format then keeps no more than that in memory.
   */
  readsBack?(room: Room): { after: number; cited: number[] };
  /** Which messages and signals make their author pay for the steps that follow. By default, all that reach the personas. */
  isPrompt?: IsPrompt;
  /**
   * Try again runs a failed step again, for as long as `next` would call for it. A format that has built on the
   * failure, as a debate does, names the commands that make up for it instead: none while it cannot take them.
   */
  retryCommands?(room: Room): string[] | undefined;
  /** Another cast is called into the room to talk. Entries logged in place of its take-over let the format carry on. */
  receiveGuests?(room: Room, guests: Setup, isSwitch: boolean): NewEntry[] | undefined;
  /** Why no other format may take the room over now, if people's work would be lost. */
  refusesTakeOver?(room: Room): string | undefined;
  /**
   * How the room stands, in a few lines of English, such as who has voted or which options are open. The host reads
   * people's words and answers their questions by them.
   */
  describe?(room: Room): string[];
  /** For help in its open room: what people can do in this phase, and the verbs that are of no use in it. */
  helpNow?(room: Room): { text?: string; without?: string[] };
  /** Lines of Markdown that the opener shows below its own, kept up to date without a notification. */
  openerLines?(room: Room): string[];
  /** The same for a notice of its own that is `live` under this name. With nothing, that loses its buttons for good. */
  footerOf?(room: Room, name: string): Footer | undefined;
  /** What the format adds to the record and the keepsake. */
  formatReport?(room: Room): FormatReport | undefined;
  /**
   * How it came out, for the exit status of `ask`; nothing if all is well. An unattended room that is
   * `waiting` for a moderator stays open.
   */
  runStatus?(room: Room): "failed" | "finding" | "waiting" | undefined;
}

/** The steps whose result is not in the log yet. */
export const undone = (room: Room, steps: Step[]): Step[] =>
  steps.filter(({ key }) => !room.results.has(key));
