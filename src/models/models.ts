import type { Mode } from "../cast/cast.ts";
import { type Call, ModelError } from "./call.ts";
import { t } from "./lines.ts";
import type { ModelSettings, Price, Provider } from "./settings.ts";

export const CLAUDE = { haiku: "claude-haiku-5-5", sonnet: "claude-sonnet-5-6", opus: "claude-opus-5-6" };

const PRICES: [RegExp, Price][] = [
  [/^haiku-5-5/, { input: 0.1, output: 0.5, cacheRead: 0.01, long: { over: 100_000, times: 5 } }],
  [/^haiku-4-5/, { input: 1, output: 5, cacheRead: 0.1 }],
  [/^sonnet-5-[56]/, { input: 2, output: 10, cacheRead: 0.1 }],
  [/^opus-5-[56]/, { input: 4, output: 20, cacheRead: 0.2 }],
  [/^fable-5-2/, { input: 8, output: 40, cacheRead: 0.2 }],
];

/** Where a call goes, and what may be sent with it. */
export interface Model {
  /** As people write it, with any provider. */
  name: string;
  /** As its server knows it. */
  id: string;
  provider: Provider;
  /** Claude over the Messages API: takes cache marks, PDFs and web search, and keeps to a schema. */
  isClaude: boolean;
  /** On a server of one's own, which plain HTTP stands for. */
  isLocal: boolean;
  takesEffort: boolean;
  /** The smallest prefix that it caches. */
  cacheMinimum: number;
  price?: Price;
}

export function modelName(settings: ModelSettings, role: Call["role"], model = "inherit"): string {
  const short = model.toLowerCase();
  // A shared party file may ask for `opus` where no Claude is to be had.
  const isShortName = short === "inherit" || Object.hasOwn(CLAUDE, short);
  return isShortName ? (settings.aliases.get(short) ?? settings.models[role]) : model;
}

/** What is before the slash. Variable names cannot hold the hyphen of `lm-studio/…`. */
export const providerNameIn = (model: string): string =>
  /^([^/]+)\//.exec(model)?.[1]?.toLowerCase().replaceAll("-", "_") ?? "";

const namedProvider = (settings: ModelSettings, name: string): Provider | undefined =>
  settings.providers.get(providerNameIn(name));

export function providerOf(settings: ModelSettings, name: string): Provider {
  const provider = namedProvider(settings, name) ?? settings.main;
  if (provider) return provider;
  throw new ModelError("failed", t("server.none", { model: name }));
}

export function findModel(settings: ModelSettings, name: string): Model {
  const id = namedProvider(settings, name) ? name.slice(name.indexOf("/") + 1) : name;
  // Gateways put a vendor before the id, and some write 5.5 for 5-5.
  const claude = /(?:^|[/.])claude-(.+)/.exec(id)?.[1]?.replaceAll(".", "-");
  const provider = providerOf(settings, name);
  return {
    name,
    id,
    provider,
    isClaude: claude !== undefined && provider.api === "anthropic",
    isLocal: claude === undefined && /^http:/i.test(provider.url),
    takesEffort:
      provider.api === "anthropic"
        ? /^[a-z]+-([5-9]|4-[6-8])\b/.test(claude ?? "")
        : /(?:^|\/)(?:o\d|gpt-(?:[5-9]|oss)|gemini-(?:2\.5|[3-9]))/.test(id),
    cacheMinimum: /^(haiku|opus)-4/.test(claude ?? "") ? 4096 : 512,
    price: settings.prices.get(name) ?? PRICES.find(([family]) => family.test(claude ?? ""))?.[1],
  };
}

/** The models that rooms use unless someone picks another. */
export const defaultModels = ({ models, castModels }: ModelSettings): string[] => [
  ...new Set([models.voice, models.record, ...castModels]),
];

export function nearestMode(settings: ModelSettings, mode: Mode, models: (string | undefined)[]): Mode {
  const providers = (models.length > 0 ? models : [undefined]).flatMap(
    (model) => namedProvider(settings, modelName(settings, "voice", model)) ?? settings.main ?? [],
  );
  const nearest: Mode[] = mode === "session" ? [] : [mode, "subagent"];
  return nearest.find((each) => providers.every(({ modes }) => modes.includes(each))) ?? "session";
}
