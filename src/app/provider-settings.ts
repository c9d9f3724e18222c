import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import { listOf } from "../base/wording.ts";
import { type Mode, MODES } from "../cast/cast.ts";
import { type Api, APIS, type Provider } from "../models/settings.ts";
import { VENDORS } from "../models/vendors.ts";

export const ANTHROPIC_URL = "https://api.anthropic.com";
export const PROVIDER_SETTING = /^PARTY_PROVIDER_(\w+)_(URL|KEY|API|MODES|MAX_CALLS|CONTEXT|TIMEOUT)$/;

/** A local server is silent while it loads a model, and a hosted one on Chat Completions while its model reasons. */
const SILENCE_SECONDS = { usual: 120, reasoning: 240, most: 290 };
/** No prompt of ours is shorter. */
const LEAST_CONTEXT = 2048;

export const prefixOf = (name: string): string => `PARTY_PROVIDER_${name.toUpperCase()}`;

export function readMainProvider(environment: Environment): Provider | undefined {
  const [urlSetting, keySetting] = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"];
  // The SDK reads the custom headers itself, and they often hold a gateway's key.
  const url = environment.url(urlSetting, keySetting, "ANTHROPIC_CUSTOM_HEADERS");
  const key = readKey(environment, keySetting);
  if (!url && !key) return undefined;
  const server = {
    api: "anthropic",
    url: baseOf(url ?? ANTHROPIC_URL, "anthropic"),
    prefix: "PARTY",
  } as const;
  // PARTY_MAX_CALLS covers every server together.
  return { ...server, ...readLimits(environment, server), maxCalls: Infinity, key, urlSetting, keySetting };
}

/** Those that have a setting, and the known vendors among `named`. */
export function readProviders(environment: Environment, named: string[]): Map<string, Provider> {
  const set = environment.names().flatMap((setting) => PROVIDER_SETTING.exec(setting)?.[1] ?? []);
  const known = named.filter((name) => VENDORS.has(name)).map((name) => name.toUpperCase());
  return new Map(
    [...new Set([...set, ...known])]
      .filter((name) => set.includes(name) || !set.some((other) => other.toUpperCase() === name))
      .map((name) => [name.toLowerCase(), readProvider(environment, name)]),
  );
}

export function readProvider(environment: Environment, name: string): Provider {
  const prefix = `PARTY_PROVIDER_${name}`;
  const [urlSetting, keySetting] = [`${prefix}_URL`, `${prefix}_KEY`];
  const vendor = VENDORS.get(name.toLowerCase());
  const given = environment.url(urlSetting, keySetting);
  const url = given ?? vendor?.url;
  if (!url) throw new Problem(`The provider ${name} has no address: set ${urlSetting}.`);
  const key = readKey(environment, keySetting);
  if (!given && vendor?.keys && !key)
    throw new Problem(`${vendor.label} needs a key: make one at ${vendor.keys}, and set ${keySetting}.`);
  const api = readApi(environment, `${prefix}_API`) ?? (given ? "anthropic" : "openai");
  // A known server's address is often written without the path that its name tells.
  const path = vendor && api === "openai" && !vendor.keys && new URL(url).pathname === "/" ? "/v1" : "";
  const server = { api, url: baseOf(url, api) + path, prefix };
  return { ...server, ...readLimits(environment, server), key, urlSetting, keySetting };
}

/** Takes off what the wire's library adds itself. */
const baseOf = (url: string, api: Api): string =>
  url.replace(api === "anthropic" ? /(\/v1(\/messages)?)?\/?$/ : /(\/chat\/completions)?\/?$/, "");

function readApi(environment: Environment, name: string): Api | undefined {
  const text = environment.text(name);
  const api = APIS.find((known) => known === text?.toLowerCase());
  if (text && !api)
    throw new Problem(
      `${name} is "${text}": write openai for Chat Completions, or anthropic for the Messages API.`,
    );
  return api;
}

function readLimits(
  environment: Environment,
  { api, url, prefix }: Pick<Provider, "api" | "url" | "prefix">,
): Pick<Provider, "modes" | "maxCalls" | "context" | "silenceMs"> {
  const { usual, reasoning, most } = SILENCE_SECONDS;
  const seconds =
    environment.number(`${prefix}_TIMEOUT`) ?? (api === "openai" && /^https/i.test(url) ? reasoning : usual);
  // Node's fetch gives up by itself after five minutes.
  if (seconds === 0 || seconds > most)
    throw new Problem(`${prefix}_TIMEOUT is ${seconds}: write a number of seconds above 0, up to ${most}.`);
  const context = environment.number(`${prefix}_CONTEXT`) ?? Infinity;
  if (context < LEAST_CONTEXT)
    throw new Problem(
      `${prefix}_CONTEXT is ${context}: write the context's size in tokens, ${LEAST_CONTEXT} or more.`,
    );
  return {
    modes: readModes(environment, `${prefix}_MODES`),
    maxCalls: Math.max(1, Math.floor(environment.number(`${prefix}_MAX_CALLS`) ?? Infinity)),
    context: Math.floor(context),
    silenceMs: Math.ceil(seconds * 1000),
  };
}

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
