import { z } from "zod";
import { t } from "./lines.ts";

/** Worst first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export const Severity = z.enum(SEVERITIES);
export type Severity = z.infer<typeof Severity>;

/** A fault in code, as a model is asked to state it. */
export const StatedFinding = z.object({
  file: z.string(),
  line: z.number(),
  quote: z.string(),
  severity: Severity,
  claim: z.string(),
  fix: z.string(),
});

export const rankOf = (severity: Severity): number => SEVERITIES.indexOf(severity);

export const severityName = (severity: Severity): string => t(`severity.${severity}`);
