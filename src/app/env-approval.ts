// A folder may be a stranger's, and its `.env` could choose the server, the key, the store and the caps.
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { sha256 } from "../base/digest.ts";
import { Environment, type Variables } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import { Problem } from "../base/problem.ts";
import { listOf } from "../base/wording.ts";
import { type EnvFile, readEnvFile } from "./env-file.ts";

/** Whoever can write a `.env` here can write the program too. */
const OWN_FOLDER = realpathSync(fileURLToPath(new URL("../..", import.meta.url)));

/** Decides only whether an unapproved file is worth stopping for. None of its lines is used either way. */
const OUR_SETTING =
  /^(?:PARTY_.*|ANTHROPIC_(?:API_KEY|BASE_URL)|(?:SLACK|DISCORD|GITHUB)_(?:(?:BOT_|APP_)?TOKEN|API_URL)|XDG_DATA_HOME)$/i;

const settingsIn = ({ variables }: EnvFile): string[] =>
  Object.keys(variables).filter((name) => OUR_SETTING.test(name) && variables[name]?.trim());

/** One file for each folder, which holds the digest of what was approved there. */
function approvalPath(environment: Environment): string {
  const named = environment.fromProcess("XDG_STATE_HOME") ?? "";
  const state = isAbsolute(named) ? named : join(homedir(), ".local", "state");
  return join(state, "partyline", "approved", sha256(realpathSync(environment.folder)));
}

const isOwnFolder = ({ folder }: Environment): boolean => realpathSync(folder) === OWN_FOLDER;

function approvedDigest(environment: Environment): string | undefined {
  try {
    return readFileSync(approvalPath(environment), "utf8");
  } catch {
    return undefined;
  }
}

const isApproved = (environment: Environment, file: EnvFile): boolean =>
  isOwnFolder(environment) || approvedDigest(environment) === sha256(file.text);

/** Our settings in this file that the person has not approved. */
export const unapprovedIn = (environment: Environment, file: EnvFile): string[] =>
  isApproved(environment, file) ? [] : settingsIn(file);

export function approve(environment: Environment, file: EnvFile): void {
  if (isOwnFolder(environment)) return;
  const path = approvalPath(environment);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, sha256(file.text), { mode: 0o600 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Problem(
      `The approval cannot be saved in ${dirname(path)} (${code}): set XDG_STATE_HOME to a folder of your own, then run \`partyline allow\`.`,
    );
  }
}

/** `partyline allow`. */
export function allow(variables: Variables, folder: string): number {
  const file = readEnvFile(folder);
  if (!file.text) throw new Problem(`${folder} has no .env to approve. \`partyline setup\` writes one.`);
  approve(new Environment(variables, folder), file);
  const names = listOf(settingsIn(file)) || "nothing of Partyline's";
  console.log(printable(`Approved ${file.path} until it changes. It sets ${names}.`));
  return EXIT.done;
}

export interface Use {
  /** `start` with no terminal: the operator chose its folder, and nobody is there to approve a change. */
  asService?: boolean;
  /** `ask` and `mcp`, which must not be stopped by what a pull request adds. */
  inCheckout?: boolean;
}

/**
 * The settings for a command, with the folder's `.env` only if it is approved. To go on without the person's
 * own file could send their words to another server or erase another store, so an unapproved one stops us.
 */
export async function openEnvironment(
  variables: Variables,
  folder: string,
  use: Use = {},
): Promise<Environment> {
  const bare = new Environment(variables, folder);
  if (bare.flag("PARTY_IGNORE_ENV_FILE")) return bare;
  const file = readEnvFile(folder);
  if (use.asService || isApproved(bare, file)) return new Environment(variables, folder, file.variables);

  const names = settingsIn(file).filter((name) => !bare.text(name));
  if (names.length === 0) return bare;
  const why = approvedDigest(bare) ? "has changed since you approved it" : "you have not approved it";
  const cause = `${file.path} sets ${listOf(names)}, and ${why}.`;
  const fix = "Read it, and if it is yours run `partyline allow`.";
  if (use.inCheckout && (await (await import("../material/repository.ts")).isTrackedByGit(folder, ".env"))) {
    console.error(printable(`${cause} Git tracks it, so it is ignored. ${fix}`));
    return bare;
  }
  throw new Problem(`${cause} ${fix} To go on without it, set PARTY_IGNORE_ENV_FILE=on.`);
}
