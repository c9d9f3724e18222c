import { isAbsolute } from "node:path";
import { pathFrom, secrets, storeSettings } from "../../base/common-settings.ts";
import type { Environment } from "../../base/environment.ts";
import type { Place, TraitsAt } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import {
  operatorRepositories,
  type Repository as OperatorRepository,
} from "../../material/operator-repositories.ts";
import type { HostEnvironment } from "./agents/launch.ts";

export type Repository = Pick<OperatorRepository, "name" | "path">;

export interface AuditSettings extends HostEnvironment {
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
  /** Whether commands here come from the operator's shell, and so may name paths and start agents. */
  inShell: (place: Place) => boolean;
}

export function auditSettings(environment: Environment, traitsAt: TraitsAt): AuditSettings {
  // A `.env` may be a stranger's, and variables such as PATH decide what an agent runs.
  const own = environment.names().filter((name) => !environment.isFromFile(name));
  return {
    repositories: operatorRepositories(environment),
    people: environment.list("PARTY_AGENT_PEOPLE"),
    registry: () => registryIn(environment),
    sharedChannels: environment.list("PARTY_SHARED_CHANNELS"),
    folder: environment.folder,
    dataDir: storeSettings(environment).dataDir,
    inShell: (place) => traitsAt(place).inShell === true,
    variables: Object.fromEntries(own.map((name) => [name, environment.text(name) ?? ""])),
    secrets: secrets(environment).filter((secret) => secret !== undefined),
  };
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
