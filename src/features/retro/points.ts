const BULLET = /^\s{0,3}(?:[-*•]|\d{1,3}[.)])\s+/;
/** As in "Went well: pairing". */
const LABEL = /^\p{L}[\p{L} ]{0,24}(?::\s+|：)\S/u;
const HEADING = /^.{1,40}[:：]$/;

const bare = (line: string): string => line.replace(BULLET, "").trim();

export const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => bare(line) || []);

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
  const lines = text.split("\n").filter((line) => bare(line) !== "");
  return lines.map((line, index) => {
    const point = bare(line);
    // A line that is no bullet, and has a label or leads in to more, is not under the heading before it.
    if (!BULLET.test(line) && (LABEL.test(line) || /[:：]$/.test(point))) heading = "";
    if (!HEADING.test(point) || index === lines.length - 1) return `${heading} ${point}`.trim();
    heading = point;
    return "";
  });
}
