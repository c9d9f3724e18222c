import { Problem } from "../../base/problem.ts";
import type { NewEntry } from "../log/entry.ts";
import { canWait } from "../room/catch-up.ts";
import { fileReader } from "../room/file-reader.ts";
import { hear, reopen } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import { echo } from "./echo.ts";
import { findVerb } from "./grammar.ts";
import { respondToWords } from "./no-verb.ts";
import { openRoom } from "./open.ts";
import { type VerbRequest, roomOf, type Services } from "./verb.ts";

/** Does what a command says, and resolves to the answer for the one who gave it, if there is one. */
export async function runCommand(
  text: string,
  request: VerbRequest,
  services: Services,
  bare = false,
): Promise<Words | undefined> {
  const { access, verbs } = services;
  const { place, author, message } = request;
  const found =
    text || request.uploads.length === 0 ? findVerb(text, verbs, { ...request, bare }) : undefined;
  const unlimited = found?.verb.unlimited;
  const rate = unlimited && !message ? "allowed" : await access.countRequest(place, author);
  if (rate === "allowed") return carryOut(text, found, request, services);

  const warning: Words = { text: access.slowDown(author), problem: true, urgent: true };
  // Only its author has seen a slash command or a form, so the words are handed back.
  if (!message) return { ...warning, text: `${warning.text}\n${echo(author, text)}` };
  if (unlimited) {
    await carryOut(text, found, request, services).catch((error: unknown) => {
      if (!(error instanceof Problem) || canWait(error)) throw error;
    });
  } else if (!found && request.room?.status === "open") {
    const entries = await hear(
      { ...request, text },
      "nobody",
      fileReader(services, request.room, request.room, false),
    );
    await logEntries(entries, request, services, false);
  }
  // The answer to a message is a post in the channel, so it is given once.
  return rate === "reached" ? warning : undefined;
}

async function carryOut(
  text: string,
  found: ReturnType<typeof findVerb>,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const { access } = services;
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
  const reopening =
    speaks && room.status === "ended" ? await reopen(services, room, message?.id, request.space) : [];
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
