import { sha256 } from "../../base/digest.ts";
import type { Finding } from "./findings.ts";
import type { Report } from "./report.ts";

/** A finding as people see it, wherever it is shown. */
export interface ShownFinding extends Finding {
  /** From the file and the code that it first quoted, so it holds across pushes and runs. */
  id: string;
  /** What people call it in the room, as in `dismiss 3`. */
  number: number;
  /** Code that takes the place of the whole lines `line` to `lastLine`, where the fix is exactly that. */
  replacement?: string;
  /** `unconfirmed`: from an earlier review, and neither found again nor shown to be fixed. */
  state: "new" | "still open" | "unconfirmed" | "fixed" | "dismissed";
}

export const shownIn = ({ findings, fixed }: Report): ShownFinding[] =>
  [
    ...findings.map((each) => ({
      ...each,
      state: !each.status || each.status === "new" ? ("new" as const) : ("still open" as const),
    })),
    ...fixed.map((each) => ({ ...each, state: "fixed" as const })),
  ].map((each, index) => ({
    ...each,
    id: sha256(`${each.file}\n${each.quote.replace(/\s+/g, "")}`).slice(0, 12),
    number: index + 1,
  }));
