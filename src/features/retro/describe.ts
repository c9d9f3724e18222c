import type { Person } from "../../base/place.ts";
import { shorten } from "../../base/wording.ts";
import type { Room } from "../../core/log/room.ts";
import { whoHasDone, whoHasNot } from "./progress.ts";
import { prompt } from "./prompts.ts";
import { phaseOf, proposalsIn, takenIn } from "./state.ts";
import { themesOf, topThemes } from "./themes.ts";

const named = (people: Person[]): string => people.map(({ name }) => name).join(", ") || "nobody";

/** It says who has written or voted, and never what, for what, or whether there are anonymous notes. */
export function describeRetro(room: Room): string[] {
  const phase = phaseOf(room);
  if (phase === "acting") {
    const taken = takenIn(room);
    const proposals = proposalsIn(room).map((text, index) => {
      const owner = taken.get(index + 1)?.owner;
      return `${index + 1}. ${text}${owner ? ` (taken by ${owner.name})` : ""}`;
    });
    return [prompt("state-acting"), ...proposals];
  }
  if (phase === "probing")
    return [
      prompt("state-probing", {
        themes: topThemes(room)
          .map(({ title }) => title)
          .join("; "),
      }),
    ];
  if (phase !== "writing" && phase !== "voting") return [];
  const people = { done: named(whoHasDone(room, phase)), waiting: named(whoHasNot(room, phase)) };
  if (phase === "writing")
    return [prompt("state-writing"), prompt("state-forms"), prompt("state-writers", people)];
  const themes = themesOf(room).map(({ number, title }) => `${number}. ${shorten(title, 80)}`);
  return [prompt("state-voting"), ...themes, prompt("state-voters", people)];
}
