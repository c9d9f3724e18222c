import { listOf } from "../base/wording.ts";
import type { Persona } from "../cast/cast.ts";
import type { NewEntry, Said } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";
import { modelOf } from "../core/log/seats.ts";
import { speak, speakTogether } from "../core/steps/speak.ts";
import type { Step } from "../core/steps/step.ts";
import { messageText } from "../core/steps/transcript.ts";
import { prompt } from "./prompts.ts";
import { NEWEST_ROUND, type Round, turnsAfter } from "./round.ts";

const MOST_WALK_ONS = 12;

/** The calls that voice a round: one for each persona, or in `session` one for each model. */
export function voiceSteps(room: Room, round: Round): Step[] {
  const { cast, party } = room.setup;
  const speakers = round.speakers.flatMap((code) => cast.find((persona) => persona.code === code) ?? []);
  // Two who are asked for the best objection at once would find the same one.
  const kindFor = ({ code }: Persona): Round["kind"] =>
    round.kind === "objection" && code !== round.speakers[0] ? "clash" : round.kind;
  const sides = turnsAfter(room, round.chain?.from ?? round.upTo)
    .filter(({ seq }) => round.disputed?.includes(seq))
    .map(messageText)
    .join("\n");
  const instructionOf = (kind: Round["kind"], group: Persona[]): string =>
    [
      prompt(kind, { sides, ...partsIn(round, group) }),
      ...(party.contrarian ? [prompt("contrarian")] : []),
    ].join(" ");

  const alone = (persona: Persona): Step => ({
    key: `turn:${round.upTo}:${persona.code}`,
    who: persona.name,
    quotesTalk: true,
    promptedBy: round.promptedBy,
    async run(context) {
      const turns = await speak(context, room, persona, {
        instruction: instructionOf(kindFor(persona), [persona]),
        upTo: round.upTo,
        research: isResearcher(persona) && round.kind === "addressed",
        readsRepository: round.kind === "addressed",
      });
      return { entries: entriesFor(await context.room(), turns) };
    },
  });

  const together = (group: Persona[], walkOns: boolean): Step => ({
    key: `turns:${round.upTo}:${walkOns ? "open" : ((group[0] && modelOf(room, group[0])) ?? "")}`,
    who: listOf(group.map(({ name }) => name)) || party.name,
    thinkers: group.length > 0 ? group.map(({ name }) => name) : undefined,
    quotesTalk: true,
    promptedBy: round.promptedBy,
    async run(context) {
      // After a restart, the turns that were logged stand and only the rest are asked for.
      const spoken = new Set(turnsAfter(room, round.upTo).map(({ speaker }) => speaker.code));
      const left = group.filter(({ code }) => !spoken.has(code));
      if (left.length === 0 && (group.length > 0 || spoken.size > 0)) return {};
      await speakTogether(context, room, left, {
        instruction: instructionOf(round.kind, left),
        walkOns,
        upTo: left.length < group.length ? undefined : round.upTo,
        async onTurn(turn) {
          const entries = entriesFor(await context.room(), [turn]);
          if (entries.length > 0) await context.append(...entries);
        },
      });
      return {};
    },
  });

  // Only a reply for several can bring on a figure that has no card yet.
  const allowsWalkOns =
    party.openCast && !round.chain && round.kind !== "addressed" && cast.length < MOST_WALK_ONS;
  if (round.mode !== "session")
    return [...speakers.map(alone), ...(allowsWalkOns ? [together([], true)] : [])];
  // A reply is read by name, so a persona whose name is taken in it speaks apart.
  const namesakes = speakers.filter(
    ({ name }, index) => speakers.findIndex((other) => other.name === name) < index,
  );
  const distinct = speakers.filter((persona) => !namesakes.includes(persona));
  const byModel = [...new Set(distinct.map((persona) => modelOf(room, persona)))].flatMap((model) => {
    const group = distinct.filter((persona) => modelOf(room, persona) === model);
    return group.length === 1 ? group.map(alone) : together(group, false);
  });
  return [...(allowsWalkOns ? [together(distinct, true)] : byModel), ...namesakes.map(alone)];
}

const leadOf = ({ lead, speakers }: Round): string | undefined => lead ?? speakers[0];

/** One voice lays out a decision and the rest add what it would miss. Equal shares repeat each other, and leave no plan. */
function partsIn(round: Round, group: Persona[]): Record<"lead" | "rest", string> {
  const lead = group.find(({ code }) => code === leadOf(round));
  const rest = group.filter((persona) => persona !== lead).map(({ name }) => name);
  return { lead: lead?.name ?? "", rest: rest.join(", ") };
}

/** What is left of the newest round, if these steps that failed are among its own. */
export function failedRound(room: Room, keys: string[]): Round | undefined {
  const round = NEWEST_ROUND.read(room);
  if (!round || !voiceSteps(room, round).some(({ key }) => keys.includes(key))) return undefined;
  const spoke = turnsAfter(room, round.upTo).map(({ speaker }) => speaker.code);
  const passed = (code: string): boolean => {
    const key = `turn:${round.upTo}:${code}`;
    return room.results.has(key) && !keys.includes(key);
  };
  const speakers = round.speakers.filter((code) => !spoke.includes(code) && !passed(code));
  // Those who did speak go on to answer each other, and that is not paid for twice.
  const chain = round.chain ?? (spoke.length > 1 ? { from: round.upTo, calls: spoke.length } : undefined);
  return { ...round, speakers, chain, lead: leadOf(round) };
}

export const isResearcher = ({ capabilities = "" }: Persona): boolean =>
  /research|web search/i.test(capabilities);

/** Drops the turns of personas who were dismissed meanwhile, and adds a walk-on to the cast with its first turn. */
function entriesFor({ setup: { cast } }: Room, turns: Said[]): NewEntry[] {
  return turns.flatMap((turn): NewEntry[] => {
    const { speaker } = turn;
    if (cast.some(({ code }) => code === speaker.code)) return [turn];
    if (!speaker.code.startsWith("walk-on-")) return [];
    const persona = { ...speaker, title: "", persona: prompt("walk-on"), improvised: true };
    return [{ type: "changed", setup: { cast: [...cast, persona] } }, turn];
  });
}
