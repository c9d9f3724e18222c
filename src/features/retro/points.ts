const BULLET = /^\s{0,3}(?:[-*•]|\d{1,3}[.)])\s+/;
/** As in "Went well: pairing". */
const LABEL = /^\p{L}[\p{L} ]{0,24}(?::\s+|：)\S/u;
const HEADING = /^.{1,40}[:：]$/;

export const linesOf = (text: string): string[] =>
  text.split("\n").flatMap((line) => line.replace(BULLET, "").trim() || []);

const isList = (text: string): boolean =>
  !text.includes("```") &&
  text.split("\n").filter((line) => BULLET.test(line) || LABEL.test(line)).length > 1;

/**
 * What someone wrote is one note, unless it is a list of them. A heading goes before each point under it, and leaves
 * an empty place, since a note's position is part of its id.
 */
export function pointsOf(text: string): string[] {
  if (!isList(text)) return [text.trim()].filter(Boolean);
  let heading = "";
  return linesOf(text).map((line, index, lines) => {
    if (!HEADING.test(line) || index === lines.length - 1) return `${heading} ${line}`.trim();
    heading = line;
    return "";
  });
}
