import { setTimeout as sleep } from "node:timers/promises";
import { inTurn, range } from "../harness/measuring.ts";
import type { Speed } from "../harness/model.ts";
import { narrowed } from "../harness/options.ts";
import { delayFigures, DelayMeter } from "../harness/own-delay.ts";
import { onStage, type PlatformName, type Stage } from "../harness/stage.ts";
import { Thread } from "../harness/thread.ts";
import { type Table, targets } from "../report/table.ts";

const ROOMS = 20;
/** Of each kind. The five delays of a round go together, so a p95 needs as many rounds as mentions. */
const TURNS_A_ROOM = 4;
const TARGET_MS = 25;
/** Long enough for the bot to be waiting when the reply comes, as it would be for a real one. */
const SPEED: Speed = { firstTokenMs: 40, tokensPerSecond: Infinity };
/** By then both platforms allow five posts at once again. */
const PACING_SPENT_MS = 3000;
/** Keeps under the 50 requests a second to which discord.js paces itself. */
const BETWEEN_ROUNDS_MS = 120;

export async function measure(): Promise<Table[]> {
  const figures = await inTurn(narrowed<PlatformName>(["Slack", "Discord"]), (platform) =>
    onStage([platform], SPEED, (stage) => delaysOn(platform, stage)),
  );
  return [targets(figures.flat())];
}

async function delaysOn(platform: PlatformName, stage: Stage): Promise<string[][]> {
  const meter = new DelayMeter(stage.model);
  const threads = await inTurn(range(ROOMS), async () => (await Thread.in(stage.chat)).openRoom("subagent"));
  const mentions = await inTurn(
    range(TURNS_A_ROOM).flatMap(() => threads),
    (thread) => meter.turn(thread),
  );
  const rounds = await inTurn(range(TURNS_A_ROOM), async () => {
    await sleep(PACING_SPENT_MS);
    return inTurn(threads, (thread) =>
      sleep(BETWEEN_ROUNDS_MS).then(() => meter.turn(thread, "Everyone,", 5)),
    );
  });
  return [
    ...delayFigures(`${platform}, a mention`, mentions.flat(), TARGET_MS),
    ...delayFigures(`${platform}, five at once`, rounds.flat(2), TARGET_MS),
  ];
}
