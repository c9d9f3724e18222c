import { shorten } from "../base/wording.ts";
import type { Persona } from "../cast/cast.ts";
import { isSaid, type Room } from "../core/log/room.ts";
import { prompt } from "./prompts.ts";

const MOST_LINES = 5;
const LINE_LENGTH = 300;

/** A persona that was made up in this room, with a card that holds outside it. A walk-on's is its own lines. */
export function lastingCard(room: Room, persona: Persona): Persona {
  const turns = room.talk.filter(isSaid).filter(({ speaker }) => speaker.code === persona.code);
  const questions = turns.flatMap(({ text }) =>
    text.split(/(?<=[.!?])\s+/).filter((sentence) => sentence.endsWith("?") && sentence.length < LINE_LENGTH),
  );
  const probes = persona.probes ?? [...new Set(questions)].slice(0, MOST_LINES);
  if (!persona.code.startsWith("walk-on-")) return { ...persona, probes };
  const lines = turns.slice(0, MOST_LINES).map(({ text }) => `"${shorten(text, LINE_LENGTH)}"`);
  return {
    ...persona,
    probes,
    persona: prompt("kept", { party: room.setup.party.name, lines: lines.join("\n") }),
  };
}
