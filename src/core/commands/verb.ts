import { type Person, type Place, whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Catalog, Party, Persona } from "../../cast/cast.ts";
import type { Library, View } from "../../cast/library.ts";
import type { FileSpace } from "../../material/file-space.ts";
import type { Upload } from "../../material/upload.ts";
import type { EditedCommand, Reworded } from "../erasure/request.ts";
import type { Heard, NewEntry, Opened } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import type { Access } from "../room/access.ts";
import type { ChannelSettings } from "../room/channel-settings.ts";
import type { Parts } from "../room/parts.ts";
import type { Message, Platform } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import type { Draft } from "./commitments/draft.ts";
import { t } from "./lines.ts";

/** The party that the feature of this name offers, if it does. */
export type OfferedParty = (catalog: Catalog, name: string) => Party | undefined;

export interface Services extends Parts {
  offeredParty: OfferedParty;
  library: Library;
  access: Access;
  verbs: AnyVerb[];
  /** The layers that this person may use in this place. */
  viewOf: (place: Place, person?: Person) => View;
}

/** The few services that a function uses. */
export type Needs<Name extends keyof Services> = Pick<Services, Name>;

/** A command with all that is known of where it was given. */
export interface VerbRequest {
  /** The same if the event is delivered again. */
  id: string;
  place: Place;
  platform: Platform;
  author: Person;
  uploads: Upload[];
  /** The message that held the command, unless it came by slash command, button or form. */
  message?: Message;
  /**
   * The host read the command out of plain words, and nobody typed it. The words are those of `message`, which
   * stays in the room's talk, or else of a slash command. Several commands from one message each have their own `id`.
   */
  fromReading?: boolean;
  /** With `fromReading`, the words that were read. A room that opens on a topic hears these, and not a model's. */
  ownWords?: string;
  /** The people whom its words mention. */
  mentioned?: Person[];
  catalog: Catalog;
  channel: ChannelSettings;
  /** The room in this thread, which may have ended. */
  room?: Room;
  space?: FileSpace;
}

/** What decides whether words are a command. */
export interface VerbContext extends Pick<VerbRequest, "catalog" | "room" | "uploads"> {
  /** They came without `@Party`. */
  bare: boolean;
  /** They are known to be meant as a command, by a colon or by the host's reading. */
  marked?: boolean;
}

export interface VerbResponse {
  /** For the one who asked; no log keeps it. It is private unless the command was a message. */
  reply?: Words;
  /** Appended to the thread's room, all or none. A notice among them is public. */
  entries?: NewEntry[];
  /** Opens a room, or starts afresh in the one that is open here. */
  open?: Opening;
}

export interface FollowedEdit {
  command?: EditedCommand;
  /** Appended to the room once the old words are gone. */
  entries?: NewEntry[];
}

export interface Opening {
  /** Read for a party, a cast, flags and the topic. */
  words: string;
  format?: string;
  /** Who comes if the words name nobody; without these, the room's cast or the channel's default party. */
  party?: Party;
  cast?: Persona[];
  /** The words are only the topic, and are not read for names or flags. */
  literal?: boolean;
  /** The words call `cast` by name: they are heard as typed, and no party is opened. */
  call?: boolean;
  /** An ended room in this thread is reopened with its talk, and not replaced. */
  keepsTalk?: boolean;
  /** Added to `setup.options`. */
  options?: Record<string, string>;
  /** Becomes `setup.given`. */
  given?: object;
  /** Overrides the party's memory flag. */
  memory?: boolean;
  origin?: Opened["origin"];
  /** The host's words in place of the introduction of a cast, for a format that has yet to choose one. */
  opener?: string;
  /** With `opener`, what the thread is called if there is no topic, in place of the party's name. */
  title?: string;
  /** A line to put under the opener. */
  note?: string;
}

/** A heading in help, with one command to try. */
export interface HelpGroup {
  title: () => string;
  example: string;
}

/** `Used` names the services that it is given: `Verb<"memory" | "store">`. */
export interface Verb<Used extends keyof Services = never> {
  /** The first is the one that help shows. A name may be several words. */
  names: string[];
  /** For help: what follows the name, and what it does. Without `about` it is for buttons, and unlisted. */
  takes?: () => string;
  about?: () => string;
  /** Its feature's, or one of the core's. */
  group?: HelpGroup;
  /** Whether the rest makes this a command and not a topic that starts with the same word. Default: no rest. */
  fits?: (rest: string, context: VerbContext) => boolean;
  /** In an open room it also counts without `@Party`. */
  bare?: boolean;
  /**
   * What the host does when it reads this command out of plain words. `runs`: at once, for a verb that steers, lists
   * or opens. `notes`: at once, and the message stays talk. `shows`: at once if nothing follows its name. Otherwise
   * the person gets a button to press.
   */
  whenRead?: "runs" | "notes" | "shows";
  /** The words that open a room to the same end, for when the host reads it where there is none. */
  withoutRoom?: (rest: string, request: VerbRequest) => string | undefined;
  /** Whether the host's reading is told of it in this room, or with none. By default a verb with `about` is. */
  isOffered?: (room: Room | undefined) => boolean;
  /** What can follow its name, for the reading. */
  choices?: (request: VerbRequest) => string[];
  /** It opens a room that costs money, so in chat the host reads any free text that follows it. */
  opens?: boolean;
  /** Its words can also be a question for the personas. It runs unless the host's reading gives them as a topic. */
  mayBeTopic?: boolean;
  /** For a verb that `opens`: this is the command whatever the words say. */
  isExact?: (rest: string, request: VerbRequest) => boolean;
  /** These words could be taken two ways, so the host reads them, and its command takes their place. */
  isDoubtful?: (rest: string) => boolean;
  /** Its words are a commitment of this type. Those of one message are noted together, and follow its edits. */
  commits?: "decision" | "action";
  /** For a verb that words a commitment itself: the one that it would note, which then follows its message's edits. */
  draft?: (rest: string, request: VerbRequest, services: Needs<Used>) => Promise<Draft>;
  /**
   * For a verb whose signal carries its `messageId`: what becomes of that, now that the message has been edited to
   * these words. If it throws a `Problem`, the signal goes and the host says why.
   */
  follow?: (rest: string, request: VerbRequest) => FollowedEdit | undefined;
  /** It makes the personas talk, so it reopens an ended room. */
  speaks?: boolean;
  /** For a command that stores its words: what it would store now that its message has been edited. */
  reword?: (rest: string, request: VerbRequest, services: Needs<Used>) => Promise<Reworded> | Reworded;
  /** It can be given an abridged room, and so does not wait for a long one to be read again. */
  readsNoOldTalk?: boolean;
  /** It runs over the rate limit too, and as a button or a form it is not counted. */
  unlimited?: boolean;
  /** Throws a `Problem` to refuse. */
  run: (rest: string, request: VerbRequest, services: Needs<Used>) => Promise<VerbResponse> | VerbResponse;
}

export type AnyVerb = Verb<keyof Services>;

export const reply = (text: string, more?: Omit<Words, "text">): VerbResponse => ({
  reply: { text, ...more },
});

/** For `isOffered`. */
export const inRoom = (room: Room | undefined): boolean => room !== undefined;
export const inFormat =
  (format: string) =>
  (room: Room | undefined): boolean =>
    room?.setup.format === format;

/** The room in this thread, open or ended. */
export function roomOf({ room }: VerbRequest): Room {
  if (!room) throw new Problem(t("room.none"));
  return room;
}

export function openRoomOf(request: VerbRequest): Room {
  const room = roomOf(request);
  if (room.status !== "open") throw new Problem(t("room.ended"));
  return room;
}

export async function requireModerator(
  request: VerbRequest,
  { access }: Needs<"access">,
  action: string,
): Promise<void> {
  if (await access.isModerator(request.platform, request.place, request.author)) return;
  throw new Problem(t("moderator.only", { action }));
}

/** Words that came with a command, as a line of the room's talk. */
export const heardFrom = ({ author, message }: VerbRequest, text: string, to: Heard["to"]): Heard => ({
  type: "heard",
  author: whoIs(author),
  text,
  to,
  messageId: message?.id,
  link: message?.link,
});

export const memoryIsOff = (): Problem => new Problem(t("memory.isOff"));
