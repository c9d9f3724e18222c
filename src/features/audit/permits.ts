import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { sameName } from "../../base/names.ts";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { isWithin } from "../../material/repository.ts";
import { type Surroundings, transportsOf } from "./agents/launch.ts";
import { type Agent, readRegistry } from "./agents/registry.ts";
import type { Transport } from "./agents/session.ts";
import type { Rules } from "./rules.ts";

// What an audit may read and start. The verb asks before a room opens, and the format again before each use.

export interface Repository {
  name: string;
  path: string;
}

export interface AuditSettings extends Surroundings {
  repositories: Repository[];
  /** Ids of the people who may start outside agents from chat. */
  people: string[];
  /** Gives the path of the operator's registry file, or throws if that setting cannot be trusted. */
  registry(): string | undefined;
  sharedChannels: string[];
  /** Where the command was run. */
  folder: string;
  /** Our own data, which no copy may hold. */
  dataDir: string;
}

type Options = Record<string, string>;

export const isTerminal = (place: Place): boolean => place.platform === "terminal";

export function repositoryFor(
  settings: AuditSettings,
  place: Place,
  options: Options,
): Repository | undefined {
  const { repositories, sharedChannels, folder } = settings;
  if (isTerminal(place) && options.repo === undefined) {
    const path = resolve(folder, options.cwd ?? "");
    // Nobody means their whole home folder by leaving the flag out.
    return options.cwd === undefined && isWithin(path, homedir())
      ? undefined
      : { name: basename(path), path };
  }
  if (place.shared && !sharedChannels.includes(place.channel)) {
    if (options.repo === undefined) return undefined;
    throw new Problem(
      `Another organisation reads this channel, so no repository is audited here. The operator can add ${place.channel} to PARTY_SHARED_CHANNELS.`,
    );
  }
  const names = listOf(
    repositories.map(({ name }) => name),
    "disjunction",
  );
  const { repo } = options;
  if (repo === undefined) {
    if (repositories.length > 1) throw new Problem(`Say which repository with --repo: ${names}.`);
    return repositories[0];
  }
  const named = repositories.find(({ name }) => sameName(name, repo));
  if (named) return named;
  throw new Problem(
    `That repository is not listed. ${names ? `--repo takes ${names}, and the` : "The"} operator can add it to PARTY_AUDIT_REPOS.`,
  );
}

export function requireAgentUser(settings: AuditSettings, place: Place, person: string | undefined): void {
  if (isTerminal(place) || (person !== undefined && settings.people.includes(person))) return;
  throw new Problem(
    `Only listed people can start or steer outside agents. The operator can add ${person ?? "you"} to PARTY_AGENT_PEOPLE.`,
  );
}

/** A registry names commands, so the code under audit never supplies one unless `--registry` says so. */
export async function agentsFor(settings: AuditSettings, place: Place, options: Options): Promise<Agent[]> {
  if (isTerminal(place) && options.registry) return readRegistry(resolve(settings.folder, options.registry));
  const path = settings.registry();
  const repository = repositoryFor(settings, place, options);
  const real = (name: string): Promise<string> => realpath(name).catch(() => name);
  if (path && repository && isWithin(await real(repository.path), await real(path))) {
    throw new Problem(
      "PARTY_AGENT_REGISTRY is a file inside the audited repository, which could then choose the commands. Move it out, or in a terminal pass it as --registry.",
    );
  }
  return readRegistry(path);
}

/** The transports that this audit may use for the agent, in order. */
export function transportsFor(
  agent: Agent,
  settings: AuditSettings,
  { transport }: Pick<Rules, "transport">,
): [Transport, ...Transport[]] {
  const isWanted = (way: Transport): boolean => transport === "auto" || transport === way;
  const [first, ...others] = transportsOf(agent, settings).filter(isWanted);
  if (first) return [first, ...others];
  const programs = [isWanted("acp") && agent.acp, isWanted("headless") && agent.headless?.start].flatMap(
    (words) => (words ? basename(words[0] ?? "") : []),
  );
  throw new Problem(
    programs.length > 0
      ? `${agent.name} is not installed: put ${listOf([...new Set(programs)], "disjunction")} on the PATH, or mend its registry entry.`
      : `${agent.name} has no ${transport} command in the registry. Use --transport auto.`,
  );
}
