import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { dice } from "../inputs/prose.ts";
import { inTurn, range } from "./measuring.ts";
import { LIFELIKE } from "./model.ts";
import { type Delay, DelayMeter } from "./own-delay.ts";
import type { Settings } from "./partyline.ts";
import { onStage, type Stage } from "./stage.ts";
import { Thread } from "./thread.ts";

const OPEN_ROOMS = 1000;
const TALKING_ROOMS = 100;
/** discord.js sends at most 50 requests a second, which is pacing and not our delay. */
const ONE_ON_DISCORD_IN = 5;
const PAUSE_MS = { least: 1000, spread: 4000 };

// Many people wait on one fake at once, which Node would take for a leak.
setMaxListeners(0);

export interface CrowdRun {
  delays: Delay[];
  /** The first process's resident memory, once a second while the rooms talk. */
  memoryMb: number[];
  peakMemoryMb: number;
  /** The share of one core that all processes used while the rooms talked. */
  cpuShare: number;
}

/** One bot on Slack and Discord with 1,000 open rooms, of which `work` gets 100. Each process has its own settings. */
export const withCrowd = <T>(
  work: (stage: Stage, talking: Thread[]) => Promise<T>,
  processes: Settings[] = [{}],
): Promise<T> =>
  onStage(
    ["Slack", "Discord"],
    LIFELIKE,
    async (stage) => work(stage, (await openRooms(stage)).slice(0, TALKING_ROOMS)),
    (stage) => (stage.processes = processes),
  );

export const runCrowd = (seconds: number): Promise<CrowdRun> =>
  withCrowd((stage, talking) => talkFor(seconds, stage, talking));

export async function talkFor(seconds: number, stage: Stage, threads: Thread[]): Promise<CrowdRun> {
  const meter = new DelayMeter(stage.model);
  const { bot, model } = stage;
  const run = { delays: [] as Delay[], memoryMb: [] as number[] };
  const [began, cpuBefore] = [Date.now(), stage.cpuMs()];

  async function talk(thread: Thread, at: number): Promise<void> {
    const roll = dice(`pauses ${at}`);
    await sleep(roll(PAUSE_MS.least + PAUSE_MS.spread));
    while (Date.now() < began + seconds * 1000) {
      run.delays.push(...(await meter.turn(thread)));
      await sleep(PAUSE_MS.least + roll(PAUSE_MS.spread));
    }
  }

  async function watch(): Promise<number> {
    while (run.memoryMb.push(bot.memoryMb()) <= seconds) {
      // The fake model keeps every prompt, which in half an hour would be gigabytes.
      model.requests.length = 0;
      await sleep(1000);
    }
    return (stage.cpuMs() - cpuBefore) / (Date.now() - began);
  }

  const [cpuShare] = await Promise.all([watch(), ...threads.map(talk)]);
  return { ...run, cpuShare, peakMemoryMb: bot.peakMemoryMb() };
}

/** Through the chat services, as people would, 100 at a time. */
async function openRooms(stage: Stage): Promise<Thread[]> {
  const [slack, discord] = stage.chats;
  const open = async (at: number): Promise<Thread> =>
    (await Thread.in(at % ONE_ON_DISCORD_IN === 0 ? discord : slack)).openRoom();
  const batches = await inTurn(range(OPEN_ROOMS / TALKING_ROOMS), () =>
    Promise.all(range(TALKING_ROOMS).map(open)),
  );
  await stage.atRest();
  return batches.flat();
}
