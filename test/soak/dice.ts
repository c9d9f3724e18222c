import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof diceOf>;

/** Each name has its own stream, so what one room does is the same however the others are timed. */
export function diceOf(seed: number, name: string) {
  let throws = 0;
  const next = () =>
    createHash("sha256").update(`${seed}/${name}/${throws++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (odds: number) => next() < odds,
    between: (least: number, most: number) => least + Math.floor(next() * (most - least + 1)),
    pick: <T>(among: readonly T[]) => among[Math.floor(next() * among.length)],
    shuffled: <T>(items: T[]) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
