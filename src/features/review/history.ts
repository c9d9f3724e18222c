import { sha256 } from "../../base/digest.ts";
import { NEWEST_ROUND } from "../../chat/round.ts";
import { type DeclaredResult, declareResult } from "../../core/log/declared.ts";
import type { Heard, Logged, Sources } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import type { GitHub } from "../../material/pull-request.ts";
import type { Review } from "./code.ts";
import { dismissalOf } from "./dismissals.ts";
import type { Judged } from "./findings.ts";
import { earlierOf, inheritedResult } from "./inherited.ts";
import { hasFailures, isComplete, Report } from "./report.ts";
import { requestsIn } from "./requests.ts";
import { pullsIn, Submission } from "./submission.ts";

const READ = "/read";
export const codeResult = (key: string): DeclaredResult<Submission> => declareResult(key + READ, Submission);
export const reportResult = (key: string): DeclaredResult<Report> => declareResult(`${key}/report`, Report);

/** A review is of the code, whatever is said around it. */
export const sourcesOf = ({ seq }: Logged<Heard>): Sources => ({
  first: seq,
  last: seq,
  outlasts: "rewording",
});

export interface Reviewed extends Pick<Review, "key" | "sources" | "submission"> {
  report: Report;
}

/** The first thing that is left to do. */
export type Due =
  | { to: "read"; key: string; message: Logged<Heard> }
  /** It asks for a review that began after it. */
  | { to: "pass over"; key: string }
  | { to: "say unchanged"; key: string }
  | { to: "review"; review: Review };

export interface History {
  hasCode: boolean;
  /** The last review of each change, the newest last. */
  current: Reviewed[];
  due?: Due;
  /** The newest code could not be fetched, or its review came to no report. */
  failed: boolean;
  /** Reviews have answered everything up to this entry. */
  answered: number;
}

/** Replays the room's reviews, one after another, as far as the log has them. */
export function historyOf(room: Room, gitHub: GitHub): History {
  const requests = requestsIn(room, gitHub);
  const history: History = { hasCode: requests.length > 0, current: [], failed: false, answered: room.since };
  const reviewed: Reviewed[] = [];
  /** The entries with which the request before this one was read, and ended. */
  let [readAt, endedAt] = [0, 0];
  for (const { message, answers, signal } of requests) {
    const key = signal ? `review/again-${answers}` : keyOf(room, message);
    const read = codeResult(key).logged(room);
    if (!read && signal === "more") {
      const last = reviewed.at(-1);
      const isAnswered = answers < endedAt || answers <= (NEWEST_ROUND.read(room)?.upTo ?? 0);
      if (isAnswered || !(history.failed || (last && hasFailures(last.report)))) continue;
    }
    if (!read)
      return {
        ...history,
        due: signal && answers < readAt ? { to: "pass over", key } : { to: "read", key, message },
      };

    const submission = codeResult(key).read(room);
    if (signal || read.failure) history.answered = answers;
    if (!submission && !read.failure) continue;
    readAt = endedAt = read.seq;
    history.failed = !submission;
    if (!submission) continue;

    const before = reviewed.findLast((each) => continues(submission, each.submission));
    const isRetry = before?.submission.digest === submission.digest;
    const ended = reportResult(key).logged(room);
    // The same code again is talk about it, unless its review fell short.
    if (isRetry && !ended && isComplete(before.report) && !hasFailures(before.report)) {
      const unchanged = `${key}/unchanged`;
      if (signal && !room.results.has(unchanged))
        return { ...history, due: { to: "say unchanged", key: unchanged } };
      continue;
    }
    const sources = sourcesOf(message);
    if (!ended) {
      const inherited = inheritedResult(key).read(room);
      const used = reviewed.flatMap(({ report }) => [...report.findings, ...report.fixed]);
      const earlier = earlierOf(before?.report.findings, inherited?.findings ?? [], numberAfter(used));
      const review = {
        key,
        sources,
        submission,
        frozenAt: read.seq,
        earlier,
        dismissed: earlier.filter(
          (finding) => finding.dismissed || (dismissalOf(room, finding)?.seq ?? Infinity) < read.seq,
        ),
        isRetry: before ? isRetry : inherited?.digest === submission.digest,
        nextNumber: numberAfter([...used, ...earlier]),
      };
      return { ...history, due: { to: "review", review } };
    }

    const report = reportResult(key).read(room);
    [history.failed, history.answered, endedAt] = [!report, answers, ended.seq];
    if (!report) continue;
    const done = { key, sources, submission, report };
    reviewed.push(done);
    history.current = [...history.current.filter((each) => each !== before), done];
  }
  return history;
}

const numberAfter = (findings: Judged[]): number =>
  findings.reduce((most, { number }) => Math.max(most, number), 0) + 1;

/**
 * Whether a submission is a newer version of another. Two pull requests are two changes, and a diff follows on
 * from anything. An isolated review takes nothing over from one that read the room.
 */
function continues(newer: Submission, older: Submission): boolean {
  const [a, b] = [newer, older].map(pullsIn);
  return newer.isolated ? a === b && older.isolated === true : a === b || !a || !b;
}

/** An edit of the code empties what was made from the message, and the new code is reviewed afresh. */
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
