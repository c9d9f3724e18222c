import type { Place } from "../../base/place.ts";
import type { Lost } from "../../record/commitments.ts";
import type { Row } from "../../store/export-file.ts";
import type { Store } from "../../store/store.ts";
import type { ErasureRequest } from "./request.ts";

/** A row that holds a value: one under its key, a counter's total, or one item of a list. */
export type ValueRow = Extract<Row, { value: unknown }>;

/** A message on a platform that something stored was taken from. */
export interface SourceMessage {
  /** With the thread that it is in, or would start. */
  place: Place;
  id: string;
  /** When we stored it. */
  at: number;
}

/** An erasure whose words are known, as each stored kind is told of it. */
export interface Erasure {
  request: ErasureRequest;
  /** The words may have reached other threads than the request's own. */
  hasSpread: boolean;
  /** Takes the erased words out of a text that we wrote in this thread. */
  strikerFor: (thread: string | undefined) => (text: string) => string;
}

/**
 * One kind of key in the store, with how its share of people's words is exported, revised and erased.
 * A kind that holds nobody's words has only a name.
 */
export interface StoredKind {
  /** What its keys start with, before the colon. */
  name: string;
  /** A person's part of a row, for their export. It holds nobody else's words. */
  rowsOf?(row: ValueRow, person: string, store: Store): Row[] | Promise<Row[]>;
  /** The words that it would give up, so that they can be looked for wherever they were repeated. */
  wordsOf?(request: ErasureRequest, store: Store): Promise<string[]>;
  /** Resolves to anything that went which people must be told of. It can be run again after a crash. */
  erase?(erasure: Erasure, store: Store): Promise<Lost[] | void>;
  /** The messages to look for after an outage, during which they may have been edited or deleted. */
  sourcesOn?(platform: string, store: Store): Promise<SourceMessage[]>;
}

export const kindOf = (key: string): string => key.slice(0, key.indexOf(":"));

/** The audience in a key: its channel, or with a fourth part its private thread. */
export function placeInKey(key: string): Place {
  const [platform = "", workspace = "", channel = "", thread] = key.slice(key.indexOf(":") + 1).split("/");
  return { platform, workspace, channel, ...(thread && { thread, privacy: "private-thread" }) };
}

const EXCERPT = "excerpt";

/** An excerpt is for reading: it cannot be put back without what stood around it. */
export const excerptsOf = ({ key }: ValueRow, values: unknown[]): Row[] =>
  values.map((value) => ({ type: "value", key: `${EXCERPT}:${key}`, value }));

export const isExcerpt = ({ key }: Row): boolean => kindOf(key) === EXCERPT;

/** A kind with one value for each person in a workspace, under their id. */
export const personalKind = (name: string): StoredKind => ({
  name,
  rowsOf: (row, person) => (row.key.endsWith(`/${person}`) ? [row] : []),
  async erase({ request }, { values }) {
    const { platform, workspace } = request.place;
    if (request.type === "person") await values.delete(`${name}:${platform}/${workspace}/${request.id}`);
  },
});
