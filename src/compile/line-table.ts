// Where each line of the compiled program came from. A source map says the same, but takes 30 MB once it is read.
// Under each source's path is a row for each compiled line: its number, then COLUMN=LINE for each stretch, last first.
import { SourceMap, type SourceMapPayload } from "node:module";

export function lineTable(program: string, sourceMap: string): string {
  const map = new SourceMap(JSON.parse(sourceMap) as SourceMapPayload);
  let [table, lastSource] = ["", ""];
  for (const [line, { length }] of program.split("\n").entries()) {
    const starts = new Map<number, number>();
    for (let column = length; column >= 0;) {
      const found = map.findEntry(line, column);
      if (!("originalSource" in found && found.originalSource) || found.generatedLine !== line) break;
      if (found.originalSource !== lastSource) table += `\n${(lastSource = found.originalSource)}`;
      starts.set(found.originalLine, found.generatedColumn);
      column = found.generatedColumn - 1;
    }
    const stretches = [...starts].map(([from, column]) => `${column + 1}=${from + 1}`);
    if (stretches.length > 0 && lastSource.startsWith("../")) table += `\n${line + 1} ${stretches.join(" ")}`;
  }
  return `${table}\n`;
}

/** The path is from dist/. Lines and columns count from 1, as in a stack trace. */
export function sourceIn(
  table: string,
  line: number,
  column: number,
): { path: string; line: number } | undefined {
  const row = table.indexOf(`\n${line} `);
  if (row < 0) return undefined;
  const textAt = (start: number): string => table.slice(start + 1, table.indexOf("\n", start + 1));
  const stretches = [...textAt(row).matchAll(/(\d+)=(\d+)/g)];
  const stretch = stretches.find(([, start]) => Number(start) <= column) ?? stretches.at(-1);
  return { path: textAt(table.lastIndexOf("\n../", row)), line: Number(stretch?.[2]) };
}
