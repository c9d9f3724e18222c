import { shorten } from "../base/wording.ts";
import type { FormatReport } from "./format-report.ts";
import { type Html, markup } from "./html.ts";

type Movement = NonNullable<FormatReport["movements"]>[number];

const WIDTH = 380;
const LEFT = 104;
const RIGHT = 34;
const AXIS = 24;
const LANE_TITLE = 36;
const TRACK = 16;
const GAP = 6;

/** A band for each position and a line for each speaker, which crosses bands when they change their mind. */
export function movementFigure(
  { title, rounds, rows }: Movement,
  absent: string,
  tintOf: (name: string) => string,
): Html {
  const held = new Set(rows.flatMap(({ positions }) => positions));
  const lanes = [
    ...[...held].filter((position) => position !== null).sort(),
    ...(held.has(null) ? [null] : []),
  ];

  let bottom = AXIS;
  const bands = lanes.map((position) => {
    const top = bottom;
    const visitors = rows.filter(({ positions }) => positions.includes(position));
    bottom += LANE_TITLE + visitors.length * TRACK + GAP;
    return { position, top, height: bottom - top - GAP, visitors };
  });
  const xOf = (round: number): number =>
    Math.round(LEFT + (round * (WIDTH - LEFT - RIGHT)) / Math.max(rounds.length - 1, 1));

  const lines = rows.map((row) => {
    const points = row.positions.map((position, round) => {
      const band = bands.find((candidate) => candidate.position === position);
      const y = band ? band.top + LANE_TITLE + band.visitors.indexOf(row) * TRACK : 0;
      return { x: xOf(round), y, present: position !== null };
    });
    const curves = points.map(({ x, y }, round) => {
      const from = points[round - 1];
      return from ? `C${(from.x + x) / 2} ${from.y} ${(from.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    });
    return markup`<g class="${tintOf(row.name)}"><path d="${curves.join(" ")}"/>
      <text class="who" x="${LEFT - 10}" y="${(points[0]?.y ?? 0) + 4}">${shorten(row.name, 12)}</text>
      ${points.map(({ x, y, present }) => markup`<circle class="${present ? "held" : "absent"}" cx="${x}" cy="${y}" r="4"/>`)}</g>`;
  });

  const inWords = rows.map(
    ({ name, positions }) => `${name}: ${positions.map((position) => position ?? absent).join(" → ")}`,
  );
  return markup`<figure class="card"><figcaption dir="auto">${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${bottom}" role="img" aria-label="${inWords.join("; ")}">
    ${rounds.map((round, index) => markup`<text class="round" x="${xOf(index)}" y="13">${shorten(round, 11)}</text>`)}
    ${bands.map(
      ({ position, top, height }) => markup`<rect y="${top}" width="${WIDTH}" height="${height}" rx="8"/>
        <text class="lane" x="10" y="${top + 18}">${shorten(position ?? absent, 46)}</text>`,
    )}
    ${lines}</svg></figure>`;
}
