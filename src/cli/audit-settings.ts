import { basename, delimiter, isAbsolute } from "node:path";
import { type Check, messageOf, Problem } from "../base/problem.ts";
import { type AuditSettings, type Repository, transportsFor } from "../formats/audit/permits.ts";
import { repositoryFiles, Scratch } from "../material/repository.ts";
import { environmentOf, sessionWith, transportsOf } from "../seats/agents/launch.ts";
import { type Agent, readRegistry } from "../seats/agents/registry.ts";
import { AgentFailure, type Transport } from "../seats/agents/session.ts";
import type { Environment } from "./environment.ts";
import { pathFrom, secrets, storeSettings } from "./settings.ts";

export function auditSettings(environment: Environment): AuditSettings {
  // A `.env` may be a stranger's, and variables such as PATH decide what an agent runs.
  const own = environment.names().filter((name) => !environment.isFromFile(name));
  return {
    repositories: repositoriesIn(environment),
    people: environment.list("PARTY_AGENT_PEOPLE"),
    registry: () => registryIn(environment),
    sharedChannels: environment.list("PARTY_SHARED_CHANNELS"),
    folder: environment.folder,
    dataDir: storeSettings(environment).dataDir,
    variables: Object.fromEntries(own.map((name) => [name, environment.text(name) ?? ""])),
    secrets: secrets(environment).filter((secret) => secret !== undefined),
  };
}

function repositoriesIn(environment: Environment): Repository[] {
  const entries =
    environment
      .text("PARTY_AUDIT_REPOS")
      ?.split(delimiter)
      .filter((entry) => entry.trim()) ?? [];
  const repositories = entries.map((entry) => {
    const [, name, written = ""] = /^(?:([\w.-]+)=)?(.*)$/s.exec(entry.trim()) ?? [];
    const path = pathFrom(environment, written);
    return { name: name ?? basename(path), path };
  });
  const twice = repositories.find(
    ({ name }, index) => repositories.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new Problem(`PARTY_AUDIT_REPOS has two called ${twice.name}: write one as name=path.`);
  return repositories;
}

function registryIn(environment: Environment): string | undefined {
  const path = environment.text("PARTY_AGENT_REGISTRY");
  if (path === undefined) return undefined;
  if (environment.isFromFile("PARTY_AGENT_REGISTRY"))
    throw new Problem(
      "PARTY_AGENT_REGISTRY names commands, so it is not taken from .env. Set it in the environment, or in a terminal pass --registry.",
    );
  if (!isAbsolute(path) && !path.startsWith("~/"))
    throw new Problem("PARTY_AGENT_REGISTRY must be a full path, so that no checkout can supply it.");
  return pathFrom(environment, path);
}

const PATIENCE_MS = 60_000;

/** For `doctor`: each listed repository, and a one-line prompt to each agent that is set up, by each transport. */
export async function checkAgents(environment: Environment): Promise<Check[]> {
  const checks: Promise<Check>[] = [];
  try {
    const settings = auditSettings(environment);
    for (const { name, path } of settings.repositories)
      checks.push(check(`Repository ${name}`, () => repositoryFiles(path)));
    for (const agent of await readRegistry(settings.registry())) {
      // A prompt costs money, so a built-in agent gets one only where chat may start it.
      if (!agent.listed && settings.people.length === 0) continue;
      const transports = transportsOf(agent, settings);
      if (agent.listed && transports.length === 0)
        checks.push(
          check(`Agent ${agent.name}`, async () => transportsFor(agent, settings, { transport: "auto" })),
        );
      for (const transport of transports)
        checks.push(check(`Agent ${agent.name} (${transport})`, () => greet(agent, transport, settings)));
    }
  } catch (error) {
    checks.push(Promise.resolve({ name: "Audits", problem: messageOf(error) }));
  }
  return Promise.all(checks);
}

const check = (name: string, attempt: () => Promise<unknown>): Promise<Check> =>
  attempt().then(
    () => ({ name }),
    (error: unknown) => ({ name, problem: messageOf(error) }),
  );

async function greet(agent: Agent, transport: Transport, settings: AuditSettings): Promise<void> {
  const scratch = await Scratch.make();
  const launch = {
    folder: scratch.folder,
    env: environmentOf(agent, settings),
    drainMs: 1_000,
    graceMs: 500,
  };
  const session = await sessionWith(agent, transport, launch);
  try {
    if (!(await session.ask("Reply with the one word: ready", AbortSignal.timeout(PATIENCE_MS))).trim())
      throw new AgentFailure("said nothing");
  } catch (error) {
    const what =
      error instanceof AgentFailure
        ? `${error.message}${error.detail && ` saying "${error.detail}"`}`
        : "gave no answer within a minute";
    throw new Problem(`It ${what}. Run it yourself and log in, since it gets none of Partyline's keys.`);
  } finally {
    await session.close();
    await scratch.remove();
  }
}
