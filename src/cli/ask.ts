import { prepareRun, runRoom, type RunResult, SHELL_HOOKS } from "../app/run-room.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { printable, spelledOut } from "../base/invisible.ts";
import { messageOf } from "../base/problem.ts";
import type { RunRequest } from "../core/shell-hook.ts";
import { fileUpload } from "../material/file-upload.ts";
import { Screen } from "../platforms/terminal/screen.ts";
import { commandText, pipedUpload } from "./ask-input.ts";

export interface AskOptions {
  file?: string[];
  out?: string;
  json?: boolean;
  showPrompts?: boolean;
}

const NO_WORDS =
  'Say what to ask, as in: partyline ask "should we rewrite billing?", or attach something with --file. `partyline ask --help` lists the options, and `partyline parties` the parties.';

const complain = (line: string): void => console.error(printable(line));

/** JSON leaves some codes as they are that a terminal obeys. Escaped, they mean the same to a parser. */
const printableJson = (value: unknown): string =>
  JSON.stringify(value, undefined, 2).replace(/[^\n -~]/g, (unit) => printable(unit) || spelledOut(unit));

/** Runs one room to its end, prints it, and resolves to the exit status. */
export async function ask(environment: Environment, words: string[], options: AskOptions): Promise<number> {
  let request: RunRequest;
  try {
    const files = await Promise.all((options.file ?? []).map((path) => fileUpload(path, "--file")));
    const uploads = [...files, (await pipedUpload()) ?? []].flat();
    request = await prepareRun({ words, uploads, out: options.out });
  } catch (error) {
    complain(messageOf(error));
    return EXIT.wrongUse;
  }

  const textFlags = SHELL_HOOKS.flatMap((hook) => hook.textFlags);
  const command = { ...request, text: commandText(request.words, textFlags) };
  if (!command.text.trim() && request.uploads.length === 0 && !request.resume) {
    complain(NO_WORDS);
    return EXIT.wrongUse;
  }
  const result = await runRoom(environment, command, {
    screen: options.json ? undefined : new Screen(process.stdout),
    onProblem: complain,
    onRequest: options.showPrompts ? (body) => complain(JSON.stringify(body)) : undefined,
    whileRunning(stop) {
      process.once("SIGINT", stop).once("SIGTERM", stop);
      return () => process.off("SIGINT", stop).off("SIGTERM", stop);
    },
  });
  if (!result) return EXIT.wrongUse;
  print(result, { ...options, out: request.out });
  return EXIT[result.status];
}

function print(result: RunResult, { json, out }: AskOptions): void {
  const { turns, record = {}, usage = {}, notices, documents } = result;
  for (const path of result.written) complain(`Wrote ${path}`);
  if (json) {
    console.log(printableJson({ standing: record.standing, turns, record, usage, notices, documents }));
    for (const failure of result.failures) complain(failure);
  } else if (!out) {
    // With nowhere to save it, a document that is the point of the run is printed.
    for (const { name, text } of documents) if (!name.endsWith(".html")) console.log(printable(text));
  }
  if (result.howToResume) complain(result.howToResume);
}
