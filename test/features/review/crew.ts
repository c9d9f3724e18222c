import type { ModelRequest } from "../../fakes/model/model.ts";

type Task = Pick<ModelRequest, "task">;

export const isCheck = ({ task }: Task) => task.startsWith("Check for the host.");
export const isGrouping = ({ task }: Task) => task.startsWith("Group for the host.");

/** The answer to a check: `verdictOn` each claim, with the claim's own quote as the evidence unless it gives another. */
export const checksFor = (
  { task }: Task,
  verdictOn: (claim: string) => object | undefined | false = () => ({}),
) => ({
  checks: [...task.matchAll(/^id: (F\d+)\n(.+):(\d+).*, (\w+)\nquote: (.*)\nclaim: (.*)/gm)].flatMap(
    ([, id, file, line, severity, quote, claim]) => {
      const verdict = verdictOn(claim);
      const stands = {
        id,
        reason: "Traced it.",
        verdict: "stands",
        severity,
        file,
        line: Number(line),
        quote,
      };
      return verdict ? [{ ...stands, ...verdict }] : [];
    },
  ),
});

/** The answer to a grouping that puts together the claims which match each pattern. */
export const groupsFor = ({ task }: Task, ...patterns: RegExp[]) => ({
  groups: patterns.map((pattern) => ({
    ids: [...task.matchAll(/<claim id="(\d+)">([^]*?)<\/claim>/g)].flatMap(([, id, text]) =>
      pattern.test(text) ? [Number(id)] : [],
    ),
  })),
});
