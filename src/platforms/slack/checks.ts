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

const MENTIONS_SCOPE = "app_mentions:read";
const ADD_MENTIONS = `The mention that invites the bot to a channel gets no answer: at api.slack.com/apps, add the bot event app_mention under Event Subscriptions, which brings the scope ${MENTIONS_SCOPE}, then reinstall the app.`;

/** Slack does not tell an app its events, so the scope that comes with `app_mention` stands for it. */
export function checkScopes(granted: string[] | undefined): Check {
  const missing = missingScopes(granted);
  const needed = missing.filter((scope) => scope !== MENTIONS_SCOPE);
  const warning = missing.includes(MENTIONS_SCOPE) ? ADD_MENTIONS : undefined;
  const name = "Slack scopes";
  if (needed.length === 0) return { name, warning };
  return { name, problem: [scopeFix(needed), warning].filter(Boolean).join(" ") };
}

export async function checkBotToken({ botToken, apiUrl }: Omit<SlackSettings, "appToken">): Promise<Check[]> {
  const name = "Slack bot token";
  try {
    const answer = await createClient(botToken, apiUrl).auth.test();
    if (!answer.bot_id) return [{ name, problem: NOT_A_BOT }];
    return [{ name }, checkScopes(answer.response_metadata?.scopes)];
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
