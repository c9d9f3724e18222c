import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "./environment.ts";
import { Problem } from "./problem.ts";

// The settings that features read as well as the app.

export const pathFrom = (environment: Environment, path: string): string =>
  resolve(environment.folder, path.replace(/^~(?=$|[/\\])/, homedir()));

export function storeSettings(environment: Environment): { dataDir: string; databaseUrl?: string } {
  if (
    environment.isFromFile("PARTY_DATABASE_URL") &&
    environment.text("PGPASSWORD") &&
    !environment.isFromFile("PGPASSWORD")
  ) {
    throw new Problem(
      "PGPASSWORD is from the environment and would be sent to PARTY_DATABASE_URL from .env: set both in the same place.",
    );
  }
  const dataHome = environment.text("XDG_DATA_HOME") ?? join(homedir(), ".local", "share");
  return {
    dataDir: pathFrom(environment, environment.text("PARTY_DATA_DIR") ?? join(dataHome, "partyline")),
    databaseUrl: environment.text("PARTY_DATABASE_URL"),
  };
}

/** Their values are kept out of logs and away from outside agents. */
const SECRET_SETTING = /^(?:SLACK|DISCORD|ANTHROPIC|GITHUB|PARTY)_(?:\w*_)?(?:TOKEN|KEY|DATABASE_URL)$/;

export const secrets = (environment: Environment): (string | undefined)[] =>
  environment
    .names()
    .filter((name) => SECRET_SETTING.test(name))
    .map((name) => environment.text(name));
