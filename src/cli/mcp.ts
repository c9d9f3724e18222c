import { Console } from "node:console";
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import { Problem } from "../base/problem.ts";
import { serve, type Tools } from "../platforms/mcp/server.ts";

interface McpOptions {
  folder?: string;
  wait: string;
  version: string;
}

const LONGEST_WAIT_SECONDS = 3_600;

const complain = (line: string): void => console.error(printable(line));

/** Serves until the client goes away. */
export async function mcp({ folder: given = ".", wait, version }: McpOptions): Promise<number> {
  // Standard output is the protocol's, and libraries log through the console.
  globalThis.console = new Console(process.stderr);
  const typed = resolve(given);
  if (!statSync(typed, { throwIfNoEntry: false })?.isDirectory()) {
    complain(`${typed} is not a folder. Give the project's folder, or none for the current one.`);
    return EXIT.wrongUse;
  }
  if (!(Number(wait) > 0 && Number(wait) <= LONGEST_WAIT_SECONDS)) {
    complain(`--wait is "${wait}": write a number of seconds above 0, up to ${LONGEST_WAIT_SECONDS}.`);
    return EXIT.wrongUse;
  }
  // The channel is named after the real path, as it is for a command that is run there.
  const folder = realpathSync(typed);

  let opened: Tools | undefined;
  let opening: Promise<Tools> | undefined;
  const tools = (): Promise<Tools> =>
    (opening ??= import("../app/agent-tools.ts")
      .then(({ openAgentTools }) => openAgentTools(process.env, { folder, typed }, complain))
      .then(
        (ready) => (opened = ready),
        (error: unknown) => {
          // The next call tries again, by when the person may have mended it.
          opening = undefined;
          throw error instanceof Problem
            ? new Problem(`Tell the user, who must mend this: ${error.message}`)
            : error;
        },
      ));

  // These listeners come before the SDK's, so the rooms know that the calls which it then aborts were not cancelled.
  const closed = new Promise<void>((done) => {
    let closing: Promise<void> | undefined;
    const close = (): void => done((closing ??= opened?.close()));
    process.stdin.once("end", close).once("close", close);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, close);
  });
  const server = serve({
    version,
    waitMs: Number(wait) * 1000,
    tools,
    onError: (error) => console.error(error),
  });
  if (process.stdin.isTTY)
    complain("This command is for a coding agent to start: see docs/mcp.md. Ctrl-C ends it.");
  await closed;
  await server.close();
  return EXIT.done;
}
