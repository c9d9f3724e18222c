import { createRequire } from "node:module";
import { readModelSettings } from "../app/model-settings.ts";
import { discordSettings, slackSettings } from "../app/platforms.ts";
import { createTelemetry } from "../app/telemetry.ts";
import { storeSettings } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { type Check, Problem } from "../base/problem.ts";
import type { Telemetry } from "../base/telemetry.ts";
import { timedCheck } from "../base/timed-check.ts";
import { checkCalls } from "../models/live-check.ts";
import { playContract, type Visit } from "../platforms/live-check.ts";
import { openStore } from "../store/open.ts";
import { printCheck, printVerdict } from "./check-report.ts";

/** A channel's id, alone or in the link that each service copies. */
const CHANNELS = {
  Slack: /^(?:https:\/\/[^/]+\/(?:archives|client\/\w+)\/)?([CGD][A-Z\d]{6,})(?:[/?].*)?$/,
  Discord: /^(?:https:\/\/[^/]+\/channels\/\d+\/)?(\d{17,20})(?:\/.*)?$/,
};

interface Service {
  name: string;
  /** Those of `doctor` that name no server or channel. */
  checks(): Promise<Check[]>;
  visit(): Promise<Visit>;
}

/** Tries the real services, and prints a report that holds no secret, id or message. Resolves to the exit status. */
export async function doctorLive(environment: Environment, channel: string): Promise<number> {
  const telemetry = createTelemetry({ level: "silent", secrets: [] });
  const service = serviceOf(channel.trim(), environment, telemetry);
  if (!service) {
    console.error(
      "--live takes a Slack or Discord channel's link or id, not its name: choose Copy link in the channel's menu.",
    );
    return EXIT.wrongUse;
  }
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  console.log(
    `Partyline ${version} on ${service.name}, Node ${process.versions.node}, ${process.platform} ${process.arch}\n`,
  );

  let problems = 0;
  function report(check: Check): void {
    if (check.problem) problems++;
    printCheck(check);
  }
  /** What keeps a part from starting is reported too, and does not hold up the other. */
  async function part(name: string, run: () => Promise<void>): Promise<void> {
    const whole = await timedCheck(name, run);
    if (whole.problem) report(whole);
  }

  await part("Reach the channel", async () => {
    const checks = await service.checks();
    checks.forEach(report);
    if (checks[0]?.problem) return;
    const visit = await service.visit();
    for await (const check of playContract(visit)) report(check);
    await visit.close();
  });
  await part("Model", async () => {
    const settings = readModelSettings(environment);
    const store = await openStore(storeSettings(environment));
    try {
      for await (const check of checkCalls(settings, { store, telemetry })) report(check);
    } finally {
      await store.close();
    }
  });
  return printVerdict(problems);
}

function serviceOf(channel: string, environment: Environment, telemetry: Telemetry): Service | undefined {
  const [inSlack, inDiscord] = [CHANNELS.Slack, CHANNELS.Discord].map((shape) => shape.exec(channel)?.[1]);
  const common = { telemetry, shortcuts: [] };
  if (inSlack) {
    const settings = slackSettings(environment) ?? notSetUp("Slack");
    return {
      name: "Slack",
      checks: async () => (await import("../platforms/slack/checks.ts")).checkSlack(settings),
      visit: async () =>
        (await import("../platforms/slack/visit.ts")).visitSlack({ ...settings, ...common }, inSlack),
    };
  }
  if (!inDiscord) return undefined;
  const settings = discordSettings(environment) ?? notSetUp("Discord");
  return {
    name: "Discord",
    checks: async () => (await import("../platforms/discord/checks.ts")).checkApplication(settings),
    visit: async () =>
      (await import("../platforms/discord/visit.ts")).visitDiscord({ ...settings, ...common }, inDiscord),
  };
}

function notSetUp(name: string): never {
  throw new Problem(`That is a ${name} channel, and ${name} is not set up: run \`partyline setup\`.`);
}
