import { listOf, shorten } from "../../base/wording.ts";
import { labelOf, type Mode } from "../../cast/cast.ts";
import { topicInBrief } from "../../material/topic-in-brief.ts";
import type { Button, Setup } from "../log/entry.ts";
import { splitPost } from "../room/split.ts";
import { t } from "./lines.ts";

export const describeMode = (mode: Mode): string => t(`mode.${mode}`);

/** What a room remembers: its party's own memory, only what the channel keeps, or nothing. */
export function describeMemory(setup: Setup, channelRemembers: boolean): string {
  if (!channelRemembers) return t("opener.channelMemoryOff");
  return t(setup.memory ? "opener.memoryOn" : "opener.memoryOff");
}

export function describeCast({ party, cast }: Setup): string {
  const names = cast.map(labelOf);
  const who =
    party.openCast && cast.length === 0
      ? t("opener.openCast")
      : t(party.openCast ? "opener.namesAndOpenCast" : "opener.names", { names });
  return party.name === listOf(cast.map(({ name }) => name)) ? who : `**${party.name}**: ${who}`;
}

export const threadTitle = (party: string | undefined, topic: string): string =>
  shorten([party, topicInBrief(topic)].filter(Boolean).join(": "), 90);

export interface OpenerFacts {
  offline: boolean;
  unresolved: string[];
  note?: string;
}

/** The host's introduction of a cast. Its mode and memory are under `who`. */
export function openerText(setup: Setup, facts: OpenerFacts): string {
  const { offline, unresolved, note } = facts;
  return [
    describeCast(setup),
    t(setup.cast.length === 1 ? "opener.onePersona" : "opener.personas"),
    offline && t("opener.offline"),
    unresolved.length > 0 && t("opener.unresolved", { names: unresolved }),
    note,
    suggestSeparateMinds(setup),
  ]
    .filter(Boolean)
    .join("\n");
}

/** Space for the line that says who stopped or ended the room. */
const STATE_LINE = `\n\n${"x".repeat(120)}`;

/** An opener must be one post to be kept up to date, so what does not fit follows in the thread. */
export function inOnePost(
  text: string,
  fits: (introduction: string) => boolean,
): { introduction: string; overflow: string } {
  const [introduction = text] = splitPost(text, (part) => fits(part + STATE_LINE));
  return { introduction, overflow: text.slice(introduction.length).trim() };
}

export const suggestSeparateMinds = ({ party, mode, unattended }: Setup): string | undefined =>
  party.contrarian && mode === "session" && !unattended ? t("opener.separateMinds") : undefined;

/** Whatever follows this is the topic of a room with that party. */
export const partyCommand = (id: string): string => `--party "${id}" :`;

/** Asks for a topic, and opens a room on it with this party. */
export const partyButton = (label: string, id: string): Button => ({
  label,
  command: partyCommand(id),
  ask: t("open.formField"),
});
