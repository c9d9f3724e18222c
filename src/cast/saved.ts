import { randomUUID } from "node:crypto";
import { foldName } from "../base/names.ts";
import { audiencePath, channelPath, type Person, type Place, workspacePath } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import type { Store } from "../store/store.ts";
import type { Party, Persona } from "./cast.ts";
import { t } from "./lines.ts";

export type Scope = "channel" | "workspace" | "me";

/** A member that the files define is kept as its code, so that it follows them; any other is kept whole. */
export type StoredParty = Omit<Party, "members"> & { members: (Persona | string)[] };

/** A party or a persona that was made or imported in chat. */
export type Saved = { id: string; name: string; scope: Scope; maker: Person } & (
  | { kind: "party"; party: StoredParty }
  | { kind: "persona"; persona: Persona }
);

/** Everything saved for one workspace, channel, private thread or person: one value, one read. */
export interface SavedCasts {
  key: string;
  revision: string;
  items: Saved[];
}

export interface Change {
  scope: Scope;
  place: Place;
  by: Person;
  /** Lets `by` change what someone else made. */
  moderator?: boolean;
}

const MAX_SAVED_BYTES = 2 * 2 ** 20;

const ownKey = (place: Place, person: Person): string => `own-cast:${workspacePath(place)}/${person.id}`;

/** Widest first. Another organisation does not get to see what the workspace keeps. */
export async function readSavedCasts(store: Store, place: Place, person?: Person): Promise<SavedCasts[]> {
  const paths = [...(place.shared ? [] : [workspacePath(place)]), channelPath(place), audiencePath(place)];
  const keys = [...new Set(paths)].map((path) => `cast:${path}`).concat(person ? ownKey(place, person) : []);
  const allSaved = await Promise.all(keys.map((key) => store.values.get<SavedCasts>(key)));
  return allSaved.filter((saved) => saved !== undefined);
}

function keyFor({ scope, place, by }: Change): string {
  if (scope === "me") return ownKey(place, by);
  if (scope === "channel") return `cast:${audiencePath(place)}`;
  if (!place.shared) return `cast:${workspacePath(place)}`;
  throw new Problem(t("save.sharedChannel"));
}

/** Removes `old` and saves `added`, all or nothing. Resolves to what was removed. */
export async function changeSavedCasts(
  store: Store,
  change: Change,
  old: Pick<Saved, "kind" | "id">[],
  added: Saved[] = [],
): Promise<Saved[]> {
  const key = keyFor(change);
  const label = ({ kind, id }: Pick<Saved, "kind" | "id">): string => `${kind} ${foldName(id)}`;
  const going = new Set(old.map(label));
  let gone: Saved[] = [];
  const before = await store.values.get<SavedCasts>(key);
  if (before?.items.some((item) => going.has(label(item)))) await store.oweScrub();
  await store.values.update<SavedCasts>(key, (saved) => {
    gone = saved?.items.filter((item) => going.has(label(item))) ?? [];
    const theirs = gone.find((item) => item.maker.id !== change.by.id);
    if (theirs && !change.moderator) {
      throw new Problem(t("save.notYours", { maker: theirs.maker.name, name: theirs.name }));
    }
    const makers = new Map(gone.map((item) => [label(item), item.maker]));
    const items = [
      ...(saved?.items.filter((item) => !going.has(label(item))) ?? []),
      ...added.map((item) => ({ ...item, maker: makers.get(label(item)) ?? item.maker })),
    ];
    if (Buffer.byteLength(JSON.stringify(items)) > MAX_SAVED_BYTES) {
      throw new Problem(t("save.full"));
    }
    return items.length > 0 ? { key, revision: randomUUID(), items } : undefined;
  });
  if (gone.length > 0) await store.scrub();
  return gone;
}
