import { type Derived, type NewEntry } from "../../core/log/entry.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import type { StepContext, Step } from "../../core/steps/step.ts";
import { progressOf } from "../../debate/rounds.ts";
import { boardOf } from "./board.ts";
import { type Charter, START } from "./brief.ts";
import { askForVeto, type Synthesis, synthesise, Veto } from "./closing.ts";
import { type Conditions, courseAfter } from "./course.ts";
import type { Examiner } from "./examiner.ts";
import { draftOf } from "./final.ts";
import { droppedBy, incidentsIn, timeOf } from "./incidents.ts";
import { finalPost, pausePost, synthesisPost } from "./posts.ts";
import { type Facts, reportOf } from "./report.ts";
import type { Auditor } from "./rules.ts";
import { Given, takeTurn } from "./turns.ts";

export interface Audit {
  facts: Facts;
  steps: Step[];
  /** It cannot go on without a person. */
  waiting: boolean;
  /** The entry since which it has had nothing to do. */
  restingSince?: number;
  mayVetoAgain: boolean;
}

const MOST_VETO_ROUNDS = 2;

const noExaminer = (): never => {
  throw new Error("This audit was read for its state alone");
};

/** Replays an audit that has started. Its steps can run only if `examinerFor` is given. */
export function auditIn(
  room: Room,
  examinerFor: (charter: Charter, frozenAt: number) => Examiner = noExaminer,
): Audit | undefined {
  const start = room.results.get(START);
  if (!start?.value) return undefined;
  const charter = start.value as Charter;
  const { sources } = start;
  const examiner = (): Examiner => examinerFor(charter, start.seq);
  const incidents = incidentsIn(room);
  const conditions: Conditions = {
    ...charter,
    incidents,
    active: charter.steering === "active",
    moves: room.signals,
    timeOf: (stage) => timeOf(room, stage),
  };

  const { rounds: stages, steps } = progressOf<Auditor, Given>(room, {
    key: "audit",
    schema: Given,
    sources,
    seatsFor: (rounds) => courseAfter(rounds, conditions).seats,
    ask: (turn, context) => takeTurn({ room, examiner: examiner(), conditions }, turn, context),
  });
  const { stop, waiting = false, leftMs } = courseAfter(stages, conditions);
  const facts: Facts = { charter, stages, incidents, stop, vetoes: [], finished: false };
  const audit = { facts, steps, waiting, mayVetoAgain: false };
  if (steps.length > 0) return audit;
  if (!waiting) return close({ room, examiner, sources, leftMs }, facts);
  return {
    ...audit,
    ...rest(room, `audit/pause-${stages.length}`, examiner, () => pausePost(room, reportOf(facts), sources)),
  };
}

/** The last step before the audit is left to people: it lets go of its agents and copies, and says so. */
function rest(
  room: Room,
  key: string,
  examiner: () => Examiner,
  post: () => NewEntry,
): Pick<Audit, "steps" | "restingSince"> {
  const restingSince = room.results.get(key)?.seq;
  async function run(): Promise<{ entries: NewEntry[] }> {
    await examiner().leave();
    return { entries: [post()] };
  }
  return { restingSince, steps: restingSince ? [] : [{ key, run }] };
}

interface Closing extends Derived {
  room: Room;
  examiner: () => Examiner;
  leftMs: number;
}

/** The synthesis, the veto round and the result; and all three again for each `veto` that people ask for. */
function close(closing: Closing, before: Facts, edition = 1): Audit {
  const { room, examiner, sources } = closing;
  const { charter, stages, incidents } = before;
  const key = `audit/close-${stages.length}/${edition}`;
  const working = (facts: Facts, steps: Step[]): Audit => ({
    facts,
    steps,
    waiting: false,
    mayVetoAgain: false,
  });

  const written = room.results.get(`${key}/synthesis`);
  if (!written) {
    const run = async (
      context: StepContext,
    ): Promise<{ value: Synthesis; entries: NewEntry[] } & Derived> => {
      const points = boardOf(stages, droppedBy(incidents, Infinity));
      const vetoes = reportOf(before).vetoes.map(({ say }) => say);
      const value = await synthesise(examiner(), points, vetoes, context);
      return { value, sources, entries: [synthesisPost(reportOf({ ...before, synthesis: value }), sources)] };
    };
    return working(before, [{ key: `${key}/synthesis`, who: "The host", run }]);
  }

  const drafted = { ...before, synthesis: valueOf<Synthesis>(room, `${key}/synthesis`) };
  const leftMs = edition > 1 ? charter.rules.budgetMs : closing.leftMs;
  const isHeld = edition > 1 || (charter.rules.veto && leftMs > 0);
  const dropped = droppedBy(incidents, written.seq);
  const veto = progressOf<Auditor, Veto>(room, {
    key: `${key}/veto`,
    schema: Veto,
    sources,
    seatsFor: (rounds) =>
      isHeld && rounds.length === 0 ? charter.auditors.filter(({ code }) => !dropped.includes(code)) : [],
    ask: ({ seat }, context) =>
      askForVeto(
        { room, examiner: examiner(), seat, rounds: stages },
        { draft: draftOf(reportOf({ ...drafted, vetoes: [] })), deadline: Date.now() + leftMs },
        context,
      ),
  });
  if (veto.steps.length > 0) return working(drafted, veto.steps);

  const facts = { ...drafted, vetoes: [...before.vetoes, ...veto.rounds], finished: true };
  const mayVetoAgain = facts.vetoes.length < MOST_VETO_ROUNDS && dropped.length < charter.auditors.length;
  const { steps, restingSince } = rest(room, `${key}/final`, examiner, () =>
    finalPost(room, reportOf(facts), mayVetoAgain, sources),
  );
  const isAskedAgain = room.signals.some(
    ({ name, seq }) => name === "veto" && seq > (restingSince ?? Infinity),
  );
  if (isAskedAgain && mayVetoAgain) return close(closing, { ...facts, finished: false }, edition + 1);
  return { facts, steps, restingSince, waiting: false, mayVetoAgain };
}
