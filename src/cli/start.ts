import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { ownCommand } from "../base/own-command.ts";
import { listOf } from "../base/wording.ts";
import { followHeap } from "./small-heap.ts";

/** Docker kills a process 10 seconds after asking it to stop. */
const LONGEST_STOP_MS = 9_500;

/** Runs the bot until it is told to stop. Whatever is unfinished then is in the log for the next start. */
export async function start(environment: Environment): Promise<number> {
  // The listeners stay, since under `npm start` one Ctrl-C arrives twice.
  const told = new Promise<undefined>((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => resolve(undefined));
  });
  const bot = await Promise.race([
    import("../app/bot.ts").then(({ startBot }) => startBot(environment, { ownsProcess: true })),
    told,
  ]);
  if (!bot) return EXIT.done;
  followHeap();

  if (bot.services.models.offline) {
    console.log(
      `No model is connected, so the personas only ask the questions on their cards. \`${ownCommand("setup")}\` connects one.`,
    );
  }
  if (bot.webAddress) console.log(`Open the web room:\n${bot.webAddress}`);
  console.log(`Partyline is ready on ${listOf(bot.platforms)}.`);
  await told;
  console.log("Stopping: turns that are under way get a few seconds to finish.");
  await Promise.race([bot.stop(), sleep(LONGEST_STOP_MS)]);
  return EXIT.done;
}
