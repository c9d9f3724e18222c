import { isSoleThread, type Place } from "../../base/place.ts";
import type { Persona } from "../../cast/cast.ts";
import { isThanks } from "../../models/offline.ts";
import type { Room } from "../log/room.ts";
import { type Address, addressOf, isAside, topicBoxOf } from "../room/addressing.ts";
import type { Message } from "../room/platform.ts";
import { type ParsedCommand, parseCommand } from "./grammar.ts";
import { partyCommand } from "./opener.ts";
import { canRead, isExactCall, needsReading } from "./reading/exact.ts";
import { ourRoom } from "./reading/scene.ts";
import type { Needs, VerbRequest } from "./verb.ts";

export type MessageRequest = VerbRequest & { message: Message };

export type Route =
  | { type: "command"; command: ParsedCommand }
  /** Without an address the line is context: another bot's post, or that of someone who may not use us. */
  | { type: "line"; room: Room; address?: Address; isRead: boolean }
  /** A plain reply in an ended room, which is ours only if the reading finds that it asks something. */
  | { type: "afterword"; command: ParsedCommand; called: Persona[] };

/** What a message is by the exact grammar. Nothing if it is none of ours. */
export function routeOf(
  request: MessageRequest,
  services: Needs<"access" | "verbs" | "models" | "formats">,
): Route | undefined {
  const { message } = request;
  const { place, author } = message;
  if (isAside(message.text)) return undefined;

  const room = ourRoom(request);
  const listening = room && room.status !== "ended" ? room : undefined;
  const address = addressIn(request, room, services);
  const { text } = address;
  const mayAsk = !author.bot && services.access.allowsPerson(place, author);
  if (request.channel.off && !(address.host && /^on\W*$/i.test(text))) return undefined;

  const box = topicBoxOf(message, address);
  if (box?.party) return { type: "command", command: { text: `${partyCommand(box.party)} ${text}` } };

  const isCall = address.personas.length > 0;
  const isWork =
    room && address.to !== "person" && services.formats[room.setup.format]?.isWork?.({ ...message, text });
  const isReadable =
    mayAsk &&
    !isWork &&
    !room?.setAside &&
    address.to !== "nobody" &&
    !isExactCall(address) &&
    canRead(text, request, services);
  const startsSomething = !listening && (box !== undefined || isForAnIdleHost(place, room, isCall));
  const isForHost = (address.host || startsSomething) && address.to !== "nobody";
  if (!author.bot && (isForHost || address.host || (listening && mayAsk))) {
    const bare = !isForHost && !address.host && place.privacy !== "direct";
    const command = parseCommand(text, services.verbs, { ...request, bare });
    const isTalk =
      listening && isReadable && !command.found && (!isForHost || needsReading(command, request, services));
    if (!isTalk && (isForHost || command.found)) return { type: "command", command };
  }
  if (!room) return undefined;
  if (listening || ((isCall || isWork) && mayAsk && !isReadable))
    return { type: "line", room, address: mayAsk ? address : undefined, isRead: isReadable };
  return isReadable && address.to !== "person"
    ? { type: "afterword", command: { text }, called: address.personas }
    : undefined;
}

function addressIn(
  { message, catalog }: MessageRequest,
  room: Room | undefined,
  { models }: Needs<"models">,
): Address {
  const hasFiles = message.uploads.length > 0;
  const address = addressOf({ ...message, hasFiles }, catalog, room);
  return models.offline && !hasFiles && isThanks(address.text)
    ? { ...address, personas: [], to: "nobody" }
    : address;
}

/** With no room listening, a call or anything said in a direct message is the host's to deal with. */
function isForAnIdleHost(place: Place, ended: Room | undefined, isCall: boolean): boolean {
  // Where a room has ended, a call reopens it instead.
  return ended ? !isCall && isSoleThread(place) : isCall || place.privacy === "direct";
}
