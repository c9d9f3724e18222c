import { whoIs } from "../../base/place.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { type Heard, type NewEntry, notice, reachesPersonas } from "../log/entry.ts";
import { isHeard } from "../log/room.ts";
import { fileReader, type ReaderParts } from "../room/file-reader.ts";
import { hear, hearInRoom, reopen } from "../room/intake.ts";
import { formatOf } from "../room/plan.ts";
import type { Words } from "../room/posts.ts";
import { isBrief } from "./reading/exact.ts";
import { asksForNothing } from "./reading/meaning.ts";
import { type MessageRequest, type Route, routeOf } from "./route.ts";
import { meaningOfWords } from "./run-command.ts";
import { mends, runOnce } from "./run-once.ts";
import type { Needs, Services } from "./verb.ts";

/** Takes a message that is new, or that mends one which was refused. */
export async function takeMessage(request: MessageRequest, services: Services): Promise<Words | undefined> {
  const { message, room } = request;
  const known = room?.messages.get(message.id);
  if (known && !(known.type === "handled" && mends(message, known.refused))) return undefined;
  if (room && !message.place.thread) return undefined;

  const route = routeOf(request, services);
  if (!route) return undefined;
  if (route.type === "line") return logLine(route, request, services);
  if (route.type === "command") return runOnce(route.command, request, services);

  const rate = await services.access.countRequest(message.place, message.author, "readings");
  const { command, called } = route;
  const byGrammar = { commands: [], offered: [], talk: called.length > 0 ? called : undefined };
  const meaning =
    (rate === "allowed" && (await meaningOfWords(command, request, services, false))) || byGrammar;
  return asksForNothing(meaning) ? undefined : runOnce({ ...command, meaning }, request, services);
}

async function logLine(
  { room, address, isRead }: Extract<Route, { type: "line" }>,
  request: MessageRequest,
  services: Needs<"rooms" | "access" | "formats" | "platformAt"> & ReaderParts,
): Promise<undefined> {
  const { rooms, access } = services;
  const { message } = request;
  const words = { ...message, message, space: request.space };
  const isNote =
    formatOf(services, room).takesNotes?.(room) && address?.to !== "group" && !Array.isArray(address?.to);
  const asks =
    address !== undefined &&
    !isNote &&
    reachesPersonas(address.to) &&
    !(address.to === "room" && room.setup.quiet);
  const rate = asks ? await access.countRequest(room.place, message.author) : "allowed";

  const entries: NewEntry[] =
    address && rate === "allowed"
      ? await hearInRoom(room, words, address, fileReader(services, room, room))
      : await hear(
          { ...words, text: address?.text ?? words.text },
          "nobody",
          fileReader(services, room, room, false),
        );
  const heard = entries.find((entry): entry is Heard => entry.type === "heard");
  if (heard && isRead && rate === "allowed")
    heard.toRead = {
      first: isBrief(heard.text),
      toHost: address?.host,
      mentioned: message.mentioned?.map(whoIs),
    };
  if (rate === "reached") entries.push(notice(access.slowDown(message.author)));
  if (room.status === "ended") entries.unshift(...(await reopen(services, room, message.id, request.space)));
  if (!(await rooms.append(room.key, entries, { id: request.id, wake: true })) || heard?.toRead) return;

  const now = await rooms.readRecent(room.key);
  const line = now?.talk.findLast(isHeard);
  if (now && line && wantsAnswer(now, line)) void request.platform.acknowledge(room.place, message.id);
}
