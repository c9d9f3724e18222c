import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { shorten } from "../../base/wording.ts";
import { AgentFailure, type Launch } from "./session.ts";

const POLL_MS = 20;
/** Its input is a pipe from us, so it wakes when we are gone, even by SIGKILL, and ends the group. */
const WATCHDOG = 'read _ || kill -s KILL -- "-$0"';

/** A program and everything that it starts. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves, when the program itself has gone, to how it went wrong, if it did. */
  readonly exited: Promise<string | undefined>;
  readonly #graceMs: number;
  readonly #watchdog: ReturnType<typeof spawn> | undefined;
  #errors = "";
  #ending: Promise<void> | undefined;

  constructor([program = "", ...args]: string[], { folder, env, graceMs }: Launch) {
    const child = spawn(program, args, { cwd: folder, env: { ...env, PWD: folder }, detached: true });
    this.child = child;
    this.#graceMs = graceMs;
    this.exited = new Promise((resolve) => {
      child.on("error", () => resolve("could not be started"));
      child.on("exit", (code, signal) =>
        resolve(code === 0 ? undefined : `crashed (${signal ?? `exit status ${code}`})`),
      );
    });
    // A program that dies as we write to it is reported by its exit.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#errors = (this.#errors + text).slice(-300);
    });
    if (child.pid === undefined) return;
    this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(child.pid)], {
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      detached: true,
    }).on("error", () => {});
  }

  failure(what: string, detail = this.#errors): AgentFailure {
    return new AgentFailure(what, shorten(detail, 300));
  }

  /** SIGTERM for all of it, and SIGKILL for whatever is left after the grace. */
  end(): Promise<void> {
    return (this.#ending ??= this.#end());
  }

  async #end(): Promise<void> {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined) return;
    const isRunning = exitCode === null && signalCode === null;
    let left = [-pid, ...(isRunning ? await descendantsOf(pid) : [])].filter((id) => send(id, "SIGTERM"));
    const deadline = Date.now() + this.#graceMs;
    while (left.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      left = left.filter((id) => send(id, 0));
    }
    for (const id of left) send(id, "SIGKILL");
    this.child.kill("SIGKILL");
    await this.exited;
    this.#watchdog?.kill("SIGKILL");
  }
}

/** Whether anyone was there to get it. A negative id is a process group. */
export function send(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

/** Agents start their shells in groups of their own, which a signal to the agent's group would miss. */
async function descendantsOf(root: number): Promise<number[]> {
  const listed = await promisify(execFile)("/bin/ps", ["-A", "-o", "pid=,ppid="]).catch(() => undefined);
  const rows = (listed?.stdout ?? "").split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = [root];
  for (const parent of family) for (const [pid, ppid] of rows) if (pid && ppid === parent) family.push(pid);
  return family.slice(1);
}
