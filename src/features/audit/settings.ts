import { basename, delimiter, isAbsolute } from "node:path";
import { pathFrom, secrets, storeSettings } from "../../base/common-settings.ts";
import type { Environment } from "../../base/environment.ts";
import { Problem } from "../../base/problem.ts";
import type { AuditSettings, Repository } from "./permits.ts";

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
