import { cancel, intro, log, outro } from "@clack/prompts";
import { approve, unapprovedIn } from "../app/env-approval.ts";
import { readEnvFile, writeEnvFile } from "../app/env-file.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { listOf } from "../base/wording.ts";
import { Cancelled, choose, type Dialogue, scripted, spoken, type Values } from "./setup-dialogue.ts";
import { connectModels } from "./setup-models.ts";
import { connectDiscord, connectSlack } from "./setup-steps.ts";

export interface SetupOptions {
  platform?: "slack" | "discord" | "web";
  fromEnv?: boolean;
}

/** Saves each part as soon as it has passed its checks, so stopping half-way loses nothing. */
export async function setup(environment: Environment, options: SetupOptions): Promise<number> {
  if (options.fromEnv ? !options.platform : !process.stdin.isTTY) {
    console.error(
      "Setup asks its questions in a terminal. In a script, put the tokens in the environment and pass both --from-env and --platform slack, discord or web.",
    );
    return EXIT.wrongUse;
  }
  const dialogue: Dialogue = options.fromEnv ? scripted : spoken;
  intro("Partyline setup");
  try {
    const platform = options.platform ?? (await choosePlatform());
    if (platform === "slack") save(environment, await connectSlack(environment, dialogue));
    if (platform === "discord") save(environment, await connectDiscord(environment, dialogue));
    await connectModels(environment, dialogue, platform !== "web", (values) => save(environment, values));
    const then = platform === "web" ? "open the address that it prints" : "type /party in a channel";
    outro(`Run \`partyline start\` in this folder, then ${then}.`);
    return EXIT.done;
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel("Stopped. Only what is marked as saved above is in .env.");
    return EXIT.failed;
  }
}

const choosePlatform = (): Promise<NonNullable<SetupOptions["platform"]>> =>
  choose("Where should the party meet?", {
    slack: "Slack",
    discord: "Discord",
    web: "Only on this machine, in the web room and the terminal",
  });

function save(environment: Environment, values: Values): void {
  const before = readEnvFile(environment.folder);
  const changes = Object.entries(values).filter(([name, value]) => value || before.variables[name]);
  if (changes.length === 0) return;
  const others = unapprovedIn(environment, before).filter((name) => !(name in values));
  const saved = writeEnvFile(before, Object.fromEntries(changes));
  const names = listOf(changes.map(([name]) => name));
  log.success(`Saved ${names} in ${saved.path}. Keep it out of version control.`);
  // Setup answers only for the lines that it wrote.
  if (others.length === 0) approve(environment, saved);
  else log.warn(`It also sets ${listOf(others)}. Read it, and if it is yours run \`partyline allow\`.`);

  const shell = (name: string): string | undefined => environment.fromProcess(name);
  const overruled = Object.keys(values).filter((name) => shell(name) && shell(name) !== values[name]);
  if (overruled.length > 0)
    log.warn(`Your shell sets ${listOf(overruled)} too, and wins over .env: unset it before you start.`);
}
