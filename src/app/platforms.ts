import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import type { Services } from "../core/commands/verb.ts";
import type { Platform } from "../core/room/platform.ts";
import { FEATURES } from "../features/index.ts";
import type { DiscordOptions } from "../platforms/discord/session.ts";
import type { SlackSettings } from "../platforms/slack/client.ts";
import { port } from "./settings.ts";

type DiscordSettings = Omit<DiscordOptions, "telemetry" | "shortcuts">;

export function slackSettings(environment: Environment): SlackSettings | undefined {
  const [botToken, appToken] = [environment.text("SLACK_BOT_TOKEN"), environment.text("SLACK_APP_TOKEN")];
  if (!botToken && !appToken) return undefined;
  if (!botToken || !appToken) {
    throw new Problem(
      `Slack needs two tokens, and ${botToken ? "SLACK_APP_TOKEN (xapp-…)" : "SLACK_BOT_TOKEN (xoxb-…)"} is not set. \`partyline setup\` shows where to find it.`,
    );
  }
  return {
    botToken,
    appToken,
    apiUrl: environment.url("SLACK_API_URL", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"),
  };
}

export function discordSettings(environment: Environment): DiscordSettings | undefined {
  const token = environment.text("DISCORD_TOKEN");
  return token
    ? { token, apiUrl: environment.url("DISCORD_API_URL", "DISCORD_TOKEN"), shards: shardsOf(environment) }
    : undefined;
}

function shardsOf(environment: Environment): DiscordSettings["shards"] {
  const text = environment.text("PARTY_DISCORD_SHARDS");
  if (text === undefined) return undefined;
  const [, listed = "", count] = /^(\d+(?:, ?\d+)*) ?\/ ?(\d+)$/.exec(text) ?? [];
  const shards = { ids: listed.split(",").map(Number), count: Number(count) };
  if (shards.ids.every((id) => id < shards.count)) return shards;
  throw new Problem(
    `PARTY_DISCORD_SHARDS is "${text}": write this process's shards and how many there are, such as 0,1/4.`,
  );
}

/** The platforms that the settings ask for. Each library is slow to import, so only those in use are loaded. */
export async function createPlatforms(
  environment: Environment,
  services: Services,
): Promise<(Platform & { address?: () => string })[]> {
  const { telemetry } = services;
  const slack = slackSettings(environment);
  const discord = discordSettings(environment);
  const webPort = port(environment, "PARTY_WEB_PORT");
  const shortcuts = FEATURES.flatMap(({ shortcut }) => shortcut ?? []);
  const platforms: Platform[] = [];
  if (discord)
    platforms.push(
      (await import("../platforms/discord/discord.ts")).createDiscord({ ...discord, telemetry, shortcuts }),
    );
  if (slack)
    platforms.push(
      (await import("../platforms/slack/slack.ts")).createSlack({ ...slack, telemetry, shortcuts }),
    );
  if (platforms.length === 0 || webPort !== undefined) {
    const { createWebRoom } = await import("../platforms/web/web.ts");
    const keptByFeatures = (): string[] => FEATURES.flatMap(({ keeps }) => keeps?.() ?? []);
    platforms.push(
      createWebRoom({ ...services, keptByFeatures, port: webPort, offline: services.models.offline }),
    );
  }
  return platforms;
}
