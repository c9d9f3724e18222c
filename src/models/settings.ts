import { z } from "zod";
import type { Mode } from "../cast/cast.ts";

/** The wire formats: Anthropic's Messages API, and OpenAI's Chat Completions. */
export const APIS = ["anthropic", "openai"] as const;
export type Api = (typeof APIS)[number];

/** A server of models. */
export interface Provider {
  api: Api;
  url: string;
  key?: string;
  modes: readonly Mode[];
  /** How many calls it takes at once, and how many tokens its models' context holds. `Infinity` if not set. */
  maxCalls: number;
  context: number;
  /** How long it may say nothing. */
  silenceMs: number;
  /** The names of the settings to mend when it fails, and how the names of its others start. */
  prefix: string;
  urlSetting: string;
  keySetting: string;
}

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  /** Every rate is so many times as high for a prompt of over so many tokens. */
  long?: { over: number; times: number };
}

/** Models with a known price count against `dollars`, the others against `tokens`. `Infinity` is no cap. */
export interface Cap {
  dollars: number;
  tokens: number;
}

export const CAP_SETTINGS = {
  room: "PARTY_CAP_ROOM",
  personDay: "PARTY_CAP_PERSON_DAY",
  channelDay: "PARTY_CAP_CHANNEL_DAY",
  month: "PARTY_CAP_MONTH",
} as const;

export const Scope = z.enum(["room", "personDay", "channelDay", "month"]);
export type Scope = z.infer<typeof Scope>;
export type Caps = Record<Scope, Cap>;

export interface ModelSettings {
  /** Why the offline voice speaks, if it does: `PARTY_MODEL=offline`, or nothing is set. */
  offline?: "chosen" | "unconfigured";
  models: { voice: string; record: string };
  /** Dealt to the personas that name no model. */
  castModels: string[];
  /** Serves every model that names no provider. */
  main?: Provider;
  providers: Map<string, Provider>;
  /** Short names, such as `sonnet`, and the models that they stand for here. */
  aliases: Map<string, string>;
  allowed: string[];
  /** By model, as it is written in the settings. */
  prices: Map<string, Price>;
  caps: Caps;
  maxCalls: number;
  webSearch: boolean;
}
