import { Problem } from "../base/problem.ts";
import type { NewEntry } from "../log/entry.ts";
import { reopen } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import { findVerb } from "./grammar.ts";
import { respondToWords } from "./no-verb.ts";
import { openRoom } from "./open.ts";
import { type VerbRequest, requireWithinRate, roomOf, type Services } from "./verb.ts";

/** Does what a command says, and resolves to the answer for the one who gave it, if there is one. */
export async function obey(
  text: string,
  request: VerbRequest,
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
  if (speaks || response.open) await requireWithinRate(request, services);
  if (response.open) await openRoom(response.open, request, services);
  else if (response.entries) await logEntries(response.entries, request, services, Boolean(speaks));
  return response.reply;
}

async function logEntries(
  entries: NewEntry[],
  request: VerbRequest,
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
