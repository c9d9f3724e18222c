import { sha256 } from "../../base/digest.ts";
import { paragraphs } from "../../base/wording.ts";
import { chatFormat, chatSteps } from "../../chat/chat.ts";
import type { Format } from "../../core/format/format.ts";
import { type DeclaredResult, declareResult } from "../../core/log/declared.ts";
import { type Heard, type Logged, notice, type Said } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ownTurn } from "../../core/steps/speak.ts";
import { announce, type Outcome, type Step, stepFor } from "../../core/steps/step.ts";
import { rankOf, SEVERITIES } from "../../debate/findings.ts";
import { progressOf } from "../../debate/rounds.ts";
import { t } from "./lines.ts";
import { isComplete, Report, reportOf } from "./report.ts";
import { requestsIn } from "./requests.ts";
import { type Review, reviewDebate, type ReviewRound } from "./reviewers.ts";
import { type ShownFinding, shownIn } from "./shown.ts";
import { type CodeSources, partsFor, readSubmission, Submission } from "./submission.ts";
import { formatReportOf, summaryOf } from "./summary.ts";

/** A step holds its whole prompt until it is answered, so a review in many parts takes a few at a time. */
const MOST_AT_ONCE = 25;

const READ = "/read";
const codeResult = (key: string): DeclaredResult<Submission> => declareResult(key + READ, Submission);
const reportResult = (key: string): DeclaredResult<Report> => declareResult(`${key}/report`, Report);

interface Reviews {
  hasCode: boolean;
  /** What the first unfinished review needs. */
  steps: Step[];
  latest?: Report;
  reviewed?: Pick<FinishedReview, "key" | "sources" | "submission">;
  /** The newest code could not be fetched. */
  unfetched?: boolean;
  /** Reviews have answered everything up to this entry. */
  answered: number;
}

/** Reviews the code in each message that brings some, one after another, and talks in between. */
export function reviewFormat(from: CodeSources): Format {
  return {
    suitsAnyParty: true,
    isConversation: true,
    needsMaterial: true,
    fetchesLink: (link) => from.gitHub.linksIn(link).length > 0,
    flags: { "fail-on": SEVERITIES },
    next(room) {
      const reviews = reviewsIn(room, from);
      if (reviews.steps.length > 0) return reviews.steps;
      if (reviews.hasCode || thresholdOf(room) === undefined) return chatSteps(room, reviews.answered);
      return [
        announce("review/gate", notice(t("noCode"))),
        ...(room.setup.unattended ? [] : chatSteps(room, room.since)),
      ];
    },
    formatReport(room) {
      const { latest, steps } = reviewsIn(room, from);
      const formatReport = latest && formatReportOf(latest);
      if (steps.length === 0) return formatReport;
      const caveats = [t("unfinished"), ...(formatReport?.caveats ?? [])];
      return { data: {}, sections: [], ...formatReport, caveats };
    },
    runStatus(room) {
      const { steps, latest, unfetched } = reviewsIn(room, from);
      const gate = thresholdOf(room);
      if (gate !== undefined && latest?.findings.some(({ severity }) => rankOf(severity) <= gate))
        return "finding";
      if (steps.length > 0 || unfetched || (latest && !isComplete(latest))) return "failed";
      if (gate !== undefined && (!(latest?.parts || latest?.sameLines) || isUnchecked(latest, gate)))
        return "failed";
      return chatFormat.runStatus?.(room);
    },
  };
}

export interface FinishedReview extends Pick<Review, "key" | "sources"> {
  submission: Submission;
  report: Report;
  findings: ShownFinding[];
}

/** The newest review that has its summary. */
export function latestReview(room: Room, from: CodeSources): FinishedReview | undefined {
  const { latest: report, reviewed } = reviewsIn(room, from);
  return report && reviewed && { ...reviewed, report, findings: shownIn(report) };
}

/** The rank of `--fail-on`: findings of that rank or worse stand in the way. */
function thresholdOf(room: Room): number | undefined {
  const name = room.setup.options["fail-on"]?.toLowerCase();
  return name === undefined ? undefined : SEVERITIES.findIndex((severity) => severity === name);
}

/** A finding that would stop the change was dropped for its quote, which does not make it untrue. */
const isUnchecked = ({ worstDropped }: Report, gate: number | undefined): boolean =>
  gate !== undefined && worstDropped !== undefined && rankOf(worstDropped) <= gate;

function reviewsIn(room: Room, from: CodeSources): Reviews {
  const requests = requestsIn(room, from.gitHub);
  const reviews: Reviews = { hasCode: requests.length > 0, steps: [], answered: room.since };
  let digest: string | undefined;
  let readAt = 0;
  for (const { message, answers, signal } of requests) {
    if (signal === "more") continue;
    if (signal && readAt > answers) {
      reviews.answered = answers;
      continue;
    }
    const key = signal ? `review/again-${answers}` : keyOf(room, message);
    const sources = { first: message.seq, last: message.seq };
    const code = codeResult(key);
    const read = code.logged(room);
    if (!read) {
      const step = stepFor(code, {
        who: t("name"),
        run: async ({ offline, signal }) =>
          offline
            ? { entries: [notice(t("noModel"))] }
            : { value: await readSubmission(room, message, from, signal), sources },
      });
      return { ...reviews, steps: [step] };
    }
    readAt = read.seq;
    reviews.unfetched = read.failure !== undefined;
    if (reviews.unfetched) reviews.answered = answers;
    const submission = code.read(room);
    // The same code again is talk about it, unless its review fell short.
    if (!submission || (submission.digest === digest && reviews.latest && isComplete(reviews.latest)))
      continue;

    const report = reportResult(key).read(room);
    if (!reportResult(key).logged(room)) {
      const earlier = reviews.latest?.findings ?? [];
      const review = { key, sources, submission, frozenAt: read.seq, earlier };
      return { ...reviews, steps: stepsOf(room, review) };
    }
    Object.assign(reviews, {
      latest: report,
      reviewed: { key, sources, submission },
      unfetched: !report,
      answered: answers,
    });
    digest = submission.digest;
  }
  return reviews;
}

/** An edit empties what was made from the message, and the new wording is reviewed afresh. A mended typo does neither. */
function keyOf(room: Room, { seq, text }: Logged<Heard>): string {
  const earlier = [...room.results.keys()]
    .filter((key) => key.startsWith(`review/${seq}-`) && key.endsWith(READ))
    .map((key) => key.slice(0, -READ.length));
  const key = `review/${seq}-${sha256(text).slice(0, 8)}`;
  const last = earlier.at(-1);
  if (last && (codeResult(last).read(room) || last.startsWith(key))) return last;
  // An edit that is undone must not find the emptied results of the first wording.
  return earlier.includes(key) ? `${key}-${earlier.length}` : key;
}

function stepsOf(room: Room, review: Review): Step[] {
  const { key, sources } = review;
  const { rounds, steps } = progressOf(room, reviewDebate(room, review));
  const [blind] = rounds;
  if (blind && partsFor(review.submission).length > 1 && !room.results.has(`${key}/words`))
    return [announce(`${key}/words`, ...wordsAfterParts(room, review, blind))];
  if (steps.length > 0) return steps.slice(0, MOST_AT_ONCE);
  const run = (): Outcome<Report> => {
    const report = reportOf(review, rounds);
    const links = [...report.findings, ...report.fixed, ...report.withdrawn].flatMap(
      ({ link }) => link ?? [],
    );
    const text = paragraphs(summaryOf(report), isUnchecked(report, thresholdOf(room)) && t("unchecked"));
    return { value: report, sources, entries: [notice(text, { inTalk: true, sources, links })] };
  };
  return [stepFor(reportResult(key), { who: t("name"), run })];
}

/** What each reviewer said of the part where they found the worst. */
const wordsAfterParts = (room: Room, { submission }: Review, blind: ReviewRound): Said[] =>
  submission.reviewers.flatMap((persona) => {
    const [worst] = blind.answers
      .filter(({ seat }) => seat.persona === persona)
      .map(({ answer: { say, findings } }) => ({
        say,
        rank: Math.min(SEVERITIES.length, ...findings.map(({ severity }) => rankOf(severity))),
      }))
      .sort((a, b) => a.rank - b.rank);
    return worst ? ownTurn(room, persona, worst.say) : [];
  });
