import { shuffled } from "../base/digest.ts";
import { literalPattern } from "../base/wording.ts";
import type { Heard, Logged } from "../core/log/entry.ts";
import { heardAfter, type Room } from "../core/log/room.ts";
import { material } from "../core/steps/material.ts";

/** Arguments for others to answer: shuffled, and without the names that their authors may have let slip. */
export function anonymised(kind: string, texts: string[], names: string[], seed: string): string {
  const escaped = names.map(literalPattern);
  const named = new RegExp(`(?<![\\p{L}\\p{N}_])(${escaped.join("|")})(?![\\p{L}\\p{N}_])`, "gu");
  return shuffled(texts, seed)
    .map((text) => material(kind, names.length > 0 ? text.replace(named, "[a colleague]") : text))
    .join("\n");
}

/** What people have told the room since a debate's prompts were frozen. */
export const heardSince = (room: Room, frozenAt: number): Logged<Heard>[] =>
  heardAfter(room, frozenAt).filter(({ to }) => to !== "nobody");

/** The same, for the end of a prompt. Personas' posts stay out, since they would give the authors away. */
export const laterMessages = (room: Room, frozenAt: number): string =>
  heardSince(room, frozenAt)
    .map(({ author, text }) => material("message", text, { from: author.name }))
    .join("\n");
