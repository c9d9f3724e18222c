import { z } from "zod";
import { stemsOf } from "../../base/likeness.ts";
import { shorten, wordsOf } from "../../base/wording.ts";

export const Group = z.object({
  title: z.string(),
  column: z.string().optional(),
  /** Positions in the list that was grouped. */
  members: z.array(z.number()),
});
export type Group = z.infer<typeof Group>;

/** Words of the templates' own, which say where a note goes and not what it is about. */
const HEADINGS = stemsOf("went well badly try start stop continue were had too again very about should");

/** Grouping without a model: by the word that the most texts share, then the next, and so on. */
export function groupByWords(texts: string[], most: number): Group[] {
  const holders = new Map<string, number[]>();
  for (const [index, text] of texts.entries()) {
    for (const stem of stemsOf(text.slice(0, 2_000))) {
      if (HEADINGS.has(stem) || /^\d+$/.test(stem)) continue;
      if (!holders.get(stem)?.push(index)) holders.set(stem, [index]);
    }
  }
  // A word that nearly every note has tells none of them apart.
  const isTelling = (count: number): boolean => count > 1 && count <= Math.max(4, texts.length * 0.6);
  const placed = new Set<number>();
  const groups: Group[] = [];
  for (const [stem, all] of [...holders].sort(([, a], [, b]) => b.length - a.length)) {
    const members = all.filter((index) => !placed.has(index));
    if (groups.length === most || !isTelling(all.length) || members.length < 2) continue;
    const word = wordsOf(texts[members[0] ?? 0] ?? "").find((whole) => whole.startsWith(stem)) ?? stem;
    groups.push({ title: word.replace(/^./u, (letter) => letter.toUpperCase()), members });
    for (const index of members) placed.add(index);
  }
  const alone = texts.flatMap((text, index) =>
    placed.has(index) ? [] : { title: shorten(text, 60), members: [index] },
  );
  return groups.length + alone.length <= most ? [...groups, ...alone] : groups;
}

/** For each text, the position of the other that shares the most words with it, or -1 if none shares any. */
export function closestByWords(texts: string[], others: string[]): number[] {
  const theirs = others.map((other) => stemsOf(other));
  return texts.map((text) => {
    const stems = [...stemsOf(text.slice(0, 2_000))].filter((stem) => !HEADINGS.has(stem));
    const shared = theirs.map((other) => stems.filter((stem) => other.has(stem)).length);
    return shared.indexOf(Math.max(1, ...shared));
  });
}
