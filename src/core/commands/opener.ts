import { listOf } from "../../base/wording.ts";
import { labelOf, type Mode } from "../../cast/cast.ts";
import type { Button, Setup } from "../log/entry.ts";

const MODE_WORDS: Record<Mode, string> = {
  session: "one mind voices them all",
  subagent: "each thinks apart",
  auto: "one mind for banter, separate minds for decisions",
  "agent-team": "they answer each other",
};

export const describeMode = (mode: Mode): string => `Mode \`${mode}\`: ${MODE_WORDS[mode]}.`;

/** What a room remembers: its party's own memory, only what the channel keeps, or nothing. */
export function describeMemory(setup: Setup, channelRemembers: boolean): string {
  if (!channelRemembers) return "Memory off in this channel.";
  return setup.memory ? "Memory on." : "Memory off: they know only this channel's facts and decisions.";
}

export function describeCast({ party, cast }: Setup): string {
  const names = listOf(cast.map(labelOf));
  const who = party.openCast ? [names, "whoever the talk calls for"].filter(Boolean).join(", and ") : names;
  return party.name === listOf(cast.map(({ name }) => name)) ? who : `**${party.name}**: ${who}`;
}

export interface OpenerFacts {
  channelRemembers: boolean;
  offline: boolean;
  unresolved: string[];
  note?: string;
}

/** The host's introduction of a cast, which is the one time that the machinery is explained. */
export function openerText(setup: Setup, facts: OpenerFacts): string {
  const { offline, unresolved, channelRemembers, note } = facts;
  return [
    `${describeCast(setup)}.`,
    `${setup.cast.length === 1 ? "This is an AI persona" : "These are AI personas"}. ${describeMode(setup.mode)} ${describeMemory(setup, channelRemembers)}`,
    offline &&
      "**Offline voice:** no model is connected, so each persona only asks the questions on its card and gives no verdict. Set ANTHROPIC_API_KEY to hear them think.",
    unresolved.length > 0 && `Not seated, since no file defines them: ${listOf(unresolved)}.`,
    note,
    suggestSeparateMinds(setup),
  ]
    .filter(Boolean)
    .join("\n");
}

export const suggestSeparateMinds = ({ party, mode }: Setup): string | undefined =>
  party.contrarian && mode === "session"
    ? "One mind tends to agree with itself: `mode subagent` suits this party better."
    : undefined;

/** Asks for a topic, and opens a room on it with this party. */
export const partyButton = (label: string, id: string): Button => ({
  label,
  command: `--party "${id}" :`,
  ask: "What shall they talk about?",
});
