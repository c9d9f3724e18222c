import { chatFormat, chatSteps } from "../../chat/chat.ts";
import type { Format } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { announce, type Step, stepFor } from "../../core/steps/step.ts";
import { SEVERITIES } from "../../debate/findings.ts";
import { type Standing, withDismissals } from "./dismissals.ts";
import { droppedPastGate, failsGate, gateOf } from "./gate.ts";
import { codeResult, type Due, type History, historyOf, type Reviewed, sourcesOf } from "./history.ts";
import { inheritedResult, type OtherReviews } from "./inherited.ts";
import { t } from "./lines.ts";
import { formatReportOf } from "./record.ts";
import { combined, hasFailures, isComplete } from "./report.ts";
import { bringsChange } from "./requests.ts";
import { type ShownFinding, shownIn } from "./shown.ts";
import { stepsOf } from "./steps.ts";
import { type CodeSources, readSubmission, withSurroundings } from "./submission.ts";
import { TreeFinder } from "./trees.ts";

/** Reviews the code in each message that brings some, one after another, and talks in between. */
export function reviewFormat(from: CodeSources, others?: OtherReviews): Format {
  const { gitHub } = from;
  const trees = new TreeFinder(from);

  function stepsFor(room: Room, due: Due): Step[] {
    if (due.to === "review") return stepsOf(room, due.review, trees, others);
    if (due.to === "say unchanged") return [announce(due.key, notice(t("review.unchanged")))];
    if (due.to === "pass over") return [announce(codeResult(due.key).key)];
    const { key, message } = due;
    const reading = stepFor(codeResult(key), {
      who: t("name"),
      async run(context) {
        if (context.offline) return { entries: [notice(t("noModel"))] };
        const submission = await readSubmission(room, message, from, context.signal);
        const value = await withSurroundings(submission, await trees.open(room, submission, context));
        // Code loses no word that an edit takes out of the talk. A card that was made up in the room must.
        const verbatim = !value.reviewers.some(({ improvised }) => improvised);
        const sources = sourcesOf(message);
        const inherited = await others?.read(room, value, context.signal);
        const entries = inherited?.findings.length
          ? [inheritedResult(key).entry(inherited, { sources })]
          : [];
        return { value, verbatim, sources, entries };
      },
    });
    return [reading];
  }

  return {
    suitsAnyParty: true,
    isConversation: true,
    needsMaterial: true,
    fetchesLink: (link) => from.gitHub.linksIn(link).length > 0,
    flags: { "fail-on": SEVERITIES },
    isWork: (message) => bringsChange(message, gitHub),
    retryCommands(room) {
      const { due, failed, current } = historyOf(room, gitHub);
      const last = current.at(-1);
      return !due && (failed || (last && hasFailures(last.report))) ? ["more"] : [];
    },
    next(room) {
      const { due, hasCode, answered } = historyOf(room, gitHub);
      if (due) return stepsFor(room, due);
      if (hasCode || !gateOf(room)) return chatSteps(room, answered);
      return [
        announce("review/gate", notice(t("noCode"))),
        ...(room.setup.unattended ? [] : chatSteps(room, room.since)),
      ];
    },
    helpNow(room) {
      const history = historyOf(room, gitHub);
      if (!history.hasCode) return { text: t("now.noCode"), without: ["dismiss", "post"] };
      const [first] = standingIn(room, history)?.findings ?? [];
      return first ? { text: t("now.findings", { number: first.number }) } : { without: ["dismiss"] };
    },
    formatReport(room) {
      const history = historyOf(room, gitHub);
      const standing = standingIn(room, history);
      const formatReport = standing && formatReportOf(standing);
      if (!history.due) return formatReport;
      const caveats = [t("unfinished"), ...(formatReport?.caveats ?? [])];
      return { data: {}, sections: [], ...formatReport, caveats };
    },
    runStatus(room) {
      const history = historyOf(room, gitHub);
      const report = standingIn(room, history);
      if (report?.findings.some(({ severity }) => failsGate(room, severity))) return "finding";
      if (history.due || history.failed || (report && !isComplete(report))) return "failed";
      // All that it was given could not be read.
      if (!report && room.talk.some((line) => line.type === "heard" && line.unread)) return "failed";
      if (gateOf(room) && (!(report?.parts || report?.sameLines) || droppedPastGate(room, report)))
        return "failed";
      return chatFormat.runStatus?.(room);
    },
  };
}

/** All that stands in the room, whichever change it is about. */
function standingIn(room: Room, { current: [first, ...others] }: History): Standing | undefined {
  return first && withDismissals(room, others.map(({ report }) => report).reduce(combined, first.report));
}

export interface FinishedReview extends Reviewed {
  report: Standing;
  findings: ShownFinding[];
}

/** The newest review that has its summary. */
export function latestReview(room: Room, { gitHub }: CodeSources): FinishedReview | undefined {
  const latest = historyOf(room, gitHub).current.at(-1);
  if (!latest) return undefined;
  const report = withDismissals(room, latest.report);
  return { ...latest, report, findings: shownIn(report) };
}
