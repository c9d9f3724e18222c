import { countOf } from "../src/base/wording.ts";
import { costOf } from "../src/models/cost.ts";
import { findModel } from "../src/models/models.ts";
import type { ModelSettings } from "../src/models/settings.ts";
import type { Measure, Result, Score } from "./measure.ts";

const Z_95 = 1.96;

/** Wilson's 95% interval, which stays sound for small counts and at 0% or 100%. */
export function intervalOf(count: number, outOf: number): [number, number] {
  const middle = count + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((count * (outOf - count)) / outOf + Z_95 ** 2 / 4);
  const whole = outOf + Z_95 ** 2;
  return [Math.max(0, (middle - spread) / whole), Math.min(1, (middle + spread) / whole)];
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

function lineOf({ label, count, outOf, chance }: Score): string {
  const counted = `  ${label.padEnd(36)}${`${count} of ${outOf}`.padStart(9)}`;
  if (outOf === 0) return counted;
  const interval = intervalOf(count, outOf).map(percent).join(" to ");
  return `${counted}  ${percent(count / outOf).padStart(4)}  (${interval})${chance ? `, chance ${percent(chance)}` : ""}`;
}

export function resultText(title: string, { scores, leftOut, notes = [] }: Result): string {
  const reasons = [...new Set(leftOut)].map(
    (reason) => `  Left out ${countOf(leftOut.filter((each) => each === reason).length, "trial")}: ${reason}`,
  );
  return [
    `${title}, with 95% intervals`,
    ...scores.map(lineOf),
    ...reasons,
    ...notes.map((note) => `  ${note}`),
  ].join("\n");
}

/** What the estimate takes one call to use, thinking included and with nothing cached. */
const A_CALL = {
  inputTokens: 1_500,
  outputTokens: 500,
  cacheWriteTokens: 0,
  cacheReadTokens: 0,
  searches: 0,
};

export function estimateText(settings: ModelSettings, measures: Measure[]): string {
  const lines = (["voice", "record"] as const).flatMap((role) => {
    const calls = measures.reduce((sum, measure) => sum + measure.calls[role], 0);
    if (calls === 0) return [];
    const { name, price } = findModel(settings, settings.models[role]);
    const cost = price
      ? `$${(calls * costOf(A_CALL, price)).toFixed(2)}`
      : `${(calls * (A_CALL.inputTokens + A_CALL.outputTokens)).toLocaleString("en")} tokens, at no known price`;
    return `${role === "voice" ? "Under test" : "Judge"}: ${name}, up to ${calls} calls, roughly ${cost}.`;
  });
  return lines.join("\n");
}
