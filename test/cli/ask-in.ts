import { join } from "node:path";
import { ask, type AskOptions } from "../../src/cli/ask.ts";
import { Environment } from "../../src/cli/environment.ts";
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
  const environment = new Environment({ PARTY_DATA_DIR: join(folder, "data"), ...env }, folder);
  return captured(() => ask(environment, words, options)).finally(() => (process.stdin.isTTY = isTTY));
}
