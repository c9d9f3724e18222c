import { once } from "node:events";
import { listOf } from "../base/wording.ts";
import { startBot } from "./bot.ts";
import type { Environment } from "./environment.ts";

/** Runs the bot until it is told to stop. */
export async function start(environment: Environment): Promise<number> {
  const bot = await startBot(environment);
  const told = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  if (bot.services.seats.offline) {
    console.log(
      "No model is connected, so the personas only ask the questions on their cards. Set ANTHROPIC_API_KEY to hear them think.",
    );
  }
  if (bot.webAddress) console.log(`Open the web room:\n${bot.webAddress}`);
  console.log(`Partyline is ready on ${listOf(bot.platforms)}.`);
  await told;
  await bot.stop();
  return 0;
}
