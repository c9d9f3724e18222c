import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { Problem } from "../base/problem.ts";
import type { Room } from "../log/room.ts";
import { isTrackedByGit, isWithin } from "../material/repository.ts";
import type { Environment } from "./environment.ts";
import { partyPaths } from "./settings.ts";

// `ask` often runs in a stranger's checkout, whose `.env` could choose the model, the store and the caps.

/** Leaves out a `.env` that came with a clone. One from an archive cannot be told from the person's own. */
export async function settingsForAsk(
  environment: Environment,
  warn: (line: string) => void,
): Promise<Environment> {
  const fromFile = environment.names().filter((name) => environment.isFromFile(name));
  const ours = fromFile.filter((name) => /^(?:PARTY_|ANTHROPIC_|GITHUB_|XDG_DATA_HOME)/.test(name));
  if (ours.length > 0 && (await isTrackedByGit(environment.folder, ".env"))) {
    warn("Git tracks .env, so it may be a stranger's and is ignored. Set what you need in the environment.");
    return environment.with(Object.fromEntries(fromFile.map((name) => [name, ""])));
  }
  if (environment.isFromFile("PARTY_PATH")) refuseOuterPaths(environment);
  return environment;
}

/** `file:` facts can read all of the folder in which a party file was found, such as a home folder. */
function refuseOuterPaths(environment: Environment): void {
  const here = realpathSync(environment.folder);
  for (const path of partyPaths(environment).map(realOf)) {
    if (isWithin(path, here) && relative(path, here) !== "")
      throw new Problem(
        `PARTY_PATH in .env names ${path}, which would let party files here read beyond this folder. Set it in the environment if you mean that.`,
      );
  }
}

function realOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** A stored audit names its folder and its commands, so the store must be one that the person chose. */
export function refuseStrangeResume(environment: Environment, room: Room | undefined): void {
  const setting = ["PARTY_DATABASE_URL", "PARTY_DATA_DIR", "XDG_DATA_HOME"].find((name) =>
    environment.text(name),
  );
  const { cwd, registry } = room?.setup.options ?? {};
  if (setting && environment.isFromFile(setting) && (cwd ?? registry) !== undefined)
    throw new Problem(
      `This audit was run with --cwd or --registry, so it is not resumed from a store that .env names. Set ${setting} in the environment.`,
    );
}
