import { z } from "zod";
import { slugOf } from "../base/names.ts";
import { shorten } from "../base/wording.ts";
import type { Persona } from "../cast/cast.ts";
import { prompt } from "./prompts.ts";

/** What a model writes of a new persona. */
export const Card = z.object({
  icon: z.string(),
  title: z.string(),
  outlook: z.string(),
  asks: z.string(),
  refuses: z.string(),
  talks: z.string(),
  blind_spot: z.string(),
  probes: z.array(z.string()),
});
export type Card = z.infer<typeof Card>;

/** Tells a model how to fill in a `Card`. */
export const cardInstructions = (): string => prompt("craft");

const MOST_PROBES = 6;
const ONE_EMOJI =
  /^(?:\p{RI}{2}|\p{Extended_Pictographic}(?:\p{EMod}|\ufe0f|\u200d\p{Extended_Pictographic}){0,8})/u;

/** A name from a model, with nothing in it that could be read as markup or a mention. */
export const plainName = (name: string, length = 40): string =>
  shorten(name.replace(/[^\p{L}\p{M}\p{N}\s.'’&-]/gu, " "), length).replace(/^[\s.'’&-]+|[\s.]+$/g, "");

export function personaFrom(card: Card, code: string, name: string): Persona {
  const { icon, title, probes, outlook, asks, refuses, talks, blind_spot } = card;
  const parts = Object.entries({ outlook, asks, refuses, talks, blind_spot });
  return {
    code,
    name,
    icon: ONE_EMOJI.exec(icon.trim())?.[0] ?? "🎭",
    title: plainName(title, 60),
    persona: prompt("card", Object.fromEntries(parts.map(([part, text]) => [part, shorten(text, 400)]))),
    probes: probes.slice(0, MOST_PROBES).map((probe) => shorten(probe, 200)),
  };
}

/** The name, numbered if that is what it takes to be free. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name} ${number}`;
  return free;
}

/** A code made from the name, which is not yet anyone's code or name. */
export const freeCode = (name: string, isTaken: (code: string) => boolean): string =>
  slugOf(freeName(name, (tried) => isTaken(slugOf(tried))));
