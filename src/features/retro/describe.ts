import { shorten } from "../../base/wording.ts";
import type { Room } from "../../core/log/room.ts";
import { prompt } from "./prompts.ts";
import { notesIn, phaseOf, proposalsIn } from "./state.ts";
import { themesOf } from "./themes.ts";

const numbered = (texts: string[]): string =>
  texts.map((text, index) => `${index + 1}. ${shorten(text, 60)}`).join("; ");

/** It says who has voted, and never for what. */
export function describeRetro(room: Room): string[] {
  const phase = phaseOf(room);
  if (phase === "writing") return [prompt("state-writing", { count: notesIn(room).length })];
  if (phase === "acting") return [prompt("state-acting", { proposals: numbered(proposalsIn(room)) })];
  if (phase !== "voting") return [];
  const themes = themesOf(room);
  const people = new Map(
    [...room.people, ...room.signals.flatMap(({ by }) => by ?? [])].map(({ id, name }) => [id, name]),
  );
  const named = (hasVoted: boolean): string =>
    [...people]
      .flatMap(([id, name]) => (themes.some(({ voters }) => voters.has(id)) === hasVoted ? name : []))
      .join(", ") || "nobody";
  return [
    prompt("state-voting", { themes: numbered(themes.map(({ title }) => title)) }),
    prompt("state-voters", { voted: named(true), waiting: named(false) }),
  ];
}
