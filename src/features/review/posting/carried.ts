import { deflateSync, inflateSync } from "node:zlib";
import { z } from "zod";
import { Judged } from "../findings.ts";
import { carriedOver, Inherited, isSameFinding } from "../inherited.ts";
import type { FinishedReview } from "../review.ts";
import type { ShownFinding } from "../shown.ts";
import { keyOf } from "./repeats.ts";

/** What one run leaves unseen in its summary for the next, since a runner keeps nothing. */
const Carried = Inherited.extend({
  /** Each with the key of its comment. */
  findings: z.array(Judged.extend({ comment: z.string().optional() })),
  /** The keys of the comments whose findings were fixed, refuted or dismissed. */
  settled: z.array(z.string()),
});
export type Carried = z.infer<typeof Carried>;

/** What this review leaves, and those of the last one's findings that it refuted. */
export function carriedAfter(
  { findings, report, submission }: FinishedReview,
  commentOn: Map<ShownFinding, { key: string }>,
  last: Carried = { findings: [], settled: [] },
): { carried: Carried; refuted: (Judged & { reason: string })[] } {
  const refuted = last.findings.flatMap((old) => {
    const withdrawn = report.withdrawn.find(({ claim }) => claim === old.claim);
    return withdrawn ? { ...old, reason: withdrawn.reason ?? "" } : [];
  });
  const closed = findings.filter(({ state }) => state === "fixed" || state === "dismissed");
  const standing = findings
    .filter((finding) => !closed.includes(finding))
    .map((finding) => ({ ...carriedOver(finding), comment: commentOn.get(finding)?.key ?? keyOf(finding) }));
  // Who dismissed a finding, and why, is the channel's own talk.
  const dismissed = report.dismissed.map((finding) => ({ ...carriedOver(finding), dismissed: {} }));
  const meanwhile = last.findings.filter(
    (old) => old.dismissed && !dismissed.some((own) => isSameFinding(own, old)),
  );
  const settled = [
    ...last.settled,
    ...closed.flatMap((finding) => commentOn.get(finding)?.key ?? []),
    ...refuted.flatMap(({ comment }) => comment ?? []),
  ];
  return {
    carried: {
      findings: [...dismissed, ...meanwhile, ...standing],
      digest: submission.digest,
      settled: [...new Set(settled)],
    },
    refuted,
  };
}

/** Its share of the 65,536 characters that a comment holds. */
export const MOST_CARRIED = 20_000;
const MOST_UNPACKED_BYTES = 2_000_000;

/** The last findings are left out if not all fit. */
export function packed(carried: Carried): string {
  const json = JSON.stringify(carried);
  const base64 = deflateSync(json).toString("base64");
  const { findings } = carried;
  if (base64.length <= MOST_CARRIED && Buffer.byteLength(json) <= MOST_UNPACKED_BYTES) return base64;
  return findings.length > 0
    ? packed({ ...carried, findings: findings.slice(0, Math.floor(findings.length * 0.9)) })
    : "";
}

/** Nothing if someone has edited it out of shape. */
export function unpacked(base64: string): Carried | undefined {
  try {
    const json = inflateSync(Buffer.from(base64, "base64"), { maxOutputLength: MOST_UNPACKED_BYTES });
    return Carried.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
