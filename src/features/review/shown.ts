import type { Standing } from "./dismissals.ts";
import type { Judged } from "./findings.ts";

/** A finding as people see it, wherever it is shown. */
export interface ShownFinding extends Judged {
  /** `unconfirmed`: from an earlier review, and neither found again nor shown to be fixed. */
  state: "new" | "still open" | "unconfirmed" | "fixed" | "dismissed";
}

export const stateOf = ({ status = "new" }: Judged): "new" | "still open" | "unconfirmed" =>
  status === "new" || status === "unconfirmed" ? status : "still open";

export const shownIn = ({ findings, fixed, dismissed }: Standing): ShownFinding[] => [
  ...findings.map((finding) => ({ ...finding, state: stateOf(finding) })),
  ...fixed.map((finding) => ({ ...finding, state: "fixed" as const })),
  ...dismissed.map((finding) => ({ ...finding, state: "dismissed" as const })),
];
