// Every way to put an address behind other words has `](` or `]:` in it, and one space there undoes it.
// So nothing here depends on how a platform pairs brackets, which differs on each.

/** A scheme or a slash, or an escape that could stand for one. `handlers[i](event)` has none. */
const ADDRESS = String.raw`[\s<>]*(?:/|[^\s<>()[\]:/\\&]*(?::\S|\\|&#?\w+;))`;
const JOINT = new RegExp(String.raw`\](?=\(${ADDRESS}|:[\s<>]*(?:[a-z]+://|mailto:))`, "gi");
const PLAIN_TARGET = /^\]\(([^\s()<>\\]+)\)/;
const LONGEST_TARGET = 500;

/** A fence at the start of its line, or a span of one line that starts a word. */
const CODE =
  /((?<=^|\n)```[\w+#.-]*\n(?=\s*[^\s`])(?:(?!```)[^])*\n```(?=\n|$)|`(?<=(?:^|\s)[(*"]{0,3}`)[^`\n]+`(?!`))/;

/**
 * Markdown in which no address hides behind other words: `[text](address)` becomes `[text] (address)`.
 * A link stays only if `isOwn` accepts its address, or if it is in what every platform shows as code.
 */
export function linksShown(text: string, isOwn: (address: string) => boolean = () => false): string {
  if (text.search(JOINT) < 0) return text;
  const shown = (prose: string): string =>
    prose.replace(JOINT, (joint, at: number) => {
      const [, target] = PLAIN_TARGET.exec(prose.slice(at, at + LONGEST_TARGET)) ?? [];
      return target && isOwn(target) ? joint : "] ";
    });
  const pieces = text.split(CODE);
  if (!isCodeCertain(pieces)) return shown(text);
  return pieces.map((piece, index) => (index % 2 ? piece : shown(piece))).join("");
}

/** Discord ends a link, bold text or a spoiler inside code if it began outside, and a table's cell ends there too. */
function isCodeCertain(pieces: string[]): boolean {
  const [prose = "", code = ""] = [0, 1].map((odd) =>
    pieces.filter((_, index) => index % 2 === odd).join(""),
  );
  if (/[`[\r]|~~~/.test(prose) || code.includes("\r")) return false;
  // Headings and tables become bold there.
  const marks = prose.replace(/[#|]/g, "$&*");
  return !["*", "_", "~", "|"].some((mark) => marks.includes(mark) && code.includes(mark));
}

/** The same for a turn that is still being written. What may yet become a link waits, so that nothing is taken back. */
export const draftShown = (text: string): string =>
  linksShown(text).replace(/(?<=\])[(:][\s<>]*[^\s<>()[\]]*$/, "");

/** With no exceptions, so also the longest that `linksShown` can make this text. */
export const everyLinkShown = (text: string): string => text.replace(JOINT, "] ");
