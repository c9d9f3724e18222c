import { Problem } from "../../base/problem.ts";
import type { NewEntry } from "../log/entry.ts";
import { fileReader, type ReaderParts } from "../room/file-reader.ts";
import { hear, reopen } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import { echo } from "./echo.ts";
import { findVerb, type FoundVerb } from "./grammar.ts";
import { t } from "./lines.ts";
import { respondToWords } from "./no-verb.ts";
import { openRoom } from "./open.ts";
import { isRefusal } from "./request.ts";
import {
  type AnyVerb,
  type Needs,
  roomOf,
  type Services,
  type VerbContext,
  type VerbRequest,
} from "./verb.ts";

export interface ParsedCommand {
  text: string;
  found?: FoundVerb;
}

/** No words at all are `help`, unless they come with a file. */
export const parseCommand = (text: string, verbs: AnyVerb[], context: VerbContext): ParsedCommand => ({
  text,
  found: text || context.uploads.length === 0 ? findVerb(text, verbs, context) : undefined,
});

/** Does what a command says, and resolves to the answer for the one who gave it, if there is one. */
export async function runCommand(
  command: ParsedCommand,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const { access } = services;
  const { text, found } = command;
  const { place, author, message } = request;
  const unlimited = found?.verb.unlimited;
  const rate = unlimited && !message ? "allowed" : await access.countRequest(place, author);
  if (rate === "allowed") return carryOut(command, request, services);

  const warning: Words = { text: access.slowDown(author), problem: true, urgent: true };
  // Only its author has seen a slash command or a form, so the words are handed back.
  if (!message) return { ...warning, text: `${warning.text}\n${echo(author, text)}` };
  if (unlimited) {
    await carryOut(command, request, services).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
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
  { text, found }: ParsedCommand,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const { access } = services;
  if (!access.allowsPerson(request.place, request.author)) throw new Problem(t("refused.person"));
  if (request.channel.off && !found?.verb.names.includes("on")) throw new Problem(t("refused.off"));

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
  services: Needs<"rooms" | "platformAt"> & ReaderParts,
  speaks: boolean,
): Promise<void> {
  const room = roomOf(request);
  const { message } = request;
  const reopening =
    speaks && room.status === "ended" ? await reopen(services, room, message?.id, request.space) : [];
  const handled: NewEntry[] =
    message && !entries.some(({ type }) => type === "heard")
      ? [{ type: "handled", messageId: message.id }]
      : [];
  await services.rooms.append(room.key, [...reopening, ...entries, ...handled], {
    id: request.id,
    wake: true,
  });
  if (speaks) void request.platform.acknowledge(room.place, message?.id);
}
