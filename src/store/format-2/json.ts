// An upgrade names the old shapes itself and imports none of today's, so that it stays true when those change.

export type Json = Record<string, unknown>;

/** Rewrites one entry of a room's log. `format` is the one that the room had then, and `before` the entry before. */
export type EntryUpgrade = (entry: Json, where: { format: string; before?: Json }) => Json;

/** Rewrites a value, or each item of a list in order. `added` is asked after a list's last item, for more. */
export type Change = ((value: unknown) => unknown) & { added?: () => unknown[] };
