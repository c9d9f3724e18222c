import { promptFile } from "../../base/prompt-file.ts";
import { listOf } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import type { NewEntry, Said } from "../../log/entry.ts";
import type { Room } from "../../log/room.ts";
import { speak, speakTogether } from "../../steps/speak.ts";
import type { Step } from "../../steps/step.ts";
import { type Round, turnsAfter } from "./round.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

const MOST_WALK_ONS = 12;

/** The calls that voice a round: one for each persona, or in `session` one for each model. */
export function voiceSteps(room: Room, round: Round): Step[] {
  const { cast, party } = room.setup;
  const speakers = round.speakers.flatMap((code) => cast.find((persona) => persona.code === code) ?? []);
  // Two who are asked for the best objection at once would find the same one.
  const kindFor = ({ code }: Persona): Round["kind"] =>
    round.kind === "objection" && code !== round.speakers[0] ? "clash" : round.kind;
  const instructionOf = (kind: Round["kind"]): string =>
    [prompt(kind), ...(party.contrarian ? [prompt("contrarian")] : [])].join(" ");
  const isInCast = (persona: Persona): boolean => room.setup.cast.some(({ code }) => code === persona.code);

  const alone = (persona: Persona): Step => ({
    key: `turn:${round.upTo}:${persona.code}`,
    who: persona.name,
    async run(desk) {
      const turns = await speak(desk, room, persona, {
        instruction: instructionOf(kindFor(persona)),
        upTo: round.upTo,
        research: isResearcher(persona) && round.kind === "addressed",
      });
      return { entries: isInCast(persona) ? turns : [] };
    },
  });

  const together = (group: Persona[], walkOns: boolean): Step => ({
    key: `turns:${round.upTo}:${walkOns ? "open" : (group[0]?.model ?? "")}`,
    who: listOf(group.map(({ name }) => name)) || party.name,
    async run(desk) {
      // After a restart, the turns that were logged stand and only the rest are asked for.
      const spoken = new Set(turnsAfter(room, round.upTo).map(({ speaker }) => speaker.code));
      const left = group.filter(({ code }) => !spoken.has(code));
      if (left.length === 0 && (group.length > 0 || spoken.size > 0)) return {};
      const newcomers: Persona[] = [];
      await speakTogether(desk, room, left, {
        instruction: instructionOf(round.kind),
        walkOns,
        upTo: left.length < group.length ? undefined : round.upTo,
        onTurn: (turn) => desk.append(...seatIfNew(room, newcomers, turn), turn),
      });
      return {};
    },
  });

  // Only a reply for several can bring on a figure that has no card yet.
  const opensDoor =
    party.openCast && !round.chain && round.kind !== "addressed" && cast.length < MOST_WALK_ONS;
  if (round.mode !== "session")
    return opensDoor && round.kind === "opening"
      ? [...speakers.map(alone), together([], true)]
      : speakers.map(alone);
  if (opensDoor) return [together(speakers, true)];
  return [...new Set(speakers.map(({ model }) => model))].flatMap((model) => {
    const group = speakers.filter((persona) => persona.model === model);
    return group.length === 1 ? group.map(alone) : together(group, false);
  });
}

export const isResearcher = ({ capabilities = "" }: Persona): boolean =>
  /research|web search/i.test(capabilities);

/** A walk-on joins the cast with its first turn, which is all the card that it has. */
function seatIfNew(room: Room, newcomers: Persona[], { speaker }: Said): NewEntry[] {
  const seated = [
    ...room.setup.cast,
    ...newcomers.filter(({ code }) => !room.setup.cast.some((other) => other.code === code)),
  ];
  if (!speaker.code.startsWith("walk-on-") || seated.some(({ code }) => code === speaker.code)) return [];
  const persona = { ...speaker, title: "", persona: prompt("walk-on"), improvised: true };
  newcomers.push(persona);
  return [{ type: "changed", setup: { cast: [...seated, persona] } }];
}
