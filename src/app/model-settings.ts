import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import { listOf } from "../base/wording.ts";
import { type Mode, MODES } from "../cast/cast.ts";
import { CLAUDE, providerOf } from "../models/models.ts";
import { type Cap, CAP_SETTINGS, type ModelSettings, type Price, type Provider } from "../models/settings.ts";

const ANTHROPIC_URL = "https://api.anthropic.com";
const PROVIDER_SETTING = /^PARTY_PROVIDER_(\w+)_(URL|KEY|MODES)$/;

/** Whether `readModelSettings` reads this name, so that a mistyped one can be told apart. */
export const isModelSetting = (name: string): boolean =>
  PROVIDER_SETTING.test(name) || MODEL_SETTINGS.includes(name);

export const MODEL_SETTINGS: string[] = [
  "PARTY_MODEL",
  "PARTY_RECORD_MODEL",
  "PARTY_ALLOWED_MODELS",
  "PARTY_MODES",
  "PARTY_PRICES",
  "PARTY_MAX_CALLS",
  "PARTY_WEB_SEARCH",
  ...Object.values(CAP_SETTINGS).flatMap((name) => [name, `${name}_TOKENS`]),
];

export function readModelSettings(environment: Environment): ModelSettings {
  const chosen = environment.text("PARTY_MODEL");
  const isOffline = chosen?.toLowerCase() === "offline";
  const main = isOffline ? undefined : readMainProvider(environment);
  const providers = isOffline ? new Map<string, Provider>() : readProviders(environment);
  const [firstProvider] = providers.keys();
  if (firstProvider && !main && !chosen) {
    throw new Problem(`No model is chosen: set PARTY_MODEL=${firstProvider}/<the model's name>.`);
  }

  const claude = new Map<string, string>(Object.entries(CLAUDE));
  const spelledOut = (model: string): string => claude.get(model.toLowerCase()) ?? model;
  const voice = spelledOut(chosen ?? "haiku");
  // Only a server that knows Claude by Anthropic's own ids is asked for a model that nobody named.
  const byOwnId = voice.startsWith("claude-");
  const record = spelledOut(environment.text("PARTY_RECORD_MODEL") ?? (byOwnId ? "sonnet" : voice));
  const allowed = environment.list("PARTY_ALLOWED_MODELS").map(spelledOut);

  const unconfigured = chosen || main ? undefined : "unconfigured";
  const settings: ModelSettings = {
    offline: isOffline ? "chosen" : unconfigured,
    models: { voice, record },
    main,
    providers,
    aliases: byOwnId || main?.url === ANTHROPIC_URL ? claude : new Map<string, string>(),
    allowed: allowed.length > 0 ? allowed : [voice, record],
    prices: new Map(environment.list("PARTY_PRICES").map(readPrice)),
    caps: {
      room: readCap(environment, CAP_SETTINGS.room, 2),
      personDay: readCap(environment, CAP_SETTINGS.personDay, 5),
      channelDay: readCap(environment, CAP_SETTINGS.channelDay, 10),
      month: readCap(environment, CAP_SETTINGS.month, 100),
    },
    maxCalls: Math.max(1, environment.number("PARTY_MAX_CALLS") ?? 512),
    webSearch: environment.flag("PARTY_WEB_SEARCH"),
  };
  // Throws now, at start-up, if nothing serves one of the two.
  if (!settings.offline) for (const model of [voice, record]) providerOf(settings, model);
  return settings;
}

function readMainProvider(environment: Environment): Provider | undefined {
  const [urlSetting, keySetting] = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"];
  // The SDK reads the custom headers itself, and they often hold a gateway's key.
  const url = environment.url(urlSetting, keySetting, "ANTHROPIC_CUSTOM_HEADERS");
  const key = readKey(environment, keySetting);
  if (!url && !key) return undefined;
  const modes = readModes(environment, "PARTY_MODES");
  return { url: baseOf(url ?? ANTHROPIC_URL), key, modes, urlSetting, keySetting };
}

function readProviders(environment: Environment): Map<string, Provider> {
  const names = environment.names().flatMap((setting) => PROVIDER_SETTING.exec(setting)?.[1] ?? []);
  return new Map(
    names.map((name) => {
      const [urlSetting, keySetting] = [`PARTY_PROVIDER_${name}_URL`, `PARTY_PROVIDER_${name}_KEY`];
      const url = environment.url(urlSetting, keySetting);
      if (!url) throw new Problem(`The provider ${name} has no address: set ${urlSetting}.`);
      const key = readKey(environment, keySetting);
      const modes = readModes(environment, `PARTY_PROVIDER_${name}_MODES`);
      return [name.toLowerCase(), { url: baseOf(url), key, modes, urlSetting, keySetting }];
    }),
  );
}

/** Most servers document their address with the `/v1` that the SDK adds itself. */
const baseOf = (url: string): string => url.replace(/(\/v1(\/messages)?)?\/?$/, "");

function readKey(environment: Environment, name: string): string | undefined {
  const key = environment.text(name);
  if (key && /[^!-~]/.test(key)) {
    throw new Problem(`${name} holds a space or a character that no key has: paste the key again.`);
  }
  return key;
}

function readModes(environment: Environment, name: string): readonly Mode[] {
  const modes = environment.list(name).map((text) => {
    const mode = MODES.find((known) => known === text.toLowerCase());
    if (!mode) throw new Problem(`${name} lists "${text}": the modes are ${listOf([...MODES])}.`);
    return mode;
  });
  return modes.length > 0 ? modes : MODES;
}

function readPrice(text: string): [string, Price] {
  const [, model, input, output] = /^(.+)=(\d*\.?\d+)\/(\d*\.?\d+)$/.exec(text) ?? [];
  if (!model) {
    throw new Problem(
      `PARTY_PRICES lists "${text}": write model=in/out in dollars a million tokens, such as qwen3=0.2/0.6.`,
    );
  }
  return [model, { input: Number(input), output: Number(output), cacheRead: Number(input) / 10 }];
}

function readCap(environment: Environment, name: string, dollars: number): Cap {
  const read = (setting: string): number | undefined =>
    environment.text(setting)?.toLowerCase() === "off" ? Infinity : environment.number(setting);
  const cap = read(name) ?? dollars;
  return { dollars: cap, tokens: read(`${name}_TOKENS`) ?? cap * 1_000_000 };
}
