import { droppedBy, type LoggedIncident } from "./incidents.ts";
import { type AuditRound, blockersIn, standingPoints } from "./points.ts";
import type { Auditor, Rules } from "./rules.ts";

export type Stop = "agreed" | "deadlock" | "round-cap" | "budget" | "too-few" | "concluded";

/** All that decides how an audit goes, apart from what the seats say. */
export interface Conditions {
  auditors: Auditor[];
  rules: Rules;
  /** It waits for people after every round. */
  active: boolean;
  incidents: LoggedIncident[];
  /** The newest entry in which a person asked for another round, or 0. */
  steeredAt: number;
  /** The same for the result. */
  concludedAt: number;
  timeOf(stage: number): number;
}

interface NextRound {
  /** Who speaks next. */
  seats: Auditor[];
  /** Why nobody does, unless people are only being asked how to go on. */
  stop?: Stop;
  waiting?: boolean;
  /** What is left of the time budget. */
  leftMs: number;
}

/** In `pingpong` a round is two stages, so that the second seat hears the first. */
export const stagesPerRound = ({ format }: Rules): number => (format === "pingpong" ? 2 : 1);

/** What follows these stages. Later entries never take back a "go on", so it can be replayed. */
export function nextRoundAfter(stages: AuditRound[], conditions: Conditions): NextRound {
  const { auditors, rules, incidents, steeredAt, concludedAt, active } = conditions;
  const each = stagesPerRound(rules);
  const last = stages.at(-1);
  const dropped = droppedBy(incidents, last?.endedAt ?? 0);
  const seated = auditors.filter(({ code }) => !dropped.includes(code));
  const leftMs = budgetLeft(stages.length, conditions);
  const goOn = {
    seats: each === 1 ? seated : auditors.filter((_, index) => index === stages.length % 2),
    leftMs,
  };
  if (!last || stages.length % each !== 0) return goOn;
  if (seated.length < 2) return { seats: [], stop: "too-few", leftMs };

  if (steeredAt > last.sawUpTo) return { ...goOn, leftMs: leftMs > 0 ? leftMs : rules.budgetMs };
  const stop = stopAfter(stages, conditions, leftMs);
  if (stop && stop !== "deadlock") return { seats: [], stop, leftMs };
  if (!stop && !active) return goOn;
  return concludedAt > last.sawUpTo
    ? { seats: [], stop: stop ?? "concluded", leftMs }
    : { seats: [], stop, waiting: true, leftMs };
}

function stopAfter(stages: AuditRound[], { rules, incidents }: Conditions, leftMs: number): Stop | undefined {
  const each = stagesPerRound(rules);
  const round = stages.length / each;
  const dropped = droppedBy(incidents, stages.at(-1)?.endedAt ?? 0);
  const blockers = (upTo: number): string =>
    blockersIn(standingPoints(stages.slice(0, upTo), dropped))
      .map(({ id }) => id)
      .join();
  const standing = blockers(stages.length);
  const allAnswered = stages
    .slice(-each)
    .every(({ absent }) => absent.every(({ seat }) => dropped.includes(seat.code)));

  if (round >= rules.minRounds && !standing && allAnswered) return "agreed";
  // A round that the budget cut short says nothing about who would have moved.
  if (leftMs <= 0) return "budget";
  if (round >= rules.minRounds && standing && standing === blockers(stages.length - each)) return "deadlock";
  return round >= rules.rounds ? "round-cap" : undefined;
}

/** People who ask for another round when the budget is spent grant a new one. */
function budgetLeft(stages: number, conditions: Conditions): number {
  const { rules } = conditions;
  let left = rules.budgetMs;
  for (let stage = 0; stage < stages; stage++) {
    if (left <= 0 && stage % stagesPerRound(rules) === 0) left = rules.budgetMs;
    left -= conditions.timeOf(stage);
  }
  return left;
}
