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
/** What those take where a context is small, and the least that is then worth a call. */
const AROUND_TOKENS = 3_000;
const LEAST_PORTION_TOKENS = 1_000;
/** Characters to a token of a portion, in any script. */
const PIECE_SHARE = 0.6;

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
export function linesInPortions(lines: Line[], promptLimit = Infinity): Iterable<Line[]> {
  const size = Math.min(PORTION_TOKENS, Math.max(LEAST_PORTION_TOKENS, promptLimit - AROUND_TOKENS));
  const piece = new RegExp(`[^]{1,${Math.floor(size * PIECE_SHARE)}}`, "gu");
  const pieces = lines.flatMap((line) =>
    tokensOf(line) > size ? (line.text.match(piece) ?? []).map((text) => ({ ...line, text })) : [line],
  );
  return portionsOf(pieces, tokensOf, { size });
}
