import { t } from "./lines.ts";

/** A failure that a person can mend. Its message is one line with the cause and the fix, safe to show. */
export class Problem extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** One line of `partyline doctor`; `problem` names the cause and the fix. */
export interface Check {
  name: string;
  problem?: string;
  /** The same, for a fault that nothing stops at. */
  warning?: string;
  /** How long it took, where that is worth knowing. */
  ms?: number;
}

/** What people are told of any other error, whose own words may not be safe to show. */
export const unforeseen = (): string => t("unforeseen");
