import { readFileSync } from "node:fs";
import { z } from "zod";
import { formatOf } from "../src/core/room/plan.ts";
import { material } from "../src/core/steps/material.ts";
import { SEVERITIES } from "../src/debate/findings.ts";
import { partsOf } from "../src/material/diff-parts.ts";
import { readDiff } from "../src/material/diff.ts";
import planted from "./diffs/planted.json" with { type: "json" };
import type { Lab } from "./lab.ts";
import { type Measure, prompt, runTrials, type Score, scoreOf } from "./measure.ts";

interface Bug {
  file: string;
  first: number;
  last: number;
  /** Another line that could fairly be blamed. */
  alsoAt?: number;
}

export interface Change {
  diff: string;
  bugs: Bug[];
}

export const CHANGES: Change[] = Object.entries<Bug[]>(planted).map(([name, bugs]) => ({
  diff: readFileSync(new URL(`diffs/${name}.diff`, import.meta.url), "utf8"),
  bugs,
}));

const reviewSchema = z.object({
  findings: z.array(
    z.object({ file: z.string(), line: z.number(), claim: z.string(), severity: z.enum(SEVERITIES) }),
  ),
});
const crewSchema = z.object({
  findings: z.array(
    reviewSchema.shape.findings.element.extend({ alsoClaimed: z.array(z.string()).optional() }),
  ),
});
type Finding = z.infer<typeof crewSchema>["findings"][number];

/** A finding is placed at the first line of its quote, which has up to three. */
const NEAR_LINES = 2;
/** Five readings and the plain prompt; the grouping and the checks. */
const CALLS_A_CHANGE = { voice: 6, record: 3 };

export const plantedBugs = (changes = CHANGES): Measure => ({
  title: "Planted bugs",
  calls: { voice: changes.length * CALLS_A_CHANGE.voice, record: changes.length * CALLS_A_CHANGE.record },
  async run(lab) {
    const { outcomes, leftOut } = await runTrials(changes, async ({ diff, bugs }) => ({
      crew: { bugs, findings: await askCrew(lab, diff) },
      plain: { bugs, findings: await askPlainly(lab, diff) },
    }));
    const scores = [
      ...scoresOf(
        "crew",
        outcomes.map(({ crew }) => crew),
      ),
      ...scoresOf(
        "plain prompt",
        outcomes.map(({ plain }) => plain),
      ),
    ];
    return { scores, leftOut };
  },
});

export async function askCrew(lab: Lab, diff: string): Promise<Finding[]> {
  const bytes = Buffer.from(diff);
  const upload = { name: "change.diff", size: bytes.length, read: async () => bytes };
  const room = await lab.open("code-review-crew", [upload]);
  return crewSchema.parse(formatOf(lab.services, room).formatReport?.(room)?.data).findings;
}

/** Numbered as the crew's lines are, so that neither side has to count. */
export const numbered = (diff: string): string =>
  partsOf(readDiff(diff), Infinity)
    .flatMap(({ files }) => files)
    .map(({ path, text }) => material("code", text, { file: path }))
    .join("\n");

export async function askPlainly(lab: Lab, diff: string): Promise<Finding[]> {
  const code = numbered(diff);
  return (await lab.answer(reviewSchema, "voice", prompt("assistant"), prompt("review", { code }))).findings;
}

const pointsAt = ({ file, line }: Finding, bug: Bug): boolean =>
  file === bug.file &&
  (line === bug.alsoAt || (line >= bug.first - NEAR_LINES && line <= bug.last + NEAR_LINES));

function scoresOf(who: string, all: { bugs: Bug[]; findings: Finding[] }[]): Score[] {
  const reviews = all.map(({ bugs, findings }) => ({
    bugs,
    findings: findings.filter(({ severity }) => severity !== "low"),
  }));
  const found = reviews.flatMap(({ bugs, findings }) =>
    bugs.map((bug) => findings.some((finding) => pointsAt(finding, bug))),
  );
  const stray = reviews.flatMap(({ bugs, findings }) =>
    findings.map((finding) => !bugs.some((bug) => pointsAt(finding, bug))),
  );
  const alarms = reviews.filter(({ bugs }) => bugs.length === 0).map(({ findings }) => findings.length > 0);
  return [
    scoreOf(`${who}: bugs found`, found),
    scoreOf(`${who}: false findings`, stray),
    scoreOf(`${who}: clean diffs flagged`, alarms),
  ];
}
