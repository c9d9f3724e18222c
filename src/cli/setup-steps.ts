import { log } from "@clack/prompts";
import { readModelSettings } from "../app/model-settings.ts";
import type { Environment } from "../base/environment.ts";
import { printable } from "../base/invisible.ts";
import { checkModels } from "../models/create-models.ts";
import {
  addressFor,
  askChecked,
  choose,
  type Dialogue,
  type Field,
  passes,
  type Values,
} from "./setup-dialogue.ts";

/** A link is printed bare, so that it can be clicked or copied whole. */
function showLink(words: string, link: string): void {
  log.step(words);
  console.log(`\n${link}\n`);
}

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

const KEY: Field = { name: "ANTHROPIC_API_KEY", label: "API key", secret: true };
const SERVER: Field[] = [
  { name: "ANTHROPIC_BASE_URL", label: "The server's address, such as http://localhost:11434" },
  { name: "PARTY_MODEL", label: "The model's name on that server" },
  { ...KEY, label: "Its key, if it needs one", optional: true },
];
const MODEL_NAMES = [...SERVER.map(({ name }) => name), "PARTY_RECORD_MODEL"];

export async function connectModel(
  environment: Environment,
  dialogue: Dialogue,
  inChat: boolean,
): Promise<Values> {
  const take = async (fields: Field[], settled: Values): Promise<Values> => ({
    ...settled,
    ...(await askChecked(environment, dialogue, fields, (values) =>
      checkModels(readModelSettings(environment.with({ ...settled, ...values }))),
    )),
  });
  const present = MODEL_NAMES.filter((name) => environment.text(name));
  const isSet = present.length > 0 && environment.text("PARTY_MODEL") !== "offline";
  const server = environment.text("ANTHROPIC_BASE_URL");

  const unasked = isSet ? "keep" : "none";
  const choice = dialogue.interactive
    ? await choose("Which model should the personas think with?", {
        keep: isSet ? printable(`The one that is set${server ? `, at ${server}` : ""}`) : undefined,
        claude: "Claude, with an Anthropic API key",
        server: "Another server, such as Ollama, llama.cpp, LiteLLM or OpenRouter",
        none: "None yet: they only ask the questions on their cards",
      })
    : unasked;
  if (choice === "none") return inChat || isSet ? { PARTY_MODEL: "offline" } : {};
  if (choice === "server") return take(SERVER, { PARTY_RECORD_MODEL: "" });
  if (choice === "claude") {
    showLink(
      "Create a key here. Checking it costs a few tokens:",
      "https://console.anthropic.com/settings/keys",
    );
    const address = addressFor(environment, dialogue, "ANTHROPIC_BASE_URL");
    const others = ["PARTY_MODEL", "PARTY_RECORD_MODEL"].filter((name) =>
      /^(?!claude|haiku|sonnet|opus)./i.test(environment.text(name) ?? ""),
    );
    return take([KEY], { ...address, ...Object.fromEntries(others.map((name) => [name, ""])) });
  }

  // Read as the bot will read them, so a key from the shell is not sent to an address from .env.
  const checks = await checkModels(readModelSettings(environment));
  if (!passes(checks, dialogue)) return connectModel(environment, dialogue, inChat);
  return dialogue.interactive
    ? {}
    : Object.fromEntries(present.map((name) => [name, environment.text(name) ?? ""]));
}
