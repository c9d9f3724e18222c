import { MINUTE_MS } from "../../base/time.ts";
import { rankOf } from "../../debate/findings.ts";
import type { Round } from "../../debate/rounds.ts";
import { type Positions, type Verdict, verdictOf } from "../../debate/verdict.ts";
import { droppedBy, type LoggedIncident } from "./incidents.ts";
import { t } from "./lines.ts";
import { stagesPerRound, type Stop } from "./next-round.ts";
import { blockersIn, standingPoints, holdersOf, isContested, type Point } from "./points.ts";
import type { Auditor } from "./rules.ts";
import type { AuditPlan, SeatAnswer, Synthesis, Veto } from "./stored.ts";

export interface AuditState {
  plan: AuditPlan;
  stages: Round<Auditor, SeatAnswer>[];
  incidents: LoggedIncident[];
  stop?: Stop;
  synthesis?: Synthesis;
  /** The veto rounds that were held, of which the last counts. */
  vetoes: Round<Auditor, Veto>[];
  /** The result has been given. */
  finished: boolean;
}

/** How an audit stands, worked out by code. It is what `final.md`, the record and `--json` show. */
export interface Report {
  title: string;
  brief: string[];
  repository?: string;
  format: string;
  verdict: Verdict;
  degraded: boolean;
  finished: boolean;
  stop?: Stop;
  /** Why it stopped, in words. */
  stopped: string;
  spec: string[];
  tasks: string[];
  findings: Point[];
  /** Every standing blocker, and every finding that one seat holds and another rejects. */
  disagreements: Point[];
  notes: string[];
  agents: { name: string; role?: string; outside: boolean; via: string[]; state: string }[];
  /** For each round, where each seat stood after it; null if it gave no answer. */
  rounds: (string | null)[][];
  veto: string;
  vetoes: { name: string; say: string }[];
  warnings: string[];
}

export function reportOf(state: AuditState): Report {
  const { plan, stages, incidents, stop, synthesis, finished } = state;
  const { auditors, rules } = plan;
  const dropped = droppedBy(incidents, Infinity);
  const points = standingPoints(stages, dropped);
  const findings = points
    .filter(({ finding }) => finding)
    .sort((a, b) => rankOf(a.finding?.severity ?? "low") - rankOf(b.finding?.severity ?? "low"));
  const disagreements = [...blockersIn(points), ...findings.filter(isContested)];
  const vetoes = (state.vetoes.at(-1)?.answers ?? []).filter(({ answer }) => answer.veto);
  const absences = [...stages, ...state.vetoes].flatMap(({ absent }) => absent);
  const degraded =
    absences.length > 0 || incidents.some(({ kind }) => kind === "switched" || kind === "dropped");

  const each = stagesPerRound(rules);
  const heard = stages.slice(-each).flatMap(({ answers }) => answers.map(({ seat }) => seat.code));
  const objectors = [
    ...blockersIn(points)
      .flatMap(holdersOf)
      .map(({ seat }) => seat),
    ...vetoes.map(({ seat }) => seat.code),
  ];
  // Those who object are not one camp: each has reasons of its own.
  const positions: Positions = new Map(
    heard
      .filter((code) => !dropped.includes(code))
      .map((code) => [code, objectors.includes(code) ? `objects/${code}` : "signs off"]),
  );
  const reservation = degraded || disagreements.length > 0 || stop !== "agreed" || !finished;

  const rounds = Array.from({ length: Math.ceil(stages.length / each) }, (_, index) =>
    positionsAfter(stages.slice(0, (index + 1) * each), state),
  );
  const cited = (id: string): string =>
    findings.find((point) => point.id === id)?.finding?.unverified ? t("task.unverified", { id }) : id;
  const covered = synthesis?.tasks.flatMap((task) => task.findings) ?? [];
  return {
    title: plan.title,
    brief: plan.brief,
    repository: plan.repository,
    format: rules.format,
    verdict: verdictOf(positions, auditors.length, reservation),
    degraded,
    finished,
    stop,
    stopped: whyStopped(state, rounds.length),
    spec: synthesis?.spec ?? [],
    tasks: [
      ...(synthesis?.tasks ?? []).map(({ text, findings: ids }) =>
        ids.length > 0 ? `${text} (${ids.map(cited).join(", ")})` : text,
      ),
      ...findings
        .filter(({ id }) => !covered.includes(id))
        .map(({ id, claim, finding }) => `${finding?.fix || claim} (${cited(id)})`),
    ],
    findings,
    disagreements,
    notes: synthesis?.notes ?? [],
    agents: auditors.map((seat) => describeSeat(seat, state)),
    rounds,
    veto: vetoResult(state),
    vetoes: vetoes.map(({ seat, answer }) => ({ name: seat.name, say: answer.say })),
    warnings: warningsOf(state, points, dropped),
  };
}

function positionsAfter(stages: AuditState["stages"], { plan }: AuditState): (string | null)[] {
  const blockers = blockersIn(standingPoints(stages));
  const answers = stages.slice(-stagesPerRound(plan.rules)).flatMap((stage) => stage.answers);
  return plan.auditors.map(({ code }) => {
    if (!answers.some(({ seat }) => seat.code === code)) return null;
    const held = blockers.filter((point) => holdersOf(point).some(({ seat }) => seat === code));
    return held.length > 0
      ? t("position.holds", { ids: held.map(({ id }) => id).join(", ") })
      : t("position.signsOff");
  });
}

function describeSeat(
  { code, name, role, agent }: Auditor,
  { stages, incidents }: AuditState,
): Report["agents"][number] {
  const via = stages.flatMap(({ answers }) =>
    answers.filter(({ seat }) => seat.code === code).map(({ answer }) => answer.via),
  );
  const failures = incidents.flatMap(({ seat, kind }) => (seat === code && kind !== "warning" ? kind : []));
  const used = [...new Set([...via, ...(failures.includes("switched") ? ["acp", "headless"] : [])])];
  return {
    name,
    role,
    outside: agent !== undefined,
    via: used.sort(),
    state: failures.map((kind) => t(`seat.${kind}`)).join(", ") || t("seat.noFailure"),
  };
}

function whyStopped({ stop, plan: { rules } }: AuditState, count: number): string {
  if (stop === "budget") return t("stop.budget", { count, minutes: rules.budgetMs / MINUTE_MS });
  return t(`stop.${stop ?? "cut-short"}`, { count: stop === "round-cap" ? rules.rounds : count });
}

function vetoResult({ vetoes, plan, finished }: AuditState): string {
  if (vetoes.length === 0) {
    if (!finished) return t("veto.notYet");
    return t(plan.rules.veto ? "veto.impossible" : "veto.switchedOff");
  }
  const named = (key: "by" | "notBy" | "absent", turns: { seat: Auditor }[]): string[] =>
    turns.length > 0 ? [t(`veto.${key}`, { names: turns.map(({ seat }) => seat.name) })] : [];
  return vetoes
    .map(({ answers, absent }, index) => {
      const vetoing = answers.filter(({ answer }) => answer.veto);
      const assenting = answers.filter(({ answer }) => !answer.veto);
      const votes = [...named("by", vetoing), ...named("notBy", assenting), ...named("absent", absent)];
      return t(index === 0 ? "veto.first" : "veto.second", { votes: votes.join("; ") });
    })
    .join(" ");
}

function warningsOf(
  { plan, stages, incidents, synthesis, vetoes }: AuditState,
  points: Point[],
  dropped: string[],
): string[] {
  const cleared = standingPoints(stages).filter(({ id }) => !points.some((point) => point.id === id));
  const absences = [...stages, ...vetoes]
    .flatMap(({ absent }) => absent)
    .filter(({ seat }) => !dropped.includes(seat.code));
  const voices = new Set(
    stages.flatMap(({ answers }) => answers.map(({ seat, answer }) => seat.agent ?? answer.via)),
  );
  const isOneModel = voices.size === 1 && plan.auditors.every(({ agent }) => !agent);
  return [
    ...plan.warnings,
    ...incidents.map(({ text }) => text),
    ...new Set(absences.map(({ seat, why }) => t("warning.missedTurn", { name: seat.name, reason: why }))),
    ...cleared.map(({ id, claim }) => t("warning.cleared", { id, claim })),
    ...(synthesis?.failure ? [t("warning.noSynthesis", { reason: synthesis.failure })] : []),
    ...(isOneModel ? [t("warning.oneModel", { model: [...voices].join() })] : []),
  ];
}
