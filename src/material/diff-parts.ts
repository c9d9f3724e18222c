import { estimateTokens } from "../base/wording.ts";
import type { CodeFile, CodeLine } from "./diff.ts";

/** What one prompt holds of the code. A file that is too large for one goes on in the next. */
export interface Part {
  files: { path: string; change: string; text: string }[];
}

/** Every line, numbered, in parts of at most `tokens`. A file is only divided if no part could hold it. */
export function partsOf(files: CodeFile[], tokens: number): Part[] {
  const parts: Part[] = [];
  let space = 0;
  for (const { path, change, lines } of files) {
    const heading = estimateTokens(path + change) + 15;
    const rows = lines.flatMap((line) => rowsOf(line, Math.floor(tokens / 2)));
    for (const [index, piece] of piecesOf(rows, tokens - heading).entries()) {
      if (piece.tokens + heading > space) {
        parts.push({ files: [] });
        space = tokens;
      }
      space -= piece.tokens + heading;
      const text = piece.rows.join("\n");
      parts.at(-1)?.files.push({ path, change: index === 0 ? change : `${change}, continued`, text });
    }
  }
  return parts;
}

/** A line of more than `width` characters takes several rows, each under the line's number. */
function rowsOf([sign, number, text]: CodeLine, width: number): string[] {
  if (sign === "@") return [`@@ ${text}`];
  const pieces = text.length > width ? (text.match(new RegExp(`[^]{1,${width}}`, "gu")) ?? []) : [text];
  return pieces.map((piece) => `${number} ${sign}${piece}`);
}

function piecesOf(rows: string[], tokens: number): { rows: string[]; tokens: number }[] {
  const pieces: { rows: string[]; tokens: number }[] = [];
  for (const row of rows) {
    const size = estimateTokens(`${row}\n`);
    let piece = pieces.at(-1);
    if (!piece || piece.tokens + size > tokens) pieces.push((piece = { rows: [], tokens: 0 }));
    piece.rows.push(row);
    piece.tokens += size;
  }
  return pieces;
}
