/** The first row holds the headings. */
export type Table = string[][];

export type Unit = "ms" | "s" | "MB" | "x" | "";
export type Target = { atMost: number } | { atLeast: number };

const MISSED = "**missed**";

export function show(value: number, unit: Unit = ""): string {
  if (!Number.isFinite(value)) throw new Error(`A figure came out as ${value}`);
  if (unit === "x") return `${value.toFixed(2)}x`;
  if (unit === "s") return `${value.toFixed(2)} s`;
  return `${Math.round(value).toLocaleString("en-GB")} ${unit}`.trim();
}

export const seconds = (ms: number): string => show(ms / 1000, "s");

/** A row for `targets`: what was measured, beside what it should be. */
export function figure(name: string, value: number, unit: Unit, target: Target): string[] {
  const [words, limit, met] =
    "atMost" in target
      ? ["at most", target.atMost, value <= target.atMost]
      : ["at least", target.atLeast, value >= target.atLeast];
  const wanted = `${words} ${limit.toLocaleString("en-GB")}${unit === "x" ? "" : " "}${unit}`.trim();
  return [name, show(value, unit), wanted, met ? "met" : MISSED];
}

export const targets = (figures: string[][]): Table => [
  ["Figure", "Measured", "Target", "Result"],
  ...figures,
];

export const missedIn = (table: Table): string[] =>
  table
    .filter((row) => row.includes(MISSED))
    .map(([name, value, wanted]) => `${name}: ${value}, not ${wanted}`);

/** Padded as the formatter would pad it, which also reads well in a terminal. */
export function markdownOf([headings = [], ...rows]: Table): string {
  const widths = headings.map((heading, at) =>
    Math.max(3, heading.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  return [headings, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, at) => (row[at] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}
