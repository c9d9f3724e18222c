import { chatSteps } from "../../chat/chat.ts";
import { isForPersonas } from "../../core/format/cues.ts";
import type { Format } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { type Room, talkAfter } from "../../core/log/room.ts";
import { MORE, NEXT } from "../../core/log/signals.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { withCaveat } from "../../record/format-report.ts";
import { type AuditParts, briefSteps } from "./brief.ts";
import { CopiesPool } from "./copies.ts";
import { formatReportOf } from "./document.ts";
import { t } from "./lines.ts";
import { anotherRoundButton, concludeButton } from "./posts.ts";
import { type Audit, auditIn } from "./progress.ts";
import { reportOf } from "./report.ts";
import { RESEAT } from "./reseat.ts";
import { AUDIT_FLAGS, isOutside } from "./rules.ts";
import { SeatCaller } from "./seat-caller.ts";
import { PLAN } from "./stored.ts";

export function auditFormat(parts: AuditParts): Format {
  const pool = new CopiesPool();
  return {
    flags: AUDIT_FLAGS,
    fetchesLink: (link) => parts.gitHub.linksIn(link).length > 0,
    next(room) {
      const audit = auditIn(room, (plan, at) => new SeatCaller(room, plan, at, parts.settings, pool));
      if (!audit)
        return PLAN.logged(room)
          ? [announce("audit/withdrawn", notice(t("withdrawn")))]
          : briefSteps(room, parts);
      const told = PLAN.logged(room)?.reworded ? [announce("audit/reworded", notice(t("reworded")))] : [];
      return [...told, ...(audit.idleSince ? whileIdle(room, audit, audit.idleSince) : audit.steps)];
    },
    retryCommands(room) {
      const audit = auditIn(room);
      if (!audit?.idleSince) return audit && [];
      if (audit.state.stop === "too-few") return [RESEAT];
      if (audit.state.vetoes.at(-1)?.absent.length) return audit.mayVetoAgain ? ["veto"] : [];
      return audit.state.stages.at(-1)?.absent.length ? ["steer"] : [];
    },
    helpNow(room) {
      const audit = auditIn(room);
      return {
        text: t(audit ? "now.rounds" : "now.brief"),
        without: [...(audit?.waiting ? [] : ["conclude"]), ...(audit?.mayVetoAgain ? [] : ["veto"])],
      };
    },
    formatReport(room) {
      const audit = auditIn(room);
      const report = audit && formatReportOf(reportOf(audit.state));
      return report && withCaveat(report, PLAN.logged(room)?.reworded && t("reworded"));
    },
    runStatus(room) {
      const audit = auditIn(room);
      if (audit?.waiting) return "waiting";
      return audit?.state.finished && reportOf(audit.state).verdict !== "insufficient" ? undefined : "failed";
    },
  };
}

/** Once the result is given, personas talk about it. No model may speak for an outside agent. */
function whileIdle(room: Room, { waiting }: Audit, since: number): Step[] {
  const asked = room.signals.findLast((signal) => signal.seq > since && (MORE.is(signal) || NEXT.is(signal)));
  if (!waiting && !room.setup.cast.some(isOutside)) return chatSteps(room, since);
  const said = talkAfter(room, since).find(isForPersonas);
  if (!asked && !said) return [];
  const buttons = waiting ? [anotherRoundButton(), concludeButton()] : [anotherRoundButton()];
  return [announce(`audit/hint-${asked?.seq ?? since}`, notice(t("onlyInRounds"), { buttons }))];
}
