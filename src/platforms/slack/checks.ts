import { readFileSync } from "node:fs";
import type { Check } from "../../base/problem.ts";
import { createClient, type SlackSettings } from "./client.ts";
import { classify, classifyAppToken, scopeFix } from "./failures.ts";

const readManifest = (): string => readFileSync(new URL("../../../manifest.yml", import.meta.url), "utf8");

/** Opens Slack's "create an app" dialogue with our manifest filled in. */
export const createAppLink = (): string =>
  `https://api.slack.com/apps?new_app=1&manifest_yaml=${encodeURIComponent(readManifest().replace(/^#.*\r?\n/gm, ""))}`;

/** The scopes of our manifest that were not granted. None, if Slack did not say what was. */
export function missingScopes(granted: string[] | undefined): string[] {
  const wanted = /^ +bot:((?:\s+- \S+)+)/m.exec(readManifest())?.[1]?.match(/\w\S+/g) ?? [];
  return granted ? wanted.filter((scope) => !granted.includes(scope)) : [];
}

export async function checkBotToken({ botToken, apiUrl }: Omit<SlackSettings, "appToken">): Promise<Check[]> {
  const name = "Slack bot token";
  try {
    const answer = await createClient(botToken, apiUrl).auth.test();
    if (!answer.bot_id) return [{ name, problem: NOT_A_BOT }];
    const missing = missingScopes(answer.response_metadata?.scopes);
    return [{ name }, { name: "Slack scopes", problem: missing.length > 0 ? scopeFix(missing) : undefined }];
  } catch (error) {
    return [{ name, problem: classify(error).message }];
  }
}

export const NOT_A_BOT =
  "SLACK_BOT_TOKEN is not a bot's token: copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions at api.slack.com/apps.";

/** Asks for a socket's address and does not connect, so a running bot loses no events. */
export async function checkAppToken({ appToken, apiUrl }: Omit<SlackSettings, "botToken">): Promise<Check[]> {
  const name = "Slack app token";
  try {
    await createClient(appToken, apiUrl).apps.connections.open();
    return [{ name }];
  } catch (error) {
    return [{ name, problem: classifyAppToken(error).message }];
  }
}

export async function checkSlack(settings: SlackSettings): Promise<Check[]> {
  return (await Promise.all([checkBotToken(settings), checkAppToken(settings)])).flat();
}
