import { z } from "zod";
import { shorten } from "../base/wording.ts";

/** A model's translation of a catalogue's `english`, as it is stored. The catalogue's `inWordsOf` says it. */
export const Translation = z.record(z.string(), z.string());
export type Translation = z.infer<typeof Translation>;

const LONGEST_LINE = 200;

const commandsIn = (line: string): string => (line.match(/`[^`]*`/g) ?? []).toSorted().join();

/** A line stays in English if its translation changed a command, or reads as another line does. */
export function usableTranslation(english: Translation, given: Translation): Translation {
  const all = Object.values(given);
  return Object.fromEntries(
    Object.entries(english).flatMap(([key, original]) => {
      const line = shorten(given[key] ?? "", LONGEST_LINE);
      const isShared = all.filter((other) => other === given[key]).length > 1;
      return line && !isShared && commandsIn(line) === commandsIn(original) ? [[key, line]] : [];
    }),
  );
}
