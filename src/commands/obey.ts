import { Problem } from "../base/problem.ts";
import { type NewEntry, notice } from "../log/entry.ts";
import { type Address, addressOf } from "../room/addressing.ts";
import { hearInRoom, reopen } from "../room/intake.ts";
import { formatOf } from "../room/plan.ts";
import type { Words } from "../room/posts.ts";
import { findVerb } from "./grammar.ts";
import { invitationOf, openRoom } from "./open.ts";
import { type Opening, type Request, type Response, roomOf, type Services } from "./verb.ts";

/** Does what a command says, and resolves to the answer for the one who gave it, if there is one. */
export async function obey(
  text: string,
  request: Request,
  services: Services,
  bare = false,
): Promise<Words | undefined> {
  const { access, verbs } = services;
  const found =
    text || request.uploads.length === 0 ? findVerb(text, verbs, { ...request, bare }) : undefined;
  if (!access.allowsPerson(request.place, request.author)) {
    throw new Problem(
      "You are not among those who may use Partyline here. The operator can add you to PARTY_ALLOWED_PEOPLE.",
    );
  }
  if (request.channel.off && !found?.verb.names.includes("on")) {
    throw new Problem("Partyline is off in this channel. A moderator can turn it on with `/party on`.");
  }

  const response = found
    ? await found.verb.run(found.rest, request, services)
    : await respondToWords(text, request, services);
  const speaks = found ? found.verb.speaks : true;
  if ((speaks || response.open) && (await access.countRequest(request.place, request.author)) !== "allowed") {
    throw new Problem(access.slowDown(request.author));
  }
  if (response.open) await openRoom(response.open, request, services);
  else if (response.entries) await log(response.entries, request, services, Boolean(speaks));
  return response.reply;
}

async function log(
  entries: NewEntry[],
  request: Request,
  services: Services,
  speaks: boolean,
): Promise<void> {
  const room = roomOf(request);
  const { message } = request;
  const reopening = speaks && room.status === "ended" ? await reopen(services, room, message?.id) : [];
  const obeyed: NewEntry[] =
    message && !entries.some(({ type }) => type === "heard")
      ? [{ type: "obeyed", messageId: message.id }]
      : [];
  await services.rooms.append(room.key, [...reopening, ...entries, ...obeyed], {
    id: request.id,
    wake: true,
  });
  if (speaks) void request.platform.acknowledge(room.place, message?.id);
}

/** Words with no verb open a room, call a persona, or are simply said to the room that is here. */
async function respondToWords(text: string, request: Request, services: Services): Promise<Response> {
  const { room, catalog, message, place } = request;
  const invitation = invitationOf({ words: text }, request, services);
  const address = addressOf({ text, mentions: message?.mentions ?? [] }, catalog, room);
  const called = invitation.solo
    ? invitation.personas
    : invitation.party || invitation.personas.length > 0
      ? []
      : address.personas;
  // A direct message that cannot have threads starts a new room each time one has ended.
  const startsAfresh = room?.status === "ended" && place.thread === place.channel && called.length === 0;
  const here = room && room.opened.origin !== "guest" && !startsAfresh ? room : undefined;
  const namesCast =
    !invitation.solo &&
    !invitation.loose &&
    (invitation.party !== undefined || invitation.personas.length > 0);

  if (here && !namesCast) {
    const personas = called.map(
      (persona) => here.setup.cast.find(({ name }) => name === persona.name) ?? persona,
    );
    const to =
      personas.length > 0
        ? personas.map(({ code }) => code)
        : address.to === "everyone"
          ? "everyone"
          : "group";
    const asked: Address = { host: true, text, personas, to };
    // A slash command is seen by nobody else, and the thread would show an answer with no question.
    const shown = message ? [] : [notice(`${request.author.name}: ${text}`)];
    return {
      entries: [...shown, ...(await hearInRoom(here, { ...request, text }, asked, formatOf(services, here)))],
    };
  }
  return { open: called.length > 0 ? callOf(text, called, request, services) : { words: text } };
}

/** At the top of a channel a call opens a thread with that persona. In people's own thread it is a visit. */
function callOf(
  words: string,
  cast: NonNullable<Opening["cast"]>,
  { place, platform }: Request,
  { seats, formats }: Services,
): Opening {
  const isVisit = place.thread !== undefined && place.privacy !== "direct";
  const isAgent =
    cast.length === 1 && cast[0]?.agent !== undefined && !isVisit && !seats.offline && "agent" in formats;
  return {
    words,
    cast,
    call: true,
    format: isAgent ? "agent" : "chat",
    origin: platform.unattended ? "command" : isVisit ? "guest" : "mention",
  };
}
