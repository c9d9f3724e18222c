import { isSoleThread, type Place } from "../../base/place.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { type NewEntry, notice, reachesPersonas } from "../log/entry.ts";
import { isHeard, type Room } from "../log/room.ts";
import { type Address, addressOf, isAside } from "../room/addressing.ts";
import { fileReader, type ReaderParts } from "../room/file-reader.ts";
import { hear, hearInRoom, reopen } from "../room/intake.ts";
import { formatOf } from "../room/plan.ts";
import type { Message } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import { isGreeting } from "../room/small-talk.ts";
import { parseCommand } from "./run-command.ts";
import { runOnce } from "./run-once.ts";
import type { Needs, Services, VerbRequest } from "./verb.ts";

/** Decides what a message is: nothing of ours, a command, or a line in a room. */
export async function takeMessage(
  request: VerbRequest & { message: Message },
  services: Services,
): Promise<Words | undefined> {
  const { message } = request;
  const { place, author } = message;
  if (request.room && (request.room.messages.has(message.id) || !place.thread)) return undefined;
  if (isAside(message.text)) return undefined;

  // A guest answers once and stays out, so its room does not make the thread ours.
  const room = request.room?.opened.origin === "guest" ? undefined : request.room;
  const listening = room && room.status !== "ended" ? room : undefined;
  const address = addressOf({ ...message, hasFiles: message.uploads.length > 0 }, request.catalog, room);
  const mayAsk = !author.bot && services.access.allowsPerson(place, author);
  if (request.channel.off && !(address.host && /^on\W*$/i.test(address.text))) return undefined;

  const isCall = address.personas.length > 0;
  const startsSomething = !listening && isForAnIdleHost(place, room, isCall);
  const isForHost = (address.host || startsSomething) && address.to !== "nobody";
  if (!author.bot && (isForHost || address.host || (listening && mayAsk))) {
    const text = isForHost && !listening && isGreeting(address.text) ? "help" : address.text;
    const bare = !isForHost && !address.host && place.privacy !== "direct";
    const command = parseCommand(text, services.verbs, { ...request, bare });
    if (isForHost || command.found) return runOnce(command, request, services);
  }
  if (room && (listening || (isCall && mayAsk)))
    await logLine(room, message, mayAsk ? address : undefined, request, services);
  return undefined;
}

/** With no room listening, a call or anything said in a direct message is the host's to deal with. */
function isForAnIdleHost(place: Place, ended: Room | undefined, isCall: boolean): boolean {
  // Where a room has ended, a call reopens it instead.
  return ended ? !isCall && isSoleThread(place) : isCall || place.privacy === "direct";
}

/** Without an address the line is context: another bot's post, or that of someone who may not use us. */
async function logLine(
  room: Room,
  message: Message,
  address: Address | undefined,
  request: VerbRequest,
  services: Needs<"rooms" | "access" | "formats" | "platformAt"> & ReaderParts,
): Promise<void> {
  const { rooms, access } = services;
  const words = { ...message, message, space: request.space };
  const isNote = formatOf(services, room).takesNotes && !Array.isArray(address?.to);
  const asks =
    address !== undefined &&
    !isNote &&
    reachesPersonas(address.to) &&
    !(address.to === "room" && room.setup.quiet);
  const rate = asks ? await access.countRequest(room.place, message.author) : "allowed";

  const entries: NewEntry[] =
    address && rate === "allowed"
      ? await hearInRoom(room, words, address, fileReader(services, room, room))
      : await hear(words, "nobody", fileReader(services, room, room, false));
  if (rate === "reached") entries.push(notice(access.slowDown(message.author)));
  if (room.status === "ended") entries.unshift(...(await reopen(services, room, message.id, request.space)));
  if (!(await rooms.append(room.key, entries, { id: request.id, wake: true }))) return;

  const now = await rooms.read(room.key);
  const line = now?.talk.findLast(isHeard);
  if (now && line && wantsAnswer(now, line)) void request.platform.acknowledge(room.place, message.id);
}
