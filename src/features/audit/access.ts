import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { sameName } from "../../base/names.ts";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Heard } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { isWithin } from "../../material/repository.ts";
import { transportsOf } from "./agents/launch.ts";
import { type Agent, readRegistry } from "./agents/registry.ts";
import type { Transport } from "./agents/session.ts";
import { t } from "./lines.ts";
import type { Rules } from "./rules.ts";
import type { AuditSettings, Repository } from "./settings.ts";
import { hasOutsideAgents } from "./stored.ts";

// What an audit may read and start. The verb asks before a room opens, and the format again before each use.

type Options = Record<string, string>;

export function repositoryFor(
  settings: AuditSettings,
  place: Place,
  options: Options,
): Repository | undefined {
  const { repositories, sharedChannels, folder } = settings;
  if (settings.inShell(place) && options.repo === undefined) {
    const path = resolve(folder, options.cwd ?? "");
    // Nobody means their whole home folder by leaving the flag out.
    return options.cwd === undefined && isWithin(path, homedir())
      ? undefined
      : { name: basename(path), path };
  }
  if (place.shared && !sharedChannels.includes(place.channel)) {
    if (options.repo === undefined) return undefined;
    throw new Problem(t("repository.sharedChannel", { channel: place.channel }));
  }
  const names = repositories.map(({ name }) => name);
  const { repo } = options;
  if (repo === undefined) {
    if (repositories.length > 1) throw new Problem(t("repository.which", { names }));
    return repositories[0];
  }
  const named = repositories.find(({ name }) => sameName(name, repo));
  if (named) return named;
  throw new Problem(names.length > 0 ? t("repository.unlisted", { names }) : t("repository.noneListed"));
}

export function requireAgentUser(settings: AuditSettings, place: Place, person: string | undefined): void {
  if (settings.inShell(place) || (person !== undefined && settings.people.includes(person))) return;
  throw new Problem(person ? t("agent.personNotListed", { person }) : t("agent.youNotListed"));
}

/** Outside agents are not sandboxed, so in chat they take direction only from the people who may start them. */
export const isRestricted = (settings: AuditSettings, room: Room): boolean =>
  hasOutsideAgents(room) && !settings.inShell(room.place);

export const mayDirect = (settings: AuditSettings, room: Room, { author }: Heard): boolean =>
  !isRestricted(settings, room) || settings.people.includes(author.id);

/** A registry names commands, so the code under audit never supplies one unless `--registry` says so. */
export async function agentsFor(settings: AuditSettings, place: Place, options: Options): Promise<Agent[]> {
  if (settings.inShell(place) && options.registry)
    return readRegistry(resolve(settings.folder, options.registry));
  const path = settings.registry();
  const repository = repositoryFor(settings, place, options);
  const real = (name: string): Promise<string> => realpath(name).catch(() => name);
  if (path && repository && isWithin(await real(repository.path), await real(path))) {
    throw new Problem(t("registry.inRepository"));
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
      ? t("agent.notInstalled", { name: agent.name, programs: [...new Set(programs)] })
      : t("agent.noTransport", { name: agent.name, transport }),
  );
}
