import { type Check, Problem } from "./problem.ts";

/** Runs one step of a report that is meant to be shared. The step may resolve to a warning. */
export async function timedCheck(
  name: string,
  step: () => Promise<string | undefined | void>,
): Promise<Check> {
  const began = performance.now();
  const outcome = await step().then(
    (warning) => (warning ? { warning } : {}),
    (error: unknown) => ({ problem: safeToShare(error) }),
  );
  return { name, ms: Math.round(performance.now() - began), ...outcome };
}

/** A library's own words can hold a token, or quote a message. */
const safeToShare = (error: unknown): string =>
  error instanceof Problem
    ? error.message
    : `It failed with an unforeseen ${error instanceof Error ? error.name : "error"}. Please report this.`;
