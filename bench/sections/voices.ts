import { setTimeout as sleep } from "node:timers/promises";
import { inTurn, sum } from "../harness/measuring.ts";
import type { PlatformName } from "../harness/stage.ts";
import { ourRun, peerRun, type Run } from "../harness/three-rounds.ts";
import { fanOut, roundRobin } from "../peers/by-hand.ts";
import { supervisor } from "../peers/supervisor.ts";
import { figure, seconds, show, type Table, targets } from "../report/table.ts";

const PLATFORMS: PlatformName[] = ["Slack", "Discord"];
/** So that the bots neither start up nor open their rooms at the same moment. */
const HEAD_START_MS = 8000;

const mean = (values: number[]): number => sum(values) / values.length;

const cold = ({ rounds }: Run): number => Math.max(...rounds[0]);
const warm = ({ rounds }: Run): number => mean(rounds.slice(1).map((times) => Math.max(...times)));
const firstCold = ({ rounds }: Run): number => Math.min(...rounds[0]);
const firstWarm = ({ rounds }: Run): number => mean(rounds.slice(1).map((times) => Math.min(...times)));

const costOf = ({ calls, billed }: Pick<Run, "calls" | "billed">): string[] => [show(calls), show(billed)];

export async function measure(): Promise<Table[]> {
  // The floor has the machine to itself. The others mostly wait for the model, so they run side by side.
  const floor = await peerRun("Plain fan-out", fanOut);
  const [apart, together, robin, graph] = await Promise.all([
    sleep(HEAD_START_MS).then(() => inTurn(PLATFORMS, (platform) => ourRun(platform, "subagent"))),
    Promise.all(PLATFORMS.map((platform) => ourRun(platform, "session"))),
    peerRun("Round-robin", roundRobin),
    peerRun("LangGraph supervisor", supervisor),
  ]);
  const peers = [floor, robin, graph];
  const cached = await Promise.all(
    [fanOut, roundRobin, supervisor].map((peer, at) => peerRun(peers[at].name, peer, true)),
  );
  const ours = [...apart, ...together];
  const cheapest = (runs: Run[]): number => Math.min(...runs.map(({ billed }) => billed));

  /** Each figure is that of the platform on which we did worse. */
  const worst = <R>(runs: R[], of: (run: R) => number): number => Math.max(...runs.map(of));
  const againstFloor = (runs: Run[], ...times: ((run: Run) => number)[]): number =>
    worst(times, (time) => worst(runs, time) / time(floor));
  const saving = (runs: Run[]): number => cheapest(peers) / worst(runs, ({ billed }) => billed);
  const close = { atMost: 1.1 };

  return [
    targets([
      figure("Five voices, cold: sooner than round-robin", cold(robin) / worst(apart, cold), "x", {
        atLeast: 3.5,
      }),
      figure("Five voices, cold: sooner than the supervisor", cold(graph) / worst(apart, cold), "x", {
        atLeast: 4.5,
      }),
      figure("Five voices, warm: time against fan-out", againstFloor(apart, warm), "x", close),
      figure(
        "First voice, `subagent`: against fan-out",
        againstFloor(apart, firstCold, firstWarm),
        "x",
        close,
      ),
      figure(
        "First voice, `session`: against fan-out",
        againstFloor(together, firstCold, firstWarm),
        "x",
        close,
      ),
      figure("Billed input, `subagent`: less than the cheapest peer", saving(apart), "x", { atLeast: 3 }),
      figure("Billed input, `session`: less than the cheapest peer", saving(together), "x", { atLeast: 5 }),
      figure(
        "Model calls before the first voice",
        worst(ours, (run) => run.callsBefore),
        "",
        { atMost: 0 },
      ),
      figure(
        "Model calls for a mention",
        worst(ours, (run) => run.mentionCalls),
        "",
        { atMost: 1 },
      ),
    ]),
    [
      ["Run", "Five, cold", "Five, warm", "First, cold", "First, warm", "Calls", "Billed input"],
      ...[...ours, ...peers].map((run) => [
        run.name,
        ...[cold, warm, firstCold, firstWarm].map((time) => seconds(time(run))),
        ...costOf(run),
      ]),
    ],
    [
      ["Reported apart", "Calls", "Billed input"],
      ...ours.map(({ name, paperwork }) => [`${name}: memory and record`, ...costOf(paperwork)]),
      ...ours.map(({ name, weighing }) => [`${name}: where this stands`, ...costOf(weighing)]),
      ...cached.map((run) => [`${run.name}, with the prompt cache switched on`, ...costOf(run)]),
    ],
  ];
}
