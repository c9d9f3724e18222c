import { MINUTE_MS } from "../../base/time.ts";
import { countOf, listOf } from "../../base/wording.ts";
import type { Round } from "../../debate/rounds.ts";
import { type Positions, type Verdict, verdictOf } from "../../debate/verdict.ts";
import { rankOf } from "../review/findings.ts";
import { blockersIn, boardOf, holdersOf, isContested, type Point } from "./board.ts";
import type { Charter } from "./brief.ts";
import type { Synthesis, Veto } from "./closing.ts";
import { stagesPerRound, type Stop } from "./course.ts";
import { droppedBy, type Incident } from "./incidents.ts";
import type { Auditor } from "./rules.ts";
import type { Given } from "./turns.ts";

export interface Facts {
  charter: Charter;
  stages: Round<Auditor, Given>[];
  incidents: (Incident & { seq: number })[];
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

export function reportOf(facts: Facts): Report {
  const { charter, stages, incidents, stop, synthesis, finished } = facts;
  const { auditors, rules } = charter;
  const dropped = droppedBy(incidents, Infinity);
  const points = boardOf(stages, dropped);
  const findings = points
    .filter(({ finding }) => finding)
    .sort((a, b) => rankOf(a.finding?.severity ?? "low") - rankOf(b.finding?.severity ?? "low"));
  const disagreements = [...blockersIn(points), ...findings.filter(isContested)];
  const vetoes = (facts.vetoes.at(-1)?.answers ?? []).filter(({ answer }) => answer.veto);
  const absences = [...stages, ...facts.vetoes].flatMap(({ absent }) => absent);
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
    standingAfter(stages.slice(0, (index + 1) * each), facts),
  );
  const covered = synthesis?.tasks.flatMap((task) => task.findings) ?? [];
  return {
    title: charter.title,
    brief: charter.brief,
    repository: charter.repository,
    format: rules.format,
    verdict: verdictOf(positions, auditors.length, reservation),
    degraded,
    finished,
    stop,
    stopped: whyStopped(facts, rounds.length),
    spec: synthesis?.spec ?? [],
    tasks: [
      ...(synthesis?.tasks ?? []).map(({ text, findings: ids }) =>
        ids.length > 0 ? `${text} (${ids.join(", ")})` : text,
      ),
      ...findings
        .filter(({ id }) => !covered.includes(id))
        .map(({ id, claim, finding }) => `${finding?.fix || claim} (${id})`),
    ],
    findings,
    disagreements,
    notes: synthesis?.notes ?? [],
    agents: auditors.map((seat) => describeSeat(seat, facts)),
    rounds,
    veto: vetoResult(facts),
    vetoes: vetoes.map(({ seat, answer }) => ({ name: seat.name, say: answer.say })),
    warnings: warningsOf(facts, points, dropped),
  };
}

function standingAfter(stages: Facts["stages"], { charter }: Facts): (string | null)[] {
  const blockers = blockersIn(boardOf(stages));
  const answers = stages.slice(-stagesPerRound(charter.rules)).flatMap((stage) => stage.answers);
  return charter.auditors.map(({ code }) => {
    if (!answers.some(({ seat }) => seat.code === code)) return null;
    const held = blockers.filter((point) => holdersOf(point).some(({ seat }) => seat === code));
    return held.length > 0 ? `holds ${held.map(({ id }) => id).join(", ")}` : "signs off";
  });
}

function describeSeat(
  { code, name, role, agent }: Auditor,
  { stages, incidents }: Facts,
): Report["agents"][number] {
  const via = stages.flatMap(({ answers }) =>
    answers.filter(({ seat }) => seat.code === code).map(({ answer }) => answer.via),
  );
  const steps = incidents
    .filter(({ seat, kind }) => seat === code && kind !== "warning")
    .map(({ kind }) => kind);
  const used = [...new Set([...via, ...(steps.includes("switched") ? ["acp", "headless"] : [])])];
  return {
    name,
    role,
    outside: agent !== undefined,
    via: used.sort(),
    state: steps.join(", ") || "no failure",
  };
}

function whyStopped({ stop, charter: { rules } }: Facts, rounds: number): string {
  const after = `after ${countOf(rounds, "round")}`;
  const reasons: Record<Stop, string> = {
    agreed: `No blocker stood ${after}.`,
    deadlock: `Deadlock ${after}: the same blockers stood two rounds running.`,
    "round-cap": `It reached the cap of ${countOf(rules.rounds, "round")} (--rounds).`,
    budget: `The time budget of ${rules.budgetMs / MINUTE_MS} min (--budget-min) ran out ${after}.`,
    "too-few": `Fewer than two seats were left ${after}.`,
    concluded: `A person asked for the result ${after}.`,
  };
  return stop ? reasons[stop] : `It was cut short ${after}.`;
}

function vetoResult({ vetoes, charter, finished }: Facts): string {
  if (vetoes.length === 0) {
    const why = charter.rules.veto ? ", for lack of time or seats" : " (--no-veto)";
    return `No veto round was held${finished ? why : ""}.`;
  }
  return vetoes
    .map(({ answers, absent }, index) => {
      const named = (veto: boolean): string =>
        listOf(answers.filter(({ answer }) => answer.veto === veto).map(({ seat }) => seat.name));
      const missing = listOf(absent.map(({ seat }) => seat.name));
      const parts = [
        named(true) && `vetoed by ${named(true)}`,
        named(false) && `no veto from ${named(false)}`,
        missing && `no answer from ${missing}`,
      ];
      return `${index === 0 ? "Veto round" : "Second veto round"}: ${parts.filter(Boolean).join("; ")}.`;
    })
    .join(" ");
}

function warningsOf(
  { charter, stages, incidents, synthesis, vetoes }: Facts,
  points: Point[],
  dropped: string[],
): string[] {
  const cleared = boardOf(stages).filter(({ id }) => !points.some((point) => point.id === id));
  const absences = [...stages, ...vetoes]
    .flatMap(({ absent }) => absent)
    .filter(({ seat }) => !dropped.includes(seat.code));
  const voices = new Set(
    stages.flatMap(({ answers }) => answers.map(({ seat, answer }) => seat.agent ?? answer.via)),
  );
  const isOneModel = voices.size === 1 && charter.auditors.every(({ agent }) => !agent);
  return [
    ...charter.warnings,
    ...incidents.map(({ text }) => text),
    ...new Set(absences.map(({ seat, why }) => `${seat.name} missed a turn. ${why}`)),
    ...cleared.map(({ id, claim }) => `${id} went with the dropped seat that held it: ${claim}`),
    ...(synthesis?.failure
      ? [
          `The host could not write the synthesis, so the tasks are the findings' own fixes. ${synthesis.failure}`,
        ]
      : []),
    ...(isOneModel
      ? [`Every seat was one model, ${[...voices].join()}, so their agreement is not independent.`]
      : []),
  ];
}
