import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import { CLAUDE, defaultModels, providerNameIn, providerOf } from "../models/models.ts";
import { type Cap, CAP_SETTINGS, type ModelSettings, type Price, type Provider } from "../models/settings.ts";
import { ANTHROPIC_URL, PROVIDER_SETTING, readMainProvider, readProviders } from "./provider-settings.ts";

/** Whether `readModelSettings` reads this name, so that a mistyped one can be told apart. */
export const isModelSetting = (name: string): boolean =>
  PROVIDER_SETTING.test(name) || MODEL_SETTINGS.includes(name);

export const MODEL_SETTINGS: string[] = [
  "PARTY_MODEL",
  "PARTY_RECORD_MODEL",
  "PARTY_CAST_MODELS",
  "PARTY_ALLOWED_MODELS",
  "PARTY_MODES",
  "PARTY_CONTEXT",
  "PARTY_TIMEOUT",
  "PARTY_PRICES",
  "PARTY_MAX_CALLS",
  "PARTY_WEB_SEARCH",
  ...Object.values(CAP_SETTINGS).flatMap((name) => [name, `${name}_TOKENS`]),
];

export function readModelSettings(environment: Environment): ModelSettings {
  const dealt = environment.list("PARTY_CAST_MODELS");
  const chosen = environment.text("PARTY_MODEL") ?? dealt[0];
  const isOffline = chosen?.toLowerCase() === "offline";
  const main = isOffline ? undefined : readMainProvider(environment);
  const named = ["PARTY_MODEL", "PARTY_RECORD_MODEL", "PARTY_CAST_MODELS", "PARTY_ALLOWED_MODELS"]
    .flatMap((setting) => environment.list(setting))
    .map(providerNameIn);
  // A gateway's own ids start with a vendor's name too.
  const isGateway = main && main.url !== ANTHROPIC_URL;
  const providers = isOffline
    ? new Map<string, Provider>()
    : readProviders(environment, isGateway ? [] : named);
  const [firstProvider] = providers.keys();
  if (firstProvider && !main && !chosen) {
    throw new Problem(`No model is chosen: set PARTY_MODEL=${firstProvider}/<the model's name>.`);
  }

  const claude = new Map<string, string>(Object.entries(CLAUDE));
  const spelledOut = (model: string): string => claude.get(model.toLowerCase()) ?? model;
  const voice = spelledOut(chosen ?? "haiku");
  // Only a server that knows Claude by Anthropic's own ids is asked for a model that nobody named.
  const record = spelledOut(environment.text("PARTY_RECORD_MODEL") ?? (isByOwnId(voice) ? "sonnet" : voice));
  const allowed = environment.list("PARTY_ALLOWED_MODELS").map(spelledOut);
  const castModels = dealt.map(spelledOut);

  const unconfigured = chosen || main ? undefined : "unconfigured";
  const settings: ModelSettings = {
    offline: isOffline ? "chosen" : unconfigured,
    models: { voice, record },
    castModels,
    main,
    providers,
    aliases:
      [voice, ...castModels].some(isByOwnId) || main?.url === ANTHROPIC_URL
        ? claude
        : new Map<string, string>(),
    allowed: allowed.length > 0 ? allowed : [voice, record, ...castModels],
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
  // Throws now, at start-up, if nothing serves one of them.
  if (!settings.offline) for (const model of defaultModels(settings)) providerOf(settings, model);
  return settings;
}

const isByOwnId = (model: string): boolean => model.startsWith("claude-");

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
