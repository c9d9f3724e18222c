import { delimiter } from "node:path";
import { pathFrom } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { nearNames } from "../base/names.ts";
import { Problem } from "../base/problem.ts";
import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import type { AccessRules } from "../core/room/access.ts";
import type { Parts } from "../core/room/parts.ts";
import { FEATURES } from "../features/index.ts";
import { isModelSetting, MODEL_SETTINGS } from "./model-settings.ts";

/** Every `PARTY_` variable but the models'. docs/settings.md describes each. */
export const PARTY_SETTINGS = [
  "PARTY_ADMINS",
  "PARTY_ALLOWED_CHANNELS",
  "PARTY_ALLOWED_PEOPLE",
  "PARTY_ALLOWED_ROLES",
  "PARTY_ALLOWED_WORKSPACES",
  "PARTY_AUDIT_REPOS",
  "PARTY_DATABASE_URL",
  "PARTY_DATA_DIR",
  "PARTY_DISCORD_SHARDS",
  "PARTY_GITHUB_REPOS",
  "PARTY_IDLE_MINUTES",
  "PARTY_IGNORE_ENV_FILE",
  "PARTY_LINKS",
  "PARTY_LINK_HOSTS",
  "PARTY_LOG_LEVEL",
  "PARTY_OPS_HOST",
  "PARTY_OPS_PORT",
  "PARTY_PATH",
  "PARTY_PERSONAL_FILES",
  "PARTY_RATE_LIMIT",
  "PARTY_SHARED_CHANNELS",
  "PARTY_TRANSCRIPT_DAYS",
  "PARTY_WEB_PORT",
  ...FEATURES.flatMap(({ settings = [] }) => settings),
];

/** A slip in the name of a cap or an allow-list would silently leave it off, so it stops us. */
export function checkNames(environment: Environment, warn: (line: string) => void): void {
  for (const name of environment.names().filter((found) => /^party_/i.test(found))) {
    if (PARTY_SETTINGS.includes(name) || isModelSetting(name)) continue;
    const [near] = nearNames(name, [...PARTY_SETTINGS, ...MODEL_SETTINGS]);
    if (near) throw new Problem(`${name} is not a setting. Did you mean ${near}?`);
    warn(`${name} is not a setting, so it is ignored. docs/settings.md lists them.`);
  }
}

export const partyPaths = (environment: Environment): string[] =>
  (environment.text("PARTY_PATH")?.split(delimiter) ?? [])
    .filter(Boolean)
    .map((path) => pathFrom(environment, path));

export const accessRules = (environment: Environment): AccessRules => ({
  workspaces: environment.list("PARTY_ALLOWED_WORKSPACES"),
  channels: environment.list("PARTY_ALLOWED_CHANNELS"),
  roles: environment.list("PARTY_ALLOWED_ROLES"),
  people: environment.list("PARTY_ALLOWED_PEOPLE"),
  admins: environment.list("PARTY_ADMINS"),
  perMinute: positive(environment, "PARTY_RATE_LIMIT") ?? 30,
});

export const lifetimes = (environment: Environment): Parts["lifetimes"] => ({
  idleMs: Math.round((positive(environment, "PARTY_IDLE_MINUTES") ?? 24 * 60) * MINUTE_MS),
  transcriptMs: Math.round((environment.number("PARTY_TRANSCRIPT_DAYS") ?? 90) * DAY_MS),
});

export function port(environment: Environment, name: string): number | undefined {
  const value = environment.number(name);
  if (value === undefined || (Number.isInteger(value) && value <= 65_535)) return value;
  throw new Problem(`${name} is ${value}: write a whole number up to 65535.`);
}

function positive(environment: Environment, name: string): number | undefined {
  const value = environment.number(name);
  if (value === 0) throw new Problem(`${name} is 0: write a number above 0.`);
  return value;
}
