import { isSoleThread } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { distinct, MODES, type Persona } from "../../cast/cast.ts";
import { CHAT } from "../format/format.ts";
import { type NewEntry, notice } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { type Address, addressOf } from "../room/addressing.ts";
import { fileReader, type ReaderParts } from "../room/file-reader.ts";
import { hearInRoom } from "../room/intake.ts";
import { echo } from "./echo.ts";
import type { Invitation } from "./invitation.ts";
import { invitationOf } from "./open.ts";
import { modeChange } from "./room-setup.ts";
import type { Opening, Needs, VerbRequest, VerbResponse } from "./verb.ts";

/** Words with no verb open a room, call a persona, or are simply said to the room that is here. */
export async function respondToWords(
  text: string,
  request: VerbRequest,
  services: Needs<"models" | "formats"> & ReaderParts,
): Promise<VerbResponse> {
  const { room, catalog, message } = request;
  const invitation = readLeniently(text, request, services);
  const address = addressOf({ text, mentions: message?.mentions ?? [] }, catalog, room);
  const namesCast = !invitation.solo && (invitation.party !== undefined || invitation.personas.length > 0);
  const called =
    namesCast && !room ? [] : [...(invitation.solo ? invitation.personas : []), ...address.personas];

  const here = roomThatHears(request, called);
  if (!here || (namesCast && replacesCast(text, invitation))) {
    return {
      open: called.length > 0 && !namesCast ? callOf(text, called, request, services) : { words: text },
    };
  }

  const added = text.startsWith("+") ? invitation.personas : [];
  const unnamed = address.to === "everyone" ? "everyone" : "group";
  const talk = called.length + added.length > 0 ? [...called, ...added] : unnamed;
  const mode = MODES.find((known) => known === invitation.flags.mode);
  const change = mode ? modeChange(here.setup, mode, services) : [];
  return { entries: [...change, ...(await sayIn(here, text, talk, request, services))] };
}

/** Who is to answer: these personas, all of the cast, or whoever the format picks. */
export type Talk = Persona[] | "everyone" | "group";

/** Words that the host has read as talk, whatever they begin with. */
export async function respondToTalk(
  text: string,
  talk: Talk,
  request: VerbRequest,
  services: Needs<"models" | "formats"> & ReaderParts,
): Promise<VerbResponse> {
  const called = Array.isArray(talk) ? talk : [];
  const here = roomThatHears(request, called);
  if (here) return { entries: await sayIn(here, text, talk, request, services) };
  return {
    open: { ...(called.length > 0 && callOf(text, called, request, services)), words: text, literal: true },
  };
}

async function sayIn(
  room: Room,
  text: string,
  talk: Talk,
  request: VerbRequest,
  services: ReaderParts,
): Promise<NewEntry[]> {
  const personas = distinct(
    (Array.isArray(talk) ? talk : []).map(
      (persona) => room.setup.cast.find(({ name }) => name === persona.name) ?? persona,
    ),
  );
  const to = Array.isArray(talk) ? personas.map(({ code }) => code) : talk;
  const asked: Address = { host: true, text, personas, to };
  if (!request.message) void request.platform.addToThread?.(room.place, request.author);
  return [
    // A slash command is seen by nobody else, and the thread would show an answer with no question.
    ...(request.message ? [] : [notice(echo(request.author, text))]),
    ...(await hearInRoom(room, { ...request, text }, asked, fileReader(services, room, room))),
  ];
}

/** In an open room, words that only look like a wrong name or flag are talk, and must not be lost. */
function readLeniently(text: string, request: VerbRequest, services: Needs<"formats">): Invitation {
  try {
    return invitationOf({ words: text }, request, services);
  } catch (error) {
    if (!(error instanceof Problem) || request.room?.status !== "open" || /^(?:--|\+|\S+-\S+-\S)/.test(text))
      throw error;
    return { personas: [], flags: {}, topic: text };
  }
}

function roomThatHears({ room, place }: VerbRequest, called: Persona[]): Room | undefined {
  // A guest's room takes a second call while it lasts, and nothing else.
  if (room?.opened.origin === "guest") return room.status !== "ended" && called.length > 0 ? room : undefined;
  // A direct message that cannot have threads starts a new room each time one has ended.
  return room?.status === "ended" && isSoleThread(place) && called.length === 0 ? undefined : room;
}

/** "With Vex in mind, …" and "security: a worry?" are talk. A cast is replaced only by words that can mean nothing else. */
function replacesCast(text: string, { party, personas, flags, topic }: Invitation): boolean {
  const head = topic ? text.slice(0, Math.max(0, text.indexOf(topic))) : text;
  if (text.startsWith("+")) return false;
  if (!topic || (flags.party ?? flags.group) || head.includes("--")) return true;
  return party ? /[-_+]/.test(head) : personas.length > 1 || /[:："“]/.test(head);
}

/** At the top of a channel a call opens a thread with that persona. In people's own thread it is a visit. */
function callOf(
  words: string,
  called: Persona[],
  { place, platform }: VerbRequest,
  { models, formats }: Needs<"models" | "formats">,
): Opening {
  const cast = [...new Set(called)];
  const isVisit = place.thread !== undefined && place.privacy !== "direct";
  const isAgent = cast.length === 1 && cast[0]?.agent !== undefined && !isVisit && !models.offline;
  const forAgents = Object.keys(formats).find((name) => formats[name]?.takesAgentCalls);
  const inChat = isVisit ? "guest" : "mention";
  return {
    words,
    cast,
    call: true,
    format: (isAgent && forAgents) || CHAT,
    origin: platform.unattended ? "command" : inChat,
  };
}
