import { visibleLine } from "./invisible.ts";

/** One line of code, between more backticks than it holds in a row. */
export function markdownCode(code: string): string {
  const line = visibleLine(code);
  const ticks = "`".repeat(
    (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1,
  );
  return ticks === "`" ? `\`${line}\`` : `${ticks} ${line} ${ticks}`;
}
