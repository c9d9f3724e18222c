import { channelPath, type Person, type Place } from "../../base/place.ts";
import { noteCopy } from "../erasure/copies.ts";
import { type NewEntry, notice, type Opened, type Setup, UNASKED } from "../log/entry.ts";
import { roomKey } from "../log/rooms.ts";
import { DeliveryError, type Platform, type Posted } from "../room/platform.ts";
import type { SendOptions } from "../room/post-sender.ts";
import { postsOf, type Words } from "../room/posts.ts";
import { canWait } from "../room/retry-queue.ts";
import { markOpen } from "../room/thread-keys.ts";
import type { Needs } from "./verb.ts";

export type NewThreadNeeds = Needs<"store" | "rooms" | "platformAt" | "postSender" | "crashGuard">;

/** `introduction` is its text without the topic. */
type Opener = Words & { introduction?: string };

export const openerNotice = ({ text, buttons }: Opener): NewEntry =>
  notice(text, { buttons, live: { kind: "opener" } });

/** An opener that starts its thread is logged without the topic, so that the topic has one copy to erase. */
function postedOpener(platform: Platform, opener: Opener | undefined, root: Posted): NewEntry[] {
  if (opener?.introduction === undefined || postsOf(platform, root.id, opener).length > 1) return [];
  const { introduction, text, buttons } = opener;
  return [
    notice(introduction, {
      buttons,
      live: { kind: "opener", echoes: text !== introduction },
      postedAs: root.id,
    }),
  ];
}

/** All that a room begins with, worked out before anything is posted or spent. */
export interface PreparedRoom {
  /** Of the request, so that a second attempt posts and logs nothing new. */
  id: string;
  place: Place;
  by: Person;
  origin: Opened["origin"];
  setup: Setup;
  title: string;
  /** What personas know from the start: memory, and the thread so far. */
  background: NewEntry[];
  opener?: Opener;
  /** What the personas first answer: the topic, or a signal to speak on what was said before. */
  cue: NewEntry[];
}

/** Stored from before its opener is posted until its room is logged. */
interface PendingRoom extends PreparedRoom {
  root?: Posted;
}

/** Held from the first post of a new thread until its room is logged, so that no reply finds it empty. */
const openingLock = (place: Place): string => `opening:${channelPath(place)}`;

const pendingKey = ({ place, id }: PreparedRoom): string => `opening:${channelPath(place)}/${id}`;
/** Holds the thread that a request opened, for one that may be made again. */
const openedKey = ({ place, id }: PreparedRoom): string => `handled:${channelPath(place)}/${id}`;

export function openedEntry({ place, by, origin, setup }: PreparedRoom, link?: string): Opened {
  return { type: "opened", place, by, origin, setup, link };
}

/** Logs a room's first entries. Messages from the time `from` on are the room's, also if we miss them. */
export async function startRoom(
  { id, place, by, origin }: Pick<PreparedRoom, "id" | "place" | "by" | "origin">,
  entries: NewEntry[],
  cause: { from: number; messageId?: string },
  { store, rooms, platformAt }: Needs<"store" | "rooms" | "platformAt">,
): Promise<Place> {
  await markOpen(store, place, cause.from);
  await rooms.append(roomKey(place), entries, { id, wake: true });
  void platformAt(place).acknowledge(place, cause.messageId ?? place.thread);
  if (origin !== UNASKED && !by.bot) void platformAt(place).addToThread?.(place, by);
  return place;
}

/** The thread grows from the message that asked for it, or else from the opener. */
export function openNewThread(
  prepared: PreparedRoom,
  message: Posted | undefined,
  services: NewThreadNeeds,
): Promise<Place> {
  const { store } = services;
  const { place, opener, origin } = prepared;
  return store.lock(openingLock(place), async () => {
    if (message) {
      const introduction = opener ? [openerNotice(opener)] : [];
      return growThread(prepared, message, introduction, services);
    }
    // With nobody asking, the same id comes again if the job could not note that its room opened.
    const isUnasked = origin === UNASKED;
    const already = isUnasked ? await store.values.get<Place>(openedKey(prepared)) : undefined;
    if (already) return already;
    const first = await store.values.update<PendingRoom>(pendingKey(prepared), (known) => known ?? prepared);
    const opened = await postAndOpen(first ?? prepared, { unsure: isUnasked }, services);
    if (!opened) throw new Error("A new thread needs a message or an opener");
    return opened;
  });
}

/** Gives its room to each opener on a platform that a crash left without one. */
export async function finishOpenings(services: NewThreadNeeds, platform: Platform): Promise<void> {
  const { store } = services;
  for (const key of await store.values.keys(`opening:${platform.name}/`)) {
    await unlessItCrashes(key, services, async () => {
      const place = (await store.values.get<PendingRoom>(key))?.place;
      if (place) await awaitOpenings(place, services);
    });
  }
}

/** Resolves once every opener posted in this channel has its room. One that was never posted is dropped. */
export function awaitOpenings(place: Place, services: NewThreadNeeds): Promise<void> {
  const { store } = services;
  const onlyLook: SendOptions = { unsure: true, stillWanted: async () => false };
  return store.lock(openingLock(place), async () => {
    for (const key of await store.values.keys(`opening:${channelPath(place)}/`)) {
      await unlessItCrashes(key, services, async () => {
        const pending = await store.values.get<PendingRoom>(key);
        if (!pending) return;
        await postAndOpen(pending, onlyLook, services).catch((error: unknown) => {
          if (!(error instanceof DeliveryError) || canWait(error)) throw error;
        });
      });
    }
  });
}

/** An opening that keeps killing the process is given up. */
const unlessItCrashes = <T>(
  key: string,
  { store, crashGuard }: Needs<"store" | "crashGuard">,
  run: () => Promise<T>,
): Promise<T | undefined> =>
  crashGuard.watch(key, { run, mostlyWaits: true, setAside: () => store.values.delete(key) });

async function postAndOpen(
  pending: PendingRoom,
  options: SendOptions,
  services: NewThreadNeeds,
): Promise<Place | undefined> {
  const { store, postSender, platformAt } = services;
  const { id, place, opener, origin } = pending;
  const key = pendingKey(pending);
  let opened: Place | undefined;
  try {
    const root =
      pending.root ??
      (opener &&
        (await postSender.say(platformAt(place), place, `opener/${id}`, opener, {
          ...options,
          person: pending.by.id,
        })));
    if (root) {
      await store.values.set(key, { ...pending, root });
      opened = await growThread(pending, root, postedOpener(platformAt(place), opener, root), services);
      if (origin === UNASKED) await store.values.set(openedKey(pending), opened);
    }
  } catch (error) {
    if (!canWait(error)) await store.values.delete(key);
    throw error;
  }
  await store.values.delete(key);
  return opened;
}

async function growThread(
  prepared: PreparedRoom,
  root: Posted,
  introduction: NewEntry[],
  services: NewThreadNeeds,
): Promise<Place> {
  const { place, title, background, cue } = prepared;
  const thread = await services.platformAt(place).openThread(place, root.id, title);
  const inThread = { ...prepared, place: { ...place, thread } };
  // The thread's first message shows the topic, so deleting the one erases the other.
  const rooted = cue.map((entry) =>
    entry.type === "heard" ? { ...entry, messageId: root.id, link: root.link } : entry,
  );
  const files = cue.flatMap((entry) => (entry.type === "heard" && entry.attachments) || []);
  for (const source of files.flatMap(({ pointedAt }) => pointedAt?.copyOf ?? []))
    await noteCopy(services.store, inThread.place, source);
  const entries = [openedEntry(inThread, root.link), ...background, ...introduction, ...rooted];
  return startRoom(inThread, entries, { from: 0, messageId: root.id }, services);
}
