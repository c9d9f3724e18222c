import type { Person } from "../../base/place.ts";
import { labelOf, type Persona } from "../../cast/cast.ts";
import { readUploads } from "../../material/attachments.ts";
import { FileSpace } from "../../material/file-space.ts";
import { linksToRead } from "../../material/links/addresses.ts";
import type { Upload } from "../../material/upload.ts";
import { type Audience, type Heard, type NewEntry, notice, reachesPersonas } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { type Address, isAside } from "./addressing.ts";
import { type FileReader, fileReader, type ReaderParts } from "./file-reader.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";
import type { Message, Platform } from "./platform.ts";
import { markOpen } from "./thread-keys.ts";

export interface Utterance {
  author: Person;
  text: string;
  uploads: Upload[];
  message?: Pick<Message, "id" | "link" | "replyTo" | "answered">;
  space?: FileSpace;
}

/** The id under which an event is logged, so that the store refuses it a second time. */
export const eventId = (id: string): string => `event:${id}`;

/** A person's words as log entries: the line itself, then a notice of any file that cannot be read. */
export async function hear(
  words: Utterance,
  to: Audience,
  read: FileReader,
): Promise<[Heard, ...NewEntry[]]> {
  const { author, text, message } = words;
  const isForPersonas = reachesPersonas(to) && !author.bot;
  const known = message?.replyTo === undefined ? undefined : read.room?.messages.get(message.replyTo);
  const answers = known && read.room?.talk.findLast(({ seq }) => seq === known.seq)?.seq;
  // The host's own notices are not worth a copy.
  const answered = (isForPersonas && !answers && known?.type !== "notice" && message?.answered) || [];
  const uploads = [
    ...words.uploads,
    ...answered.map((upload) => ({ ...upload, pointedAt: { ...upload.pointedAt, isAnswered: true } })),
  ];
  const { attachments, problems } = await readUploads(uploads, (upload) => read(upload, words), {
    space: words.space,
    isPlain: read.isPlain,
  });
  const heard: Heard = {
    type: "heard",
    author: { id: author.id, name: author.name, bot: author.bot },
    text,
    // With nothing left to read, there is nothing to answer.
    to: text || attachments.length > 0 ? to : "nobody",
    attachments: attachments.length > 0 ? attachments : undefined,
    unread: problems.length > 0 ? problems : undefined,
    // The host's reading may yet find that it is for the personas.
    links: to !== "nobody" && !author.bot ? linksToRead(text, attachments) : undefined,
    answers,
    messageId: message?.id,
    link: message?.link,
  };
  return problems.length > 0 && !author.bot ? [heard, notice(problems.join("\n"))] : [heard];
}

/** Seats those of these personas who are not in the room yet. */
export function summoning({ setup: { cast } }: Room, called: Persona[]): NewEntry[] {
  const summoned = called.filter(({ code }) => !cast.some((member) => member.code === code));
  return summoned.length > 0 ? [{ type: "changed", setup: { cast: [...cast, ...summoned] } }] : [];
}

/** The entries for a message in a room: anyone whom it summons, the line, and whatever the host must add. */
export async function hearInRoom(
  room: Room,
  words: Utterance,
  address: Address,
  read: FileReader,
): Promise<NewEntry[]> {
  const { cast } = room.setup;
  const entries: NewEntry[] = [
    ...summoning(room, address.personas),
    ...(await hear({ ...words, text: address.text }, address.to, read)),
  ];
  if (address.unknown) {
    const key = cast.length > 0 ? "unknownPersona" : "unknownPersona.noCast";
    entries.push(notice(t(key, { name: address.unknown, personas: cast.map(labelOf) })));
  }
  return entries;
}

/** How many of a thread's earlier files are read, newest first. */
const EARLIER_FILES = 10;

/** What was said in a thread while no room was listening. */
export async function hearEarlier(
  platform: Platform,
  place: Room["place"],
  options: { except?: string; room?: Room; read: FileReader; space?: FileSpace },
): Promise<NewEntry[]> {
  const { except, room, read, space = new FileSpace(room) } = options;
  const history = await platform.history(place, { afterId: room?.lastMessageId, withPersonas: !room });
  const unheard = history.filter(
    ({ id, text }) => id !== except && !room?.messages.has(id) && !isAside(text),
  );
  const files = unheard.flatMap(({ uploads }) => uploads).filter(({ pointedAt }) => !pointedAt?.isWords);
  const tooOld = new Set(files.slice(0, -EARLIER_FILES));
  const entries: NewEntry[] = [];
  // If there is not space for all of the files, the newest get it.
  for (const message of unheard.toReversed()) {
    const uploads = message.uploads.filter((upload) => !tooOld.has(upload));
    const unread = message.uploads
      .filter((upload) => tooOld.has(upload))
      .map(({ name }) => `[${name}: not read]`);
    const [heard, ...notices] = await hear(
      { ...message, text: [message.text, ...unread].join("\n"), uploads, message, space },
      "nobody",
      read,
    );
    entries.unshift({ ...heard, earlier: true }, ...notices);
  }
  return entries;
}

/** A reopening is taken to mean that someone is there, which in a terminal nobody is. */
export const reopened = ({ unattended }: Platform): NewEntry[] => [
  { type: "reopened" },
  ...(unattended ? [{ type: "changed", setup: { unattended } } as const] : []),
];

/** The entries that open an ended room again, with what was said in its thread meanwhile. */
export async function reopen(
  parts: Uses<"platformAt"> & ReaderParts,
  room: Room,
  except?: string,
  space?: FileSpace,
): Promise<NewEntry[]> {
  await markOpen(parts.store, room.place, Date.now());
  const platform = parts.platformAt(room.place);
  return [
    ...reopened(platform),
    ...(await hearEarlier(platform, room.place, {
      except,
      room,
      space,
      read: fileReader(parts, room, room),
    })),
  ];
}
