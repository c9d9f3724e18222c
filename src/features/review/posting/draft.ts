import { z } from "zod";
import { markdownCode } from "../../../base/code-span.ts";
import { printable } from "../../../base/invisible.ts";
import { bullets, dotted, paragraphs, shorten, stacked } from "../../../base/wording.ts";
import type { StepContext } from "../../../core/steps/step.ts";
import { severityName } from "../../../debate/findings.ts";
import { safeLink } from "../../../record/escape.ts";
import { type Judged, worstOf } from "../findings.ts";
import type { FinishedReview } from "../review.ts";
import type { ShownFinding } from "../shown.ts";
import { caveatsOf, creditOf, statusOf, verdictOf } from "../summary.ts";
import { Anchor, anchorOf } from "./anchors.ts";
import { carriedAfter, MOST_CARRIED, packed } from "./carried.ts";
import type { Conversation, EarlierComment } from "./conversation.ts";
import { t } from "./lines.ts";
import { keyOf, repeatsAmong } from "./repeats.ts";
import { gitHubText, suggestionOf } from "./text.ts";

/** All that one posting would write, to the letter. */
export const Draft = z.object({
  /** Of the review that it was made from. */
  version: z.string(),
  body: z.string(),
  comments: z.array(z.object({ key: z.string(), anchor: Anchor, text: z.string() })),
  summary: z.string(),
  /** Unseen in the summary. `dismissed` are the claims in it that nothing else shows. */
  carried: z.object({ base64: z.string(), dismissed: z.array(z.string()) }),
  /** The keys of the comments that were there when it was made. */
  known: z.array(z.string()),
  /** The addresses in it, all made by code. */
  links: z.array(z.string()),
});
export type Draft = z.infer<typeof Draft>;

/** GitHub takes 65,536 characters in a body. These keep every body within that, escapes included. */
const MOST_IN_TEXT = 4_000;
const MOST_IN_SUGGESTION = 10_000;
const MOST_IN_SUMMARY = 64_000 - MOST_CARRIED;
/** The rest are given in the summary. */
const MOST_COMMENTS = 50;

export const standingIn = ({ findings }: FinishedReview): ShownFinding[] =>
  findings.filter(({ state }) => state !== "fixed" && state !== "dismissed");

export async function draftOf(
  review: FinishedReview,
  head: string,
  conversation: Conversation,
  context: StepContext,
): Promise<Omit<Draft, "version">> {
  const standing = standingIn(review);
  const [patches, earlier, last] = await Promise.all([
    conversation.patches(standing.map(({ file }) => file)),
    conversation.earlierComments(),
    conversation.carried(),
  ]);
  await conversation.requireHead(head);
  const repeats = await repeatsAmong(review.findings, earlier, context);

  // An unconfirmed finding's lines are those of an older commit.
  const comments = standing
    .filter((finding) => !repeats.has(finding) && finding.state !== "unconfirmed")
    .flatMap((finding) => {
      const anchor = anchorOf(finding, patches.get(finding.file) ?? []);
      return anchor ? [{ key: keyOf(finding), anchor, text: commentOn(finding, anchor) }] : [];
    })
    .slice(0, MOST_COMMENTS);
  const commented = new Set(comments.map(({ key }) => key));
  const { carried, refuted } = carriedAfter(review, repeats, last);
  const settled = new Set(carried.settled);
  return {
    carried: { base64: packed(carried), dismissed: review.report.dismissed.map(({ claim }) => said(claim)) },
    body: t("review.body", { count: comments.length, commit: commitOf(head) }),
    comments,
    summary: summaryOf(review, head, { earlier, repeats, commented, settled, refuted }),
    known: earlier.map(({ key }) => key),
    links: [...review.findings, ...earlier].flatMap(({ link }) => safeLink(link) ?? []),
  };
}

const said = (text: string): string => gitHubText(shorten(text, MOST_IN_TEXT));
const commitOf = (head: string): string => markdownCode(head.slice(0, 7));
const linked = (text: string, link?: string): string =>
  safeLink(link) ? `[${text}](${safeLink(link)})` : text;

const placeOf = (path: string, first: number, last = first): string =>
  markdownCode(`${shorten(path, 300)}:${first}${last > first ? `-${last}` : ""}`);

function commentOn(finding: ShownFinding, anchor: Anchor): string {
  const { raisedBy, severity, claim, fix, replacement, line, lastLine } = finding;
  const name = said(raisedBy[0] ?? "");
  // A suggestion replaces the lines that its comment is on, and one click commits what nobody can see in it.
  const isExact =
    replacement &&
    !anchor.removed &&
    anchor.first === line &&
    anchor.last === lastLine &&
    replacement.length <= MOST_IN_SUGGESTION &&
    printable(replacement) === replacement;
  return paragraphs(
    dotted(`**${name}**`, severityName(severity), said(claim)),
    t("fix", { fix: said(fix) }),
    isExact && suggestionOf(replacement),
    (raisedBy.length > 1 || finding.unchecked || finding.overstated) && said(creditOf(finding)),
  );
}

interface OnThePull {
  earlier: EarlierComment[];
  repeats: Map<ShownFinding, EarlierComment>;
  /** The keys of the findings that get a comment now. */
  commented: Set<string>;
  /** The keys of the comments that are known to need nothing more. */
  settled: Set<string>;
  /** What the last summary had, and the check has now refuted. */
  refuted: (Judged & { reason: string })[];
}

const NOTHING: OnThePull = {
  earlier: [],
  repeats: new Map(),
  commented: new Set(),
  settled: new Set(),
  refuted: [],
};

/** Each finding is given whole, unless a comment on its lines has the fix. */
export function summaryOf(
  review: FinishedReview,
  head: string,
  { earlier, repeats, commented, settled, refuted } = NOTHING,
): string {
  const standing = standingIn(review);
  const item = (finding: ShownFinding): string => {
    const { file, line, link, severity, claim, fix, raisedBy, state } = finding;
    const before = repeats.get(finding);
    const hasComment = before || commented.has(keyOf(finding)) || state === "fixed";
    return `- ${dotted(
      `**${severityName(severity)}**`,
      linked(placeOf(file, line), link),
      state === "unconfirmed" && statusOf(finding),
      said(finding.unchecked ? creditOf(finding) : raisedBy.join(", ")),
      hasComment ? said(claim) : `${said(claim)} ${t("fix", { fix: said(fix) })}`,
      state === "fixed" && finding.evidence && t("fixedBecause", { reason: said(finding.evidence) }),
      before && linked(t("earlierComment"), before.link),
    )}`;
  };
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`\n**${title}**\n`, ...items] : [];
  const raisedAgain = new Set(repeats.values());
  const rows = [
    ...standing.map(item),
    ...section(t("fixed"), review.findings.filter(({ state }) => state === "fixed").map(item)),
    ...section(
      t("refuted"),
      refuted.map(({ file, line, reason }) => `- ${dotted(placeOf(file, line), said(reason))}`),
    ),
    ...section(
      t("dismissed"),
      review.report.dismissed.map(({ file, line }) => `- ${placeOf(file, line)}`),
    ),
    ...section(
      t("notRaisedAgain"),
      earlier
        .filter((comment) => !raisedAgain.has(comment) && !settled.has(comment.key))
        .map(({ path, link }) => `- ${dotted(markdownCode(path), linked(t("earlierComment"), link))}`),
    ),
  ];

  const worst = worstOf(standing.map(({ severity }) => severity));
  const verdict = worst
    ? t("verdict.some", { count: standing.length, severity: severityName(worst) })
    : t("verdict.none");
  const { unread, failures } = review.report;
  const reasons = [...failures, ...unread.map(({ file, reason }) => t("notRead", { file, reason }))].join(
    "; ",
  );
  const top = paragraphs(
    `**${verdict}**`,
    verdictOf(review.report),
    reasons && t("incomplete", { reasons: said(reasons) }),
  );
  const names = review.submission.reviewers.map(({ name }) => said(name));
  // Why a check failed can name the operator's servers and caps. Each finding says if it went unchecked.
  const caveats = caveatsOf({ ...review.report, failures: [], checkFailure: undefined }).join(" ");
  const footer = paragraphs(
    said(caveats),
    t("footer", { commit: commitOf(head), names }),
    commented.size + repeats.size > 0 && standing.length > 0 && t("howToDismiss"),
  );

  let space = MOST_IN_SUMMARY - top.length - footer.length;
  const fitting = rows.filter((row) => (space -= row.length + 1) >= 0);
  const more = rows.length - fitting.length;
  return paragraphs(top, fitting.join("\n").trim(), more > 0 && t("more", { count: more }), footer);
}

export const previewOf = ({ body, comments, summary, carried }: Draft, pull: string): string =>
  paragraphs(
    t("preview", { pull }),
    comments.length > 0 && `${t("preview.review")} ${body}`,
    ...comments.flatMap(({ anchor: { path, first, last }, text }) => [
      t("preview.comment", { place: placeOf(path, first, last) }),
      text,
    ]),
    t("preview.summary"),
    summary,
    t("preview.carried"),
    carried.dismissed.length > 0 && stacked(t("preview.dismissed"), bullets(carried.dismissed)),
  );
