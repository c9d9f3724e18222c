import { join } from "node:path";
import { openEnvironment } from "../../src/app/env-approval.ts";
import { ask, type AskOptions } from "../../src/cli/ask.ts";
import { captured } from "./command.ts";

/** `partyline ask` in this process, whose standard input is not its to read. Not for concurrent tests. */
export async function askIn(
  folder: string,
  env: Record<string, string>,
  words: string[],
  options: AskOptions = {},
) {
  const { isTTY } = process.stdin;
  process.stdin.isTTY = true;
  const variables = { PARTY_DATA_DIR: join(folder, "data"), ...env };
  return captured(async () =>
    ask(await openEnvironment(variables, folder, { inCheckout: true }), words, options),
  ).finally(() => (process.stdin.isTTY = isTTY));
}
