import { switchLanguage } from "../../base/language.ts";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { FileSpace } from "../../material/file-space.ts";
import type { Room } from "../log/room.ts";
import { type HeldRoom, roomKey } from "../log/rooms.ts";
import { channelSettings } from "../room/channel-settings.ts";
import { eventId } from "../room/intake.ts";
import type { Command, Message, Platform } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import { canWait } from "../room/retry-queue.ts";
import { intakeLock } from "../room/thread-keys.ts";
import { hostLanguage } from "./language.ts";
import { awaitOpenings, type NewThreadNeeds } from "./new-thread.ts";
import type { Needs, VerbRequest } from "./verb.ts";

/** A thread's events and commands are taken one at a time. */
export const inThread = <T>(
  thread: Place,
  { store, rooms }: Needs<"store" | "rooms">,
  work: (held: HeldRoom) => Promise<T>,
): Promise<T> => store.lock(intakeLock(thread), () => rooms.hold(roomKey(thread), work));

/** A reply can come before the room of a new thread is logged, and must then wait for it. The room may be abridged. */
export async function roomAt(
  place: Place,
  held: HeldRoom,
  services: NewThreadNeeds,
): Promise<Room | undefined> {
  const room = await held.readRecent();
  if (room || place.thread === undefined) return room;
  await awaitOpenings(place, services);
  return held.readRecent();
}

/** From here on, the event is answered in the language of its place. */
export async function requestOf(
  { id, place, author, uploads, mentioned, locale }: (Message | Command) & Pick<Command, "locale">,
  { platform, room, held }: { platform: Platform; room?: Room; held: Pick<HeldRoom, "reserve"> },
  { library, viewOf, store }: Needs<"library" | "viewOf" | "store">,
): Promise<VerbRequest> {
  const [catalog, channel] = await Promise.all([
    library.catalog(viewOf(place, author)),
    channelSettings(store, place),
  ]);
  switchLanguage(await hostLanguage({ place, platform, channel, catalog, room, locale }));
  const space = new FileSpace(room, held.reserve);
  return { id: eventId(id), place, platform, author, uploads, mentioned, catalog, channel, room, space };
}

/** The request with all of its room's talk, unless the recent lines are known to do. */
export async function withWholeTalk<Request extends VerbRequest>(
  request: Request,
  held: HeldRoom,
  recentWillDo: (room: Room) => boolean,
): Promise<Request> {
  return request.room?.abridged && !recentWillDo(request.room)
    ? { ...request, room: await held.read() }
    : request;
}

/** A problem with the request itself, which trying again would not mend. */
export const isRefusal = (error: unknown): error is Problem => error instanceof Problem && !canWait(error);

export const refusal = ({ message }: Problem): Words => ({ text: message, problem: true });

/** For `catch`, where a refusal only means that there is nothing to be had. */
export function unlessRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
  return undefined;
}
