import { z } from "zod";

/** One of a few words. Models let an enum's letter case drift, which is not worth a repair. */
export const oneOf = <const Word extends string>(words: readonly [Word, ...Word[]]): z.ZodType<Word> =>
  z.preprocess((word) => (typeof word === "string" ? word.trim().toLowerCase() : word), z.enum(words));
