import { setTimeout as sleep } from "node:timers/promises";
import { Library } from "../../src/cast/library.ts";
import { inTurn, sum } from "../harness/measuring.ts";
import { isVoice, LIFELIKE, type Speed, startModel } from "../harness/model.ts";
import { onStage, type PlatformName, type Stage } from "../harness/stage.ts";
import { byPersona, fileNamed, Thread } from "../harness/thread.ts";
import { briefOf } from "../inputs/files.ts";
import { fanOut, roundRobin } from "../peers/by-hand.ts";
import type { Peer } from "../peers/peer.ts";
import { supervisor } from "../peers/supervisor.ts";
import { figure, seconds, show, type Table, targets } from "../report/table.ts";

const VOICES = 5;
const TOPIC = briefOf(6000);
const OPENING = "What do you make of this brief?";
const LATER = ["Everyone, what is the biggest risk in it?", "Everyone, what would you do first?"];
/** Slack allows one more post each second, which is longer than Discord needs. */
const PACING_MS_A_POST = 1000;
/** For a run that only counts tokens. Calls that are sent together still miss each other's cache writes. */
const BRISK: Speed = { firstTokenMs: 100, tokensPerSecond: Infinity };

interface Run {
  name: string;
  /** For each round, how long each voice took to arrive. */
  rounds: number[][];
  calls: number;
  billed: number;
}

type OwnRun = Awaited<ReturnType<typeof ourRun>>;

const cold = ({ rounds }: Run): number => rounds[0][VOICES - 1];
const warm = ({ rounds }: Run): number =>
  sum(rounds.slice(1).map((times) => times[VOICES - 1])) / LATER.length;
const firstCold = ({ rounds }: Run): number => rounds[0][0];
const firstWarm = ({ rounds }: Run): number => sum(rounds.slice(1).map(([first]) => first)) / LATER.length;

export async function measure(): Promise<Table[]> {
  // The runs where milliseconds count have the machine to themselves. The slow ones mostly wait, side by side.
  const floor = await peerRun("Plain fan-out", fanOut);
  const platforms: PlatformName[] = ["Slack", "Discord"];
  const apart = await inTurn(platforms, (platform) => ourRun(platform, "subagent"));
  const [robin, graph, ...together] = await Promise.all([
    peerRun("Round-robin", roundRobin),
    peerRun("LangGraph supervisor", supervisor),
    ...platforms.map((platform, at) => sleep(2000 + at * 3000).then(() => ourRun(platform, "session"))),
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
        show(run.calls),
        show(run.billed),
      ]),
    ],
    [["Reported apart", "Calls", "Billed input"], ...ours.flatMap(paperworkRows), ...cached.map(cachedRow)],
  ];
}

const paperworkRows = ({ name, paperwork }: OwnRun): string[][] => [
  [`${name}: memory and record`, show(paperwork.calls), show(paperwork.billed)],
];

const cachedRow = ({ name, calls, billed }: Run): string[] => [
  `${name}, with the prompt cache switched on`,
  show(calls),
  show(billed),
];

async function peerRun(name: string, peer: Peer, cached = false): Promise<Run> {
  const library = await Library.open({ paths: [] });
  const cast = (await library.catalog()).findParty("team")?.members ?? [];
  const model = await startModel(cached ? BRISK : LIFELIKE);
  try {
    // As with ours, code is loaded and compiled before the clock starts.
    await peer({ model, cast: cast.slice(0, 1), cached: false })("Hello", () => {});
    model.requests.length = 0;

    const round = peer({ model, cast, cached });
    const rounds = await inTurn([`${OPENING}\n${String(TOPIC.bytes)}`, ...LATER], async (message) => {
      const began = Date.now();
      const times: number[] = [];
      await round(message, () => times.push(Date.now() - began));
      if (times.length !== VOICES) throw new Error(`${name} gave ${times.length} voices`);
      return times;
    });
    return { name, rounds, calls: model.requests.length, billed: model.billedInput() };
  } finally {
    await model.close();
  }
}

const ourRun = (platform: PlatformName, mode: "subagent" | "session") =>
  onStage([platform], LIFELIKE, async (stage) => {
    const { model, chat } = stage;
    const mentionCalls = await callsForMention(stage);
    model.requests.length = 0;
    model.expireCache();

    const thread = await Thread.in(chat);
    const rounds: number[][] = [];
    let callsBefore = 0;
    for (const message of [OPENING, ...LATER]) {
      const [posts, calls] = [chat.posts.length, model.requests.length];
      await (thread.thread ? thread.say(message) : thread.command(`team --mode ${mode} ${message}`, [TOPIC]));
      rounds.push((await thread.posts(VOICES, byPersona)).map(({ at }) => at - thread.actedAt));
      callsBefore += model.requests.slice(calls).findIndex(isVoice);
      await stage.atRest();
      if (rounds.length <= LATER.length) await pacingSpent(chat.posts.slice(posts));
    }
    const voices = model.requests.filter(isVoice);
    await thread.say("@Party end");
    await thread.posts(1, fileNamed(".html"));
    await stage.atRest();
    const paperwork = model.requests.filter((request) => !isVoice(request));

    return {
      name: `Partyline, \`${mode}\`, ${platform}`,
      rounds,
      calls: voices.length,
      billed: model.billedInput(voices),
      paperwork: { calls: paperwork.length, billed: model.billedInput(paperwork) },
      callsBefore,
      mentionCalls,
    };
  });

async function callsForMention(stage: Stage): Promise<number> {
  const thread = await Thread.in(stage.chat);
  await thread.say("@Mary is a week long enough for a trial?");
  await thread.posts(1, byPersona);
  await stage.afterLull();
  return stage.model.requests.length;
}

function pacingSpent(posts: { at: number }[]): Promise<void> {
  const freeAt = posts.reduce((time, { at }) => Math.max(time, at) + PACING_MS_A_POST, 0);
  return sleep(Math.max(0, freeAt - Date.now()));
}
