import { channelPath, type Place, threadPath } from "../../base/place.ts";
import type { Store } from "../../store/store.ts";
import type { Attachment, CopiedMessage } from "../log/entry.ts";
import type { CopyErasure, ErasureRequest } from "./request.ts";
import type { StoredKind } from "./stored-kind.ts";

/** Says that the room in `place` holds a copy of a message, so that its deletion need not search every log. */
interface Copied {
  place: Place;
  source: Omit<CopiedMessage, "author">;
  at: number;
}

const prefixOf = (place: Place): string => `copied:${threadPath(place)}/`;

export async function noteCopy(
  { values }: Store,
  place: Place,
  { author: _author, ...source }: CopiedMessage,
): Promise<void> {
  await values.set(prefixOf(place) + source.id, { place, source, at: Date.now() } satisfies Copied);
}

/** False once a message that the file was copied from has been deleted. */
export async function stillHasSource({ values }: Store, place: Place, file: Attachment): Promise<boolean> {
  for (const { id } of file.pointedAt?.copyOf ?? [])
    if (!(await values.get(prefixOf(place) + id))) return false;
  return true;
}

export async function forgetCopies({ values }: Store, place: Place): Promise<void> {
  for (const key of await values.keys(prefixOf(place))) await values.delete(key);
}

async function copiesOn(platform: string, { values }: Store, id?: string): Promise<Copied[]> {
  const keys = (await values.keys(`copied:${platform}/`)).filter((key) => !id || key.endsWith(`/${id}`));
  return (await Promise.all(keys.map((key) => values.get<Copied>(key)))).filter((copy) => copy !== undefined);
}

/** What an edit or a deletion calls for in the rooms that hold copies. A place with no thread is a whole channel. */
export async function erasuresOfCopies(store: Store, request: ErasureRequest): Promise<CopyErasure[]> {
  const from = request.place;
  const copies = await copiesOn(from.platform, store, "messageId" in request ? request.messageId : undefined);
  return copies
    .filter(({ source }) => "messageId" in request || isWithin(source.place, from))
    .map(({ place, source }) => {
      if (request.type !== "edit") return { type: "copy", place, sourceId: source.id };
      // New words go only where people could read them anyway.
      const isSeenThere =
        channelPath(from) === channelPath(place) &&
        (from.privacy !== "private-thread" || from.thread === place.thread);
      const now = { text: request.wholeText ?? request.text, files: request.files, isSeenThere };
      return { type: "copy", place, sourceId: source.id, now };
    });
}

/** Discord names a forward's archived thread as if it were a channel. */
const isWithin = (place: Place, whole: Place): boolean =>
  place.channel === whole.thread ||
  (channelPath(place) === channelPath(whole) && (!whole.thread || place.thread === whole.thread));

/** Call it once the erasure is done, so that a crash before then finds the copy again. */
export async function copyErased({ values }: Store, { place, sourceId, now }: CopyErasure): Promise<void> {
  if (!now) await values.delete(prefixOf(place) + sourceId);
}

export const COPIED: StoredKind = {
  name: "copied",
  // Another channel may be hidden from us, and its messages would then look deleted.
  sourcesOn: async (platform, store) =>
    (await copiesOn(platform, store))
      .filter(({ place, source }) => channelPath(place) === channelPath(source.place))
      .map(({ source, at }) => ({ ...source, at })),
};
