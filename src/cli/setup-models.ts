import { log } from "@clack/prompts";
import { readModelSettings } from "../app/model-settings.ts";
import { ANTHROPIC_URL, prefixOf, PROVIDER_SETTING, readProvider } from "../app/provider-settings.ts";
import type { Environment } from "../base/environment.ts";
import { printable } from "../base/invisible.ts";
import { checkModels } from "../models/create-models.ts";
import { CLAUDE, defaultModels, providerOf } from "../models/models.ts";
import type { ModelSettings } from "../models/settings.ts";
import { modelsOffered, tryModel } from "../models/try-model.ts";
import { VENDORS } from "../models/vendors.ts";
import {
  addressFor,
  agrees,
  askChecked,
  choose,
  type Dialogue,
  type Field,
  passes,
  search,
  showLink,
  type Values,
} from "./setup-dialogue.ts";

const KEY: Field = { name: "ANTHROPIC_API_KEY", label: "API key", secret: true };
const OPTIONAL_KEY: Field = { ...KEY, label: "Its key, if it needs one", optional: true };
const MODEL: Field = { name: "PARTY_MODEL", label: "The model's name on that server" };
const SERVER: Field[] = [{ name: "ANTHROPIC_BASE_URL", label: "The server's address" }, MODEL, OPTIONAL_KEY];
const CHOICES = ["PARTY_MODEL", "PARTY_RECORD_MODEL", "PARTY_CAST_MODELS"];

/** The name of a provider that is no known vendor. */
const OTHER = "other";
const SOURCES = {
  claude: "Claude, with an Anthropic API key",
  ...Object.fromEntries(
    [...VENDORS].map(([name, { label, keys }]) => [name, keys ? label : `${label}, on a server of your own`]),
  ),
  [OTHER]: "Another server that speaks OpenAI's Chat Completions",
};

/** A model that has answered, and the settings that reach it. */
interface Connected {
  model: string;
  values: Values;
}

/** Hands each model's settings to `save` as soon as it has answered. */
export async function connectModels(
  environment: Environment,
  dialogue: Dialogue,
  inChat: boolean,
  save: (values: Values) => void,
): Promise<void> {
  const names = [KEY.name, "ANTHROPIC_BASE_URL", "PARTY_CONTEXT", "PARTY_TIMEOUT", ...CHOICES];
  const present = environment.names().filter((name) => names.includes(name) || PROVIDER_SETTING.test(name));
  // A provider alone is no model to keep, but a script that gives only that should be told so.
  const isSet =
    present.some((name) => !dialogue.interactive || !PROVIDER_SETTING.test(name)) &&
    environment.text("PARTY_MODEL") !== "offline";
  const server = environment.text("ANTHROPIC_BASE_URL");

  const unasked = isSet ? "keep" : "none";
  const choice = dialogue.interactive
    ? await choose<string>("Which model should the personas think with?", {
        keep: isSet ? printable(`The one that is set${server ? `, at ${server}` : ""}`) : undefined,
        ...SOURCES,
        server: "Another server that speaks Anthropic's Messages API",
        none: "None yet: they only ask the questions on their cards",
      })
    : unasked;
  if (choice === "none") return save(inChat || isSet ? { PARTY_MODEL: "offline" } : {});

  let values: Values = {};
  if (choice === "keep") {
    // Read as the bot will read them, so a key from the shell is not sent to an address from .env.
    const checks = await checkModels(readModelSettings(environment));
    if (!passes(checks, dialogue)) return connectModels(environment, dialogue, inChat, save);
    if (!dialogue.interactive)
      values = Object.fromEntries(present.map((name) => [name, environment.text(name) ?? ""]));
  } else {
    values = await connectFirst(environment, dialogue, choice);
  }
  save(values);
  if (dialogue.interactive) await connectMore(environment.with(values), dialogue, save);
}

const isClaude = (environment: Environment, setting: string): boolean =>
  environment.list(setting).every((model) => /^(?:claude|haiku|sonnet|opus)/i.test(model));

async function connectFirst(environment: Environment, dialogue: Dialogue, source: string): Promise<Values> {
  const isKept = (name: string): boolean => source === "claude" && isClaude(environment, name);
  const cleared = Object.fromEntries(CHOICES.filter((name) => !isKept(name)).map((name) => [name, ""]));
  const fresh = environment.with(cleared);
  if (source === "server") {
    const check = (values: Values) => checkModels(readModelSettings(fresh.with(values)));
    return { ...cleared, ...(await askChecked(environment, dialogue, SERVER, check)) };
  }
  const { model, values } = await connect(fresh, dialogue, source);
  return { ...cleared, ...values, ...(source !== "claude" && { PARTY_MODEL: model }) };
}

/** Another server has Claude's address and key, so it would be sent Anthropic's key and lose its own. */
const usesClaudesSettings = (settings: ModelSettings): boolean =>
  settings.main?.url !== ANTHROPIC_URL &&
  defaultModels(settings).some((model) => providerOf(settings, model) === settings.main);

async function connectMore(
  before: Environment,
  dialogue: Dialogue,
  save: (values: Values) => void,
): Promise<void> {
  let environment = before;
  while (
    await agrees("Personas on one model make the same mistakes. Add another, and spread the cast over them?")
  ) {
    const settings = readModelSettings(environment);
    const { models, castModels, providers } = settings;
    const source = await choose<string>("Which?", {
      ...SOURCES,
      ...(usesClaudesSettings(settings) && { claude: undefined }),
    });
    // A second server with no name of its own must not take the first one's settings.
    const name = source === OTHER && providers.has(OTHER) ? `${OTHER}${providers.size + 1}` : source;
    const { model, values } = await connect(environment, dialogue, name);
    const dealt = new Set([...(castModels.length > 0 ? castModels : [models.voice]), model]);
    const added = { ...values, PARTY_CAST_MODELS: [...dealt].join(",") };
    save(added);
    environment = environment.with(added);
  }
}

const connect = (environment: Environment, dialogue: Dialogue, source: string): Promise<Connected> =>
  source === "claude" ? connectClaude(environment, dialogue) : connectProvider(environment, dialogue, source);

const showKeys = (link: string): void => showLink("Create a key here. Checking it costs a few tokens:", link);

/** An address that is set may be a gateway's, or left from another server, which must not get Anthropic's key. */
async function claudeAddress(environment: Environment, dialogue: Dialogue): Promise<Values> {
  const address = addressFor(environment, dialogue, "ANTHROPIC_BASE_URL");
  const { ANTHROPIC_BASE_URL: url = ANTHROPIC_URL } = address;
  if (url === ANTHROPIC_URL) return address;
  const isWanted = await agrees(
    printable(`ANTHROPIC_BASE_URL is ${url}. Send the key there, and not to Anthropic?`),
  );
  return isWanted ? address : { ANTHROPIC_BASE_URL: "" };
}

async function connectClaude(environment: Environment, dialogue: Dialogue): Promise<Connected> {
  const address = await claudeAddress(environment, dialogue);
  showKeys("https://console.anthropic.com/settings/keys");
  const key = await askChecked(environment, dialogue, [KEY], async (values) => {
    // Any other vendor's model has been checked already.
    const others = CHOICES.filter((name) => !isClaude(environment, name)).map((name) => [name, ""] as const);
    return checkModels(
      readModelSettings(environment.with({ ...address, ...values, ...Object.fromEntries(others) })),
    );
  });
  return { model: CLAUDE.haiku, values: { ...address, ...key } };
}

async function connectProvider(
  environment: Environment,
  dialogue: Dialogue,
  name: string,
): Promise<Connected> {
  const vendor = VENDORS.get(name);
  const prefix = prefixOf(name);
  const [urlName, keyName] = [`${prefix}_URL`, `${prefix}_KEY`];
  if (vendor?.keys) showKeys(vendor.keys);
  const settled = { [`${prefix}_API`]: "openai", ...addressFor(environment, dialogue, urlName) };
  const fields: Field[] = vendor?.keys
    ? [{ ...KEY, name: keyName }]
    : [
        { name: urlName, label: "The server's address, up to /chat/completions", usual: vendor?.url },
        { ...OPTIONAL_KEY, name: keyName },
      ];

  let model = "";
  const values = await askChecked(environment, dialogue, fields, async (given) => {
    const reached = environment.with({ ...settled, ...given, PARTY_MODEL: "" });
    const offered = await modelsOffered(readProvider(reached, name.toUpperCase()));
    model = `${name}/${await pickModel(reached, dialogue, offered)}`;
    return [await tryModel(readModelSettings(reached.with({ PARTY_MODEL: model })), model)];
  });
  return { model, values: { ...settled, ...values } };
}

async function pickModel(environment: Environment, dialogue: Dialogue, offered: string[]): Promise<string> {
  const usable = offered.filter((id) => /^[!-~]+$/.test(id) && !/[,'"`]/.test(id));
  if (usable.length > 0) return search("Which of its models? Type to search.", usable);
  log.warn("It gave no list of its models.");
  return dialogue.answer(MODEL, environment);
}
