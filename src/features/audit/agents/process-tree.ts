import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { shorten } from "../../../base/wording.ts";
import { t } from "../lines.ts";
import { AgentFailure, type Launch } from "./session.ts";

const POLL_MS = 20;
/** Its input is a pipe from us, so it wakes when we are gone, even by SIGKILL, and ends the group. */
const WATCHDOG = 'read _ || kill -s KILL -- "-$0"';

/** A program and everything that it starts. */
export class ProcessTree {
  static readonly #live = new Set<ProcessTree>();
  static {
    // First, so that no agent is still writing to a copy as that is removed.
    process.prependListener("exit", () => {
      for (const tree of ProcessTree.#live) for (const id of tree.#members()) send(id, "SIGKILL");
    });
  }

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
      child.on("error", () => resolve(t("failure.notStarted")));
      child.on("exit", (status, signal) => {
        if (signal) resolve(t("failure.signal", { signal }));
        else resolve(status ? t("failure.exitStatus", { status }) : undefined);
      });
    });
    // A program that dies as we write to it is reported by its exit.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#errors = (this.#errors + text).slice(-4_000);
    });
    if (child.pid === undefined) return;
    ProcessTree.#live.add(this);
    this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(child.pid)], {
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      detached: true,
    }).on("error", () => {});
  }

  failure(what: string, detail = this.#errors): AgentFailure {
    // The cause is seldom last, since a stack trace follows it.
    const lines = detail.trim().split("\n");
    const cause = lines.findLast((line) => /error\b.*:/i.test(line) && !/^\s+at /.test(line)) ?? lines.at(-1);
    return new AgentFailure(what, shorten(cause ?? "", 300));
  }

  /** SIGTERM for all of it, and SIGKILL for whatever is left after the grace. */
  end(): Promise<void> {
    return (this.#ending ??= this.#end());
  }

  #members(): number[] {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined) return [];
    return [-pid, ...(exitCode === null && signalCode === null ? descendantsOf(pid) : [])];
  }

  async #end(): Promise<void> {
    let left = this.#members().filter((id) => send(id, "SIGTERM"));
    const deadline = Date.now() + this.#graceMs;
    while (left.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      left = left.filter((id) => send(id, 0));
    }
    for (const id of left) send(id, "SIGKILL");
    this.child.kill("SIGKILL");
    await this.exited;
    this.#watchdog?.kill("SIGKILL");
    ProcessTree.#live.delete(this);
  }
}

/** Whether anyone was there to get it. A negative id is a process group. */
function send(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

/** Agents start their shells in groups of their own, which a signal to the agent's group would miss. */
function descendantsOf(root: number): number[] {
  const listed: { stdout?: string } = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" });
  const rows = (listed.stdout ?? "").split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = [root];
  for (const parent of family) for (const [pid, ppid] of rows) if (pid && ppid === parent) family.push(pid);
  return family.slice(1);
}
