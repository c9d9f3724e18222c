import { INVISIBLE, printable } from "./invisible.ts";

const ticksAround = (code: string, least: number): string =>
  "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** Longer than any run of backticks in the code, so the code cannot end its block. */
export const fenceFor = (code: string): string => ticksAround(code, 3);

/** One line of code, between more backticks than it holds in a row. */
export function markdownCode(code: string): string {
  const lines = code.split("\n").map((each) => each.trim());
  const line = lines.join(" ").replace(/\s/g, " ").replace(INVISIBLE, "").trim();
  const ticks = ticksAround(line, 1);
  return ticks === "`" ? `\`${line}\`` : `${ticks} ${line} ${ticks}`;
}

/** Code with its lines and its spacing as they are. Every line starts with `indent`. */
export function markdownCodeBlock(code: string, indent: string): string {
  const lines = printable(code).split("\n");
  const fence = fenceFor(lines.join("\n"));
  return [fence, ...lines, fence].map((line) => indent + line).join("\n");
}
