import { portionsOf } from "../base/lists.ts";
import { estimateTokens } from "../base/wording.ts";
import { isHeard, isRefuted, type Line } from "../core/log/room.ts";
import { material } from "../core/steps/material.ts";
import { messageText } from "../core/steps/transcript.ts";
import { wallClock } from "../dates/zones.ts";
import type { Block } from "../models/call.ts";

/** Leaves room in one prompt for the rules, the memory brief and the task. */
const PORTION_TOKENS = 50_000;
/** What the tags around a line take. */
const TAG_TOKENS = 25;
/** This many characters fit a portion in any script. */
const PIECE = /[^]{1,30000}/gu;

export const tokensOf = (line: Line): number => estimateTokens(line.text) + TAG_TOKENS;

/** People's time zones, by their ids. */
export type Zones = ReadonlyMap<string, string | undefined>;

/** The day of each line for its author, whose "tomorrow" is counted from it. Other lines keep the last zone. */
function daysOf(lines: Line[], zones?: Zones): string[] {
  let zone: string | undefined;
  return lines.map((line) => {
    if (isHeard(line)) zone = zones?.get(line.author.id) ?? zone;
    return new Date(zone ? wallClock(line.at, zone) : line.at).toUTCString().slice(0, 16);
  });
}

/** Lines for a call that reads only these. Each day is dated, attachments are only named, and refuted turns are left out. */
export function excerptOf(given: Line[], zones?: Zones): Block {
  const lines = given.filter((line) => !isRefuted(line));
  const days = daysOf(lines, zones);
  const text = lines.flatMap((line, index) => [
    ...(days[index] === days[index - 1] ? [] : [`[${days[index]}]`]),
    messageText(line),
    ...((isHeard(line) ? line.attachments : line.documents) ?? []).map(({ name }) =>
      material("attached", name),
    ),
  ]);
  return { kind: "text", text: text.join("\n") };
}

/** Divides lines into runs that each fit a prompt. A line too long for one is divided too, never cut. */
export const linesInPortions = (lines: Line[]): Iterable<Line[]> =>
  portionsOf(lines.flatMap(piecesOf), tokensOf, { size: PORTION_TOKENS });

const piecesOf = (line: Line): Line[] =>
  tokensOf(line) > PORTION_TOKENS
    ? (line.text.match(PIECE) ?? []).map((text) => ({ ...line, text }))
    : [line];
