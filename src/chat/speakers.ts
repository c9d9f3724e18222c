import { likeness } from "../base/likeness.ts";
import { mentionPositions, NameIndex, speechOf } from "../base/mentions.ts";
import type { Persona } from "../cast/cast.ts";
import type { Said } from "../core/log/entry.ts";
import { RECENT_LINES, type Room } from "../core/log/room.ts";

/** The cast, starting with whoever has waited longest. */
export function byRotation(room: Room): Persona[] {
  const recent = room.talk.slice(-RECENT_LINES);
  const lastSpoke = ({ code }: Persona): number =>
    recent.findLast((line) => line.type === "said" && line.speaker.code === code)?.seq ?? 0;
  return room.setup.cast.toSorted((a, b) => lastSpoke(a) - lastSpoke(b));
}

/** The cast, starting with the persona whose card is nearest to the text, and then by rotation. */
export function byFit(room: Room, text: string): Persona[] {
  const waiting = byRotation(room);
  const fits = waiting.map(({ title, persona, probes = [] }) =>
    likeness(text.slice(0, 2_000), [title, persona, ...probes].join(" ")),
  );
  return [...waiting.splice(fits.indexOf(Math.max(...fits)), 1), ...waiting];
}

/** The personas whom these turns call on, as `@Name` or by starting with `Name,`. */
export function calledIn(room: Room, turns: Said[]): string[] {
  const cast = new NameIndex(room.setup.cast, ({ name }) => [name]);
  return turns.flatMap(({ speaker, text }) => {
    const speech = speechOf(text);
    const leading = cast.at(speech);
    const matches = [
      leading && speech[leading.end] === "," ? leading : undefined,
      ...mentionPositions(speech).map((at) => cast.at(speech, at)),
    ];
    return matches.flatMap((match) => (match && match.value.code !== speaker.code ? match.value.code : []));
  });
}
