import { z } from "zod";
import { declareSignal } from "../../core/log/declared.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import type { Judged } from "./findings.ts";
import { t } from "./lines.ts";
import type { Report } from "./report.ts";

/** `reason` is the `commandId` of the line that says why. The words stay in the talk, where they can be deleted. */
export const DISMISS = declareSignal(
  "dismiss",
  z.object({ number: z.number(), id: z.string(), reason: z.string().optional() }),
);

type Dismissal = ReturnType<typeof DISMISS.all>[number];

/** An edited diff is numbered afresh, so the id must agree too. */
export const dismissalOf = (room: Room, { number, id }: Judged): Dismissal | undefined =>
  DISMISS.all(room).find(({ value }) => value.number === number && value.id === id);

/** A report as it stands now. The stored one keeps what people dismissed among its findings, to know it again. */
export interface Standing extends Report {
  dismissed: (Judged & { by: string; reason: string })[];
}

export function withDismissals(room: Room, report: Report): Standing {
  const standing: Standing = { ...report, findings: [], dismissed: [] };
  for (const finding of report.findings) {
    const dismissal = dismissalOf(room, finding);
    if (!dismissal && !finding.dismissed) {
      standing.findings.push(finding);
      continue;
    }
    const by = dismissal?.by ?? finding.dismissed?.by;
    const why = dismissal?.value.reason;
    const line = why && room.talk.findLast((each) => isHeard(each) && each.commandId === why);
    const reason = line ? line.text : "";
    standing.dismissed.push({ ...finding, dismissed: { by }, by: by?.name ?? t("someone"), reason });
  }
  return standing;
}
