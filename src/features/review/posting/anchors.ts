import { z } from "zod";
import type { Location } from "../../../material/diff-quotes.ts";
import type { CodeLine } from "../../../material/diff.ts";

/** The lines that a comment is on. */
export const Anchor = z.object({
  path: z.string(),
  first: z.number(),
  last: z.number(),
  removed: z.boolean(),
});
export type Anchor = z.infer<typeof Anchor>;

/** As much of a place as lies in one hunk of the patch. GitHub refuses a whole review for one line that does not. */
export function anchorOf({ file, line, lastLine, removed }: Location, patch: CodeLine[]): Anchor | undefined {
  let anchor: Anchor | undefined;
  for (const [sign, number] of patch) {
    if (sign === "@" && anchor) break;
    if (sign === "@" || (sign === "-") !== removed || number < line || number > lastLine) continue;
    anchor = { path: file, first: anchor?.first ?? number, last: number, removed };
  }
  return anchor;
}
