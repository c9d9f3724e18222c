import { type DeclaredResult, declareResult } from "../../core/log/declared.ts";
import type { Derived, NewEntry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { type Outcome, type Step, type StepContext, stepFor } from "../../core/steps/step.ts";
import { askForGroups, Groups } from "../../debate/grouping.ts";
import { progressOf } from "../../debate/rounds.ts";
import { claimLine, draftOf } from "./document.ts";
import { droppedBy, incidentsIn, timeOf } from "./incidents.ts";
import { t } from "./lines.ts";
import { type Conditions, nextRoundAfter } from "./next-round.ts";
import { type AuditRound, claimsIn, needsGrouping, standingPoints } from "./points.ts";
import { finalPost, pausePost, synthesisPost } from "./posts.ts";
import { type AuditState, reportOf } from "./report.ts";
import type { Auditor } from "./rules.ts";
import type { SeatCaller } from "./seat-caller.ts";
import { type AuditPlan, CONCLUDE, PLAN, SeatAnswer, STEER, Synthesis, Veto, VETO } from "./stored.ts";
import { synthesise } from "./synthesis.ts";
import { askForVeto, takeTurn } from "./turns.ts";

export interface Audit {
  state: AuditState;
  steps: Step[];
  /** It cannot go on without a person. */
  waiting: boolean;
  /** The entry since which it has had nothing to do. */
  idleSince?: number;
  mayVetoAgain: boolean;
}

const MOST_VETO_ROUNDS = 2;

const working = (state: AuditState, steps: Step[]): Audit => ({
  state,
  steps,
  waiting: false,
  mayVetoAgain: false,
});

const noCaller = (): never => {
  throw new Error("This audit was read for its state alone");
};

/** Replays an audit that has started. Its steps can run only if `callerFor` is given. */
export function auditIn(
  room: Room,
  callerFor: (plan: AuditPlan, frozenAt: number) => SeatCaller = noCaller,
): Audit | undefined {
  const plan = PLAN.read(room);
  const start = PLAN.logged(room);
  if (!plan || !start) return undefined;
  const { sources } = start;
  const caller = (): SeatCaller => callerFor(plan, start.seq);
  const incidents = incidentsIn(room);
  const conditions: Conditions = {
    ...plan,
    incidents,
    active: plan.steering === "active",
    steeredAt: STEER.all(room).at(-1)?.seq ?? 0,
    concludedAt: CONCLUDE.all(room).at(-1)?.seq ?? 0,
    timeOf: (stage) => timeOf(room, stage),
  };

  const grouping = (count: number): DeclaredResult<Groups> => declareResult(`audit/same-${count}`, Groups);
  const grouped = (rounds: AuditRound[]): AuditRound[] =>
    rounds.map((round, index) => ({ ...round, same: grouping(index + 1).read(room) }));
  const awaitsGrouping = (rounds: AuditRound[]): boolean =>
    !grouping(rounds.length).logged(room) && needsGrouping(rounds);

  const { rounds, steps } = progressOf<Auditor, SeatAnswer>(room, {
    key: "audit",
    schema: SeatAnswer,
    sources,
    seatsFor: (done) => (awaitsGrouping(done) ? [] : nextRoundAfter(grouped(done), conditions).seats),
    ask: (turn, context) =>
      takeTurn(caller(), conditions, { ...turn, rounds: grouped(turn.rounds) }, context),
  });
  const stages = grouped(rounds);
  if (awaitsGrouping(rounds)) {
    const run = async (context: StepContext): Promise<Outcome<Groups>> => ({
      value: await askForGroups(context, claimsIn(rounds).map(claimLine)),
      sources,
    });
    return working({ plan, stages, incidents, vetoes: [], finished: false }, [
      stepFor(grouping(rounds.length), { run }),
    ]);
  }
  const { stop, waiting = false, leftMs } = nextRoundAfter(stages, conditions);
  const state: AuditState = { plan, stages, incidents, stop, vetoes: [], finished: false };
  const audit = { ...working(state, steps), waiting };
  if (steps.length > 0) return audit;
  if (!waiting) return close({ room, caller, sources, leftMs }, state);
  const post = (): NewEntry => pausePost(caller().inShell, reportOf(state), sources);
  return { ...audit, ...handOver(room, `audit/pause-${stages.length}`, caller, post) };
}

/** The last step before the audit is left to people: it lets go of its agents and copies, and says so. */
function handOver(
  room: Room,
  key: string,
  caller: () => SeatCaller,
  post: () => NewEntry,
): Pick<Audit, "steps" | "idleSince"> {
  const idleSince = room.results.get(key)?.seq;
  async function run(): Promise<{ entries: NewEntry[] }> {
    await caller().release();
    return { entries: [post()] };
  }
  return { idleSince, steps: idleSince ? [] : [{ key, run }] };
}

interface Closing extends Derived {
  room: Room;
  caller: () => SeatCaller;
  leftMs: number;
}

/** The synthesis, the veto round and the result; and all three again for each `veto` that people ask for. */
function close(closing: Closing, before: AuditState, edition = 1): Audit {
  const { room, caller, sources } = closing;
  const { plan, stages, incidents } = before;
  const key = `audit/close-${stages.length}/${edition}`;

  const synthesis = declareResult(`${key}/synthesis`, Synthesis);
  const written = synthesis.logged(room);
  if (!written) {
    const run = async (context: StepContext): Promise<Outcome<Synthesis>> => {
      const points = standingPoints(stages, droppedBy(incidents, Infinity));
      const vetoes = reportOf(before).vetoes.map(({ say }) => say);
      const value = await synthesise(caller(), points, vetoes, context);
      return { value, sources, entries: [synthesisPost(reportOf({ ...before, synthesis: value }), sources)] };
    };
    return working(before, [stepFor(synthesis, { who: t("theHost"), run })]);
  }

  const drafted = { ...before, synthesis: synthesis.read(room) };
  const leftMs = edition > 1 ? plan.rules.budgetMs : closing.leftMs;
  const isHeld = edition > 1 || (plan.rules.veto && leftMs > 0);
  const dropped = droppedBy(incidents, written.seq);
  const veto = progressOf<Auditor, Veto>(room, {
    key: `${key}/veto`,
    schema: Veto,
    sources,
    seatsFor: (rounds) =>
      isHeld && rounds.length === 0 ? plan.auditors.filter(({ code }) => !dropped.includes(code)) : [],
    ask: ({ seat }, context) =>
      askForVeto(
        caller(),
        { seat, rounds: stages },
        { draft: draftOf(reportOf({ ...drafted, vetoes: [] })), deadline: Date.now() + leftMs },
        context,
      ),
  });
  if (veto.steps.length > 0) return working(drafted, veto.steps);

  const state = { ...drafted, vetoes: [...before.vetoes, ...veto.rounds], finished: true };
  const mayVetoAgain = state.vetoes.length < MOST_VETO_ROUNDS && dropped.length < plan.auditors.length;
  const { steps, idleSince } = handOver(room, `${key}/final`, caller, () =>
    finalPost(caller().inShell, reportOf(state), mayVetoAgain, sources),
  );
  const isAskedAgain = VETO.all(room).some(({ seq }) => seq > (idleSince ?? Infinity));
  if (isAskedAgain && mayVetoAgain) return close(closing, { ...state, finished: false }, edition + 1);
  return { state, steps, idleSince, waiting: false, mayVetoAgain };
}
