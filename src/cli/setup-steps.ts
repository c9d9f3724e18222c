import { log } from "@clack/prompts";
import type { Environment } from "../base/environment.ts";
import { addressFor, askChecked, type Dialogue, showLink, type Values } from "./setup-dialogue.ts";

export async function connectSlack(environment: Environment, dialogue: Dialogue): Promise<Values> {
  const { checkAppToken, checkBotToken, createAppLink } = await import("../platforms/slack/checks.ts");
  showLink("If you have no Slack app yet, this link creates it with the right scopes:", createAppLink());
  const address = addressFor(environment, dialogue, "SLACK_API_URL", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN");
  const apiUrl = address.SLACK_API_URL;

  log.step("Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.");
  const app = await askChecked(
    environment,
    dialogue,
    [{ name: "SLACK_APP_TOKEN", label: "App-level token (xapp-…)", secret: true }],
    ({ SLACK_APP_TOKEN: appToken = "" }) => checkAppToken({ appToken, apiUrl }),
  );
  log.step("Under Install App, install it in your workspace.");
  const bot = await askChecked(
    environment,
    dialogue,
    [{ name: "SLACK_BOT_TOKEN", label: "Bot User OAuth Token (xoxb-…)", secret: true }],
    ({ SLACK_BOT_TOKEN: botToken = "" }) => checkBotToken({ botToken, apiUrl }),
  );
  return { ...bot, ...app, ...address };
}

export async function connectDiscord(environment: Environment, dialogue: Dialogue): Promise<Values> {
  const { checkDiscord, inviteLink } = await import("../platforms/discord/checks.ts");
  showLink(
    "Create an application called Party. On its Bot page, turn on Message Content Intent and choose Reset Token:",
    "https://discord.com/developers/applications",
  );
  const address = addressFor(environment, dialogue, "DISCORD_API_URL", "DISCORD_TOKEN");
  const apiUrl = address.DISCORD_API_URL;
  const accountOf = ({ DISCORD_TOKEN: token = "" }: Values) => ({ token, apiUrl });
  const token = await askChecked(
    environment,
    dialogue,
    [{ name: "DISCORD_TOKEN", label: "Bot token", secret: true }],
    // A new bot is in no server yet, and its invitation comes next.
    async (values) => (await checkDiscord(accountOf(values))).filter(({ name }) => name !== "Discord server"),
  );
  showLink(
    "This link invites the bot to a server, with the permissions it needs:",
    await inviteLink(accountOf(token)),
  );
  return { ...token, ...address };
}
