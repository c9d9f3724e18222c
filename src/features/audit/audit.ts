import { chatSteps } from "../../chat/chat.ts";
import { isForPersonas } from "../../core/format/cues.ts";
import type { Format } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { type Room, talkAfter } from "../../core/log/room.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import type { GitHub } from "../../material/pull-request.ts";
import { briefSteps, START } from "./brief.ts";
import { Examiner } from "./examiner.ts";
import { formatReportOf } from "./final.ts";
import type { AuditSettings } from "./permits.ts";
import { ANOTHER_ROUND, CONCLUDE } from "./posts.ts";
import { type Audit, auditIn } from "./progress.ts";
import { reportOf } from "./report.ts";
import { AUDIT_FLAGS, isOutside } from "./rules.ts";
import { Sites } from "./site.ts";

const WITHDRAWN =
  "The request was edited or deleted, so this audit is withdrawn. Start another with `@Party audit`.";

export function auditFormat(parts: { settings: AuditSettings; gitHub: GitHub }): Format {
  const sites = new Sites();
  return {
    flags: AUDIT_FLAGS,
    next(room) {
      const audit = auditIn(
        room,
        (charter, frozenAt) => new Examiner(room, charter, frozenAt, { ...parts, sites }),
      );
      if (!audit)
        return room.results.has(START)
          ? [announce("audit/withdrawn", notice(WITHDRAWN))]
          : briefSteps(room, parts);
      return audit.restingSince ? atRest(room, audit, audit.restingSince) : audit.steps;
    },
    formatReport(room) {
      const audit = auditIn(room);
      return audit && formatReportOf(reportOf(audit.facts));
    },
    standing(room) {
      const audit = auditIn(room);
      if (audit?.waiting) return "waiting";
      return audit?.facts.finished && reportOf(audit.facts).verdict !== "insufficient" ? undefined : "failed";
    },
  };
}

/** Once the result is given, personas talk about it. No model may speak for an outside agent. */
function atRest(room: Room, { waiting }: Audit, since: number): Step[] {
  const asked = room.signals.findLast(({ name, seq }) => (name === "more" || name === "next") && seq > since);
  if (!waiting && !room.setup.cast.some(isOutside)) return chatSteps(room, since);
  const said = talkAfter(room, since).find(isForPersonas);
  if (!asked && !said) return [];
  const buttons = waiting ? [ANOTHER_ROUND, CONCLUDE] : [ANOTHER_ROUND];
  const text = "The auditors speak only in rounds, and will hear what is written here in the next one.";
  return [announce(`audit/hint-${asked?.seq ?? since}`, notice(text, { buttons }))];
}
