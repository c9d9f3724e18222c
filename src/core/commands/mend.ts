import { HOUR_MS } from "../../base/time.ts";
import { isTypoRepair } from "../erasure/typo.ts";
import type { Heard, Logged } from "../log/entry.ts";
import { isHeard, type Room } from "../log/room.ts";
import { MORE } from "../log/signals.ts";
import { summoning } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import { makesCommitment } from "./commitments/follow-edit.ts";
import { takeMessage } from "./message.ts";
import { takeEdit } from "./revisions.ts";
import { type MessageRequest, routeOf } from "./route.ts";
import { runCommand } from "./run-command.ts";
import { digestOf } from "./run-once.ts";
import type { Services } from "./verb.ts";

/** A later edit only changes the words. */
const MENDABLE_MS = HOUR_MS;

/** Takes an edit's words in, and then does what they ask if the first ones missed their mark. */
export async function takeMendingEdit(given: MessageRequest, services: Services): Promise<Words | undefined> {
  const { id, at, author } = given.message;
  const before = given.room?.messages.get(id);
  await takeEdit(given.message, given, services);
  if (author.bot) return undefined;

  const room = given.room && (await services.rooms.read(given.room.key));
  const message = { ...given.message, edited: true };
  const request = { ...given, id: `${given.id}/${digestOf(message)}`, message, room };
  const isRecent = Date.now() - at < MENDABLE_MS;
  if (before?.type !== "heard") return isRecent ? takeMessage(request, services) : undefined;

  const line = room?.messages.get(id);
  const hasChanged = line?.type === "heard" && line.text !== before.text && !line.earlier;
  if (!hasChanged || room?.status !== "open" || room.unread.some((unread) => unread.line === line))
    return undefined;
  const isLatest = isRecent && room.talk.findLast(isHeard) === line && !room.acted.has(line.seq);
  return mendLine({ room, line, isLatest, isTypo: isTypoRepair(before.text, line.text) }, request, services);
}

/** What it noted or logged has followed the edit already. */
const hasFollowed = async (
  { place, message, room }: MessageRequest,
  { memory }: Services,
): Promise<boolean> =>
  [...(room?.signals ?? []), ...(await memory.list(place))].some(({ messageId }) => messageId === message.id);

async function mendLine(
  { room, line, isLatest, isTypo }: { room: Room; line: Logged<Heard>; isLatest: boolean; isTypo: boolean },
  request: MessageRequest,
  services: Services,
): Promise<Words | undefined> {
  const { rooms, access } = services;
  const route = routeOf(request, services);
  // A line that a command logged, such as a topic, does not run that command again.
  if (route?.type === "command") {
    const { found } = route.command;
    const isDone = found && makesCommitment(found) && (await hasFollowed(request, services));
    return isLatest && line.toRead && !isDone ? runCommand(route.command, request, services) : undefined;
  }
  if (route?.type !== "line" || !route.address) return undefined;

  const asked = Array.isArray(line.to) ? line.to : [];
  const called = route.address.personas.filter(({ code }) => !asked.includes(code));
  const options = { id: request.id, wake: true };
  if (isLatest && called.length > 0) {
    const more = MORE.entry(
      request.author,
      called.map(({ code }) => code),
    );
    const hasAnswered = room.signals.some((signal) => signal.seq > line.seq && MORE.is(signal));
    if (!hasAnswered && (await access.countRequest(room.place, request.author)) === "allowed")
      await rooms.append(room.key, [...summoning(room, called), more], options);
  } else if (route.isRead && !isTypo && !(await hasFollowed(request, services)))
    await rooms.append(room.key, [{ type: "read-again", of: line.seq }], options);
  return undefined;
}
