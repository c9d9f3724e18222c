import type { Environment } from "../../base/environment.ts";
import { type Check, messageOf, Problem } from "../../base/problem.ts";
import { Scratch } from "../../material/repository.ts";
import { transportsFor } from "./access.ts";
import { environmentOf, sessionWith, transportsOf } from "./agents/launch.ts";
import { type Agent, readRegistry } from "./agents/registry.ts";
import { AgentFailure, type Transport } from "./agents/session.ts";
import { repositoryFiles } from "./repository.ts";
import { type AuditSettings, auditSettings } from "./settings.ts";

const TIMEOUT_MS = 60_000;

/** For `doctor`: each listed repository, and a one-line prompt to each agent that is set up, by each transport. */
export async function checkAgents(environment: Environment): Promise<Check[]> {
  const checks: Promise<Check>[] = [];
  try {
    const settings = auditSettings(environment, () => ({}));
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
        checks.push(check(`Agent ${agent.name} (${transport})`, () => tryAgent(agent, transport, settings)));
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

async function tryAgent(agent: Agent, transport: Transport, settings: AuditSettings): Promise<void> {
  const scratch = await Scratch.make();
  const launch = {
    folder: scratch.folder,
    env: environmentOf(agent, settings),
    drainMs: 1_000,
    graceMs: 500,
  };
  const session = await sessionWith(agent, transport, launch);
  try {
    if (!(await session.ask("Reply with the one word: ready", AbortSignal.timeout(TIMEOUT_MS))).trim())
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
