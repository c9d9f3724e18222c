import { channelPath, type Person, type Place } from "../../base/place.ts";
import { type NewEntry, notice, type Opened, type Setup, UNASKED } from "../log/entry.ts";
import { roomKey } from "../log/rooms.ts";
import { canWait } from "../room/catch-up.ts";
import { DeliveryError, type Platform, type Posted } from "../room/platform.ts";
import type { SendOptions } from "../room/post-sender.ts";
import type { Words } from "../room/posts.ts";
import { markOpen } from "../room/thread-keys.ts";
import type { Services } from "./verb.ts";

/** All that a room begins with, worked out before anything is posted or spent. */
export interface Beginning {
  /** Of the request, so that a second attempt posts and logs nothing new. */
  id: string;
  place: Place;
  by: Person;
  origin: Opened["origin"];
  setup: Setup;
  title: string;
  /** What personas know from the start: memory, and the thread so far. */
  background: NewEntry[];
  opener?: Words;
  /** The words that opened it, or the sign to speak on what was said before. */
  cue: NewEntry[];
}

/** Stored from before its opener is posted until its room is logged. */
interface Unfinished extends Beginning {
  root?: Posted;
}

/** Held from the first post of a new thread until its room is logged, so that no reply finds it empty. */
const openingLock = (place: Place): string => `opening:${channelPath(place)}`;

const unfinishedKey = ({ place, id }: Beginning): string => `opening:${channelPath(place)}/${id}`;
const heldKey = ({ place, id }: Beginning): string => `obeyed:${channelPath(place)}/${id}`;

export function openedEntry({ place, by, origin, setup }: Beginning, link?: string): Opened {
  return { type: "opened", place, by, origin, setup, link };
}

/** Logs a room's first entries. Messages from the time `from` on are the room's, also if we miss them. */
export async function begin(
  { id, place }: Pick<Beginning, "id" | "place">,
  entries: NewEntry[],
  cause: { from: number; messageId?: string },
  { store, rooms, platformAt }: Services,
): Promise<Place> {
  await markOpen(store, place, cause.from);
  await rooms.append(roomKey(place), entries, { id, wake: true });
  void platformAt(place).acknowledge(place, cause.messageId ?? place.thread);
  return place;
}

/** The thread grows from the message that asked for it, or else from the opener. */
export function openNewThread(
  beginning: Beginning,
  message: Posted | undefined,
  services: Services,
): Promise<Place> {
  const { store } = services;
  const { place, opener, origin } = beginning;
  return store.lock(openingLock(place), async () => {
    if (message) {
      const introduction = opener ? [notice(opener.text, { buttons: opener.buttons })] : [];
      return growThread(beginning, message, introduction, services);
    }
    // With nobody asking, the same id comes again if the job could not note that its room opened.
    const isUnasked = origin === UNASKED;
    const held = isUnasked ? await store.values.get<Place>(heldKey(beginning)) : undefined;
    if (held) return held;
    const first = await store.values.update<Unfinished>(
      unfinishedKey(beginning),
      (known) => known ?? beginning,
    );
    const opened = await finish(first ?? beginning, { unsure: isUnasked }, services);
    if (!opened) throw new Error("A new thread needs a message or an opener");
    return opened;
  });
}

/** Gives its room to each opener on a platform that a crash left without one. */
export async function finishOpenings(services: Services, platform: Platform): Promise<void> {
  const { store } = services;
  for (const key of await store.values.keys(`opening:${platform.name}/`)) {
    await resuming(key, services, async () => {
      const place = (await store.values.get<Unfinished>(key))?.place;
      if (place) await awaitOpenings(place, services);
    });
  }
}

/** Resolves once no opener in this channel is without its room. One that never left is not sent late. */
export function awaitOpenings(place: Place, services: Services): Promise<void> {
  const { store } = services;
  const onlyLook: SendOptions = { unsure: true, stillWanted: async () => false };
  return store.lock(openingLock(place), async () => {
    for (const key of await store.values.keys(`opening:${channelPath(place)}/`)) {
      await resuming(key, services, async () => {
        const unfinished = await store.values.get<Unfinished>(key);
        if (!unfinished) return;
        await finish(unfinished, onlyLook, services).catch((error: unknown) => {
          if (!(error instanceof DeliveryError) || canWait(error)) throw error;
        });
      });
    }
  });
}

/** An opening that keeps killing the process is given up. */
const resuming = <T>(
  key: string,
  { store, suspects }: Services,
  run: () => Promise<T>,
): Promise<T | undefined> => suspects.watch(key, { run, setAside: () => store.values.delete(key) });

async function finish(
  unfinished: Unfinished,
  options: SendOptions,
  services: Services,
): Promise<Place | undefined> {
  const { store, postSender, platformAt } = services;
  const { id, place, opener, origin } = unfinished;
  const key = unfinishedKey(unfinished);
  let opened: Place | undefined;
  try {
    const root =
      unfinished.root ??
      (opener &&
        (await postSender.say(platformAt(place), place, `opener/${id}`, opener, {
          ...options,
          person: unfinished.by.id,
        })));
    if (root) {
      await store.values.set(key, { ...unfinished, root });
      opened = await growThread(unfinished, root, [], services);
      if (origin === UNASKED) await store.values.set(heldKey(unfinished), opened);
    }
  } catch (error) {
    if (!canWait(error)) await store.values.delete(key);
    throw error;
  }
  await store.values.delete(key);
  return opened;
}

async function growThread(
  beginning: Beginning,
  root: Posted,
  introduction: NewEntry[],
  services: Services,
): Promise<Place> {
  const { place, title, background, cue } = beginning;
  const thread = await services.platformAt(place).openThread(place, root.id, title);
  const inThread = { ...beginning, place: { ...place, thread } };
  // The thread's first message shows the topic, so deleting the one erases the other.
  const rooted = cue.map((entry) =>
    entry.type === "heard" ? { ...entry, messageId: root.id, link: root.link } : entry,
  );
  const entries = [openedEntry(inThread, root.link), ...background, ...introduction, ...rooted];
  return begin(inThread, entries, { from: 0, messageId: root.id }, services);
}
