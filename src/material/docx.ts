import { Problem } from "../base/problem.ts";
import { t } from "./lines.ts";
import { partsOf } from "./zip.ts";

/** The body first. Tracked deletions are `delText`, so they are passed over. */
const PARTS = ["document", "footnotes", "endnotes", "comments"].map((name) => `word/${name}.xml`);
/** Settings, which have a `tab` of their own; text that was moved away; and a second copy of each text box. */
const UNSHOWN = new Set(["pPr", "moveFrom", "Fallback"]);
const MARKS = new Map([
  ["tab", "\t"],
  ["br", "\n"],
  ["cr", "\n"],
  ["noBreakHyphen", "-"],
]);

export const isDocx = (name: string): boolean => /\.docx$/i.test(name);

/** A Word document's words: a line for each paragraph, and for each row of a table. */
export async function docxText(bytes: Uint8Array, mostCharacters: number): Promise<string> {
  const tooLarge = (): Problem => new Problem(t("docx.tooLarge"));
  let text = "";
  let [unshown, cells, inText] = [0, 0, false];
  function add(more: string): void {
    if (unshown === 0) text += more;
    if (text.length > mostCharacters) throw tooLarge();
  }
  try {
    const parts = await partsOf(bytes, tooLarge);
    if (!parts.some(({ path }) => path === PARTS[0])) throw new Problem(t("docx.broken"));
    for (const path of PARTS) {
      await parts
        .find((part) => part.path === path)
        ?.read({
          open(tag) {
            if (UNSHOWN.has(tag)) unshown++;
            if (tag === "tc") cells++;
            inText = tag === "t";
            add(MARKS.get(tag) ?? "");
          },
          text: (words) => add(inText ? words : ""),
          close(tag) {
            inText = false;
            if (UNSHOWN.has(tag)) unshown--;
            if (tag === "p") add(cells > 0 ? " " : "\n");
            if (tag === "tr") add("\n");
            if (tag !== "tc") return;
            cells--;
            add("| ");
          },
        });
    }
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(t("docx.broken"));
  }
  if (!text.trim()) throw new Problem(t("docx.noText"));
  return text.trim();
}
