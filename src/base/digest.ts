import { createHash } from "node:crypto";

/** In hexadecimal. */
export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** An order that looks random and depends on the keys alone, so it is the same after a restart. */
export const shuffledBy = <T>(items: T[], keyOf: (item: T, index: number) => string): T[] =>
  items
    .map((item, index) => ({ item, rank: sha256(keyOf(item, index)) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);

export const shuffled = <T>(items: T[], seed: string): T[] =>
  shuffledBy(items, (_, index) => `${seed}/${index}`);
