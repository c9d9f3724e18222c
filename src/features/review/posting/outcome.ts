import { z } from "zod";
import { Severity } from "../../../debate/findings.ts";

/** How `--post` came out, as the record's `posting`. It has all that is needed to show the review another way. */
export const PostingOutcome = z.object({
  status: z.enum(["posted", "read-only", "failed"]),
  /** How the review itself came out. */
  review: z.enum(["done", "failed", "finding", "waiting"]),
  /** Markdown, with every finding whole. */
  summary: z.string(),
  findings: z.array(
    z.object({
      file: z.string(),
      line: z.number(),
      lastLine: z.number(),
      removed: z.boolean(),
      severity: Severity,
      raisedBy: z.array(z.string()),
      claim: z.string(),
      fix: z.string(),
    }),
  ),
});
export type PostingOutcome = z.infer<typeof PostingOutcome>;
