import { accessSync, constants } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Agent } from "./registry.ts";
import type { Launch, Session, Transport } from "./session.ts";

/** Our own process's variables, and the values among our settings that no agent may see. */
export interface HostEnvironment {
  variables: Record<string, string>;
  secrets: string[];
}

/** What a program needs to find its tools, its own login and the network. */
const PASSED_ON =
  /^(HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|(HTTPS?|NO)_PROXY|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|SYSTEMROOT|USERPROFILE|(LOCAL)?APPDATA|TE?MP)$/i;

export function environmentOf(agent: Agent, { variables, secrets }: HostEnvironment): Record<string, string> {
  const asked = Object.entries(agent.env ?? {}).map(([name, value]): [string, string] => [
    name,
    /^\$\w+$/.test(value) ? (variables[value.slice(1)] ?? "") : value,
  ]);
  // A relative folder in PATH would be looked up in the audited code.
  const path = (variables.PATH ?? variables.Path ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
  const basics = Object.entries(variables).filter(([name]) => PASSED_ON.test(name));
  const all: [string, string][] = [...basics, ["PATH", path], ["NO_COLOR", "1"], ...asked];
  return Object.fromEntries(all.filter(([, value]) => value && !secrets.includes(value)));
}

/** The ways in which the agent can be started on this machine, the better first. */
export function transportsOf(agent: Agent, host: HostEnvironment): Transport[] {
  const folders = (environmentOf(agent, host).PATH ?? "").split(delimiter);
  const isInstalled = ([program]: string[] = []): boolean =>
    program !== undefined && folders.some((folder) => isProgram(resolve(folder, program)));
  return [
    ...(isInstalled(agent.acp) ? ["acp" as const] : []),
    ...(isInstalled(agent.headless?.start) ? ["headless" as const] : []),
  ];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Starts nothing yet: the first question does. */
export async function sessionWith(agent: Agent, transport: Transport, launch: Launch): Promise<Session> {
  if (transport === "acp" && agent.acp) return new (await import("./acp.ts")).AcpSession(agent.acp, launch);
  if (!agent.headless) throw new Error(`${agent.id} has no command for ${transport}`);
  return new (await import("./headless.ts")).HeadlessSession(agent.headless, launch);
}
