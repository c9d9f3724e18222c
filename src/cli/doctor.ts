import { createRequire } from "node:module";
import { openEnvironment } from "../app/env-approval.ts";
import { partiesOfferedBy } from "../app/features.ts";
import { readModelSettings } from "../app/model-settings.ts";
import { discordSettings, slackSettings } from "../app/platforms.ts";
import { createServices, describeProblem } from "../app/services.ts";
import { accessRules, checkNames, lifetimes, partyPaths, port } from "../app/settings.ts";
import { createTelemetry } from "../app/telemetry.ts";
import { storeSettings } from "../base/common-settings.ts";
import { Environment, type Variables } from "../base/environment.ts";
import { type Check, messageOf, Problem } from "../base/problem.ts";
import { countOf } from "../base/wording.ts";
import type { Catalog } from "../cast/cast.ts";
import { Library } from "../cast/library.ts";
import { FEATURES } from "../features/index.ts";
import { linkSettings } from "../material/links/settings.ts";
import { checkModels } from "../models/create-models.ts";
import type { Caps, Scope } from "../models/settings.ts";
import { openStore } from "../store/open.ts";
import { printCheck, printVerdict } from "./check-report.ts";

type Examination = (environment: Environment) => Check[] | Promise<Check[]>;

/** Prints every check and resolves to the exit status. Opens no socket to a platform, so a running bot misses nothing. */
export async function doctor(variables: Variables, folder: string): Promise<number> {
  let environment = new Environment(variables, folder);
  const unreadable = await attempt(".env", async () => {
    environment = await openEnvironment(variables, folder);
    return [];
  });
  const examined = Object.entries(EXAMINATIONS).map(([name, examine]) =>
    attempt(name, () => examine(environment)),
  );
  // Last, it finds whatever else would stop `start`, and has the store to itself.
  const wiring = Promise.all(examined).then(() => attempt("Start-up", () => checkWiring(environment)));

  const problems = new Set<string>();
  for (const findings of [unreadable, ...examined, wiring]) {
    for (const finding of await findings) {
      if (finding.problem && problems.has(finding.problem) && findings === wiring) continue;
      if (finding.problem) problems.add(finding.problem);
      printCheck(finding);
    }
  }
  return printVerdict(problems.size);
}

async function attempt(name: string, examine: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await examine();
  } catch (error) {
    return [{ name, problem: messageOf(error) }];
  }
}

const EXAMINATIONS: Record<string, Examination> = {
  Node: () => [checkNode(process.versions.node)],
  Settings: checkSettings,
  Store: checkStore,
  "Party files": checkPartyFiles,
  Model: checkModel,
  async Slack(environment) {
    const settings = slackSettings(environment);
    if (!settings) return [{ name: "Slack: not set up" }];
    const { roles, people } = accessRules(environment);
    const warning =
      "PARTY_ALLOWED_ROLES holds Discord's roles and lets nobody in here: list Slack's people in PARTY_ALLOWED_PEOPLE.";
    return [
      ...(await (await import("../platforms/slack/checks.ts")).checkSlack(settings)),
      ...(roles.length > 0 && people.length === 0 ? [{ name: "Slack", warning }] : []),
    ];
  },
  async Discord(environment) {
    const settings = discordSettings(environment);
    return settings
      ? (await import("../platforms/discord/checks.ts")).checkDiscord(settings)
      : [{ name: "Discord: not set up" }];
  },
  ...Object.fromEntries(
    FEATURES.map(({ name, doctor: examine }): [string, Examination] => [
      name,
      (environment) => examine?.(environment, () => catalogOf(environment), partiesOfferedBy(FEATURES)) ?? [],
    ]),
  ),
};

export function checkNode(version: string): Check {
  const { engines } = createRequire(import.meta.url)("../../package.json") as { engines: { node: string } };
  const oldest = engines.node.replace(">=", "");
  const isTooOld = version.localeCompare(oldest, "en", { numeric: true }) < 0;
  return {
    name: `Node ${version}`,
    problem: isTooOld ? `This is too old: install Node ${oldest} or later.` : undefined,
  };
}

async function checkSettings(environment: Environment): Promise<Check[]> {
  const name = "Settings";
  const warnings: Check[] = [];
  // Each is tried alone, since each stops at its first fault.
  const readers = [
    ...environment.names().map((setting) => () => {
      const alone = new Environment({ [setting]: "set" }, environment.folder);
      checkNames(alone, (warning) => warnings.push({ name, warning }));
    }),
    ...["PARTY_WEB_PORT", "PARTY_OPS_PORT"].map((setting) => () => port(environment, setting)),
    ...[accessRules, lifetimes, linkSettings].map((read) => () => read(environment)),
    () => createTelemetry({ level: environment.text("PARTY_LOG_LEVEL"), secrets: [] }),
  ];
  const faults = await Promise.all(readers.map((read) => attempt(name, () => (read(), []))));
  const findings = [...faults.flat(), ...warnings];
  return findings.length > 0 ? findings : [{ name }];
}

async function checkStore(environment: Environment): Promise<Check[]> {
  const settings = storeSettings(environment);
  const store = await openStore(settings);
  try {
    await store.values.set("doctor:", true);
    await store.values.delete("doctor:");
  } finally {
    await store.close();
  }
  return [{ name: `Store in ${settings.databaseUrl ? "Postgres" : settings.dataDir}` }];
}

const catalogOf = async (environment: Environment): Promise<Catalog> =>
  (await Library.open({ paths: partyPaths(environment) })).catalog({ personal: true });

async function checkPartyFiles(environment: Environment): Promise<Check[]> {
  const { parties, personas, problems } = await catalogOf(environment);
  return [
    {
      name: `Loaded ${countOf(parties.length, "party", "parties")} and ${countOf(personas.length, "persona")}`,
    },
    ...problems.map((found) => ({
      name: "Party file",
      [found.severity === "error" ? "problem" : "warning"]: describeProblem(found),
    })),
  ];
}

async function checkModel(environment: Environment): Promise<Check[]> {
  const settings = readModelSettings(environment);
  const inChat = ["SLACK_BOT_TOKEN", "DISCORD_TOKEN"].some((token) => environment.text(token));
  if (!inChat || settings.offline !== "unconfigured")
    return [...(await checkModels(settings)), { name: describeCaps(settings.caps) }];
  throw new Problem(
    "Slack and Discord need one: run `partyline setup`, or set PARTY_MODEL=offline to try without.",
  );
}

function describeCaps(caps: Caps): string {
  const of = (scope: Scope): string =>
    caps[scope].dollars === Infinity ? "none for" : `$${caps[scope].dollars}`;
  return `Caps: ${of("room")} a room, ${of("personDay")} a person a day, ${of("channelDay")} a channel a day, ${of("month")} a month`;
}

async function checkWiring(environment: Environment): Promise<Check[]> {
  const telemetry = createTelemetry({ level: "silent", secrets: [] });
  const { store } = await createServices(environment, { telemetry, platforms: [], onFileProblems() {} });
  await store.close();
  return [];
}
