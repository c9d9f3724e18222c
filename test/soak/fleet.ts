import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../bin/partyline.js", import.meta.url));
const SABOTAGED = fileURLToPath(new URL("sabotaged.js", import.meta.url));

export type Sabotage =
  | "deduplication"
  | "reconciling"
  | "catching-up"
  | "striking"
  | "keeping-decisions"
  | "file-totals";

/** `prlimit` comes with Linux. */
export const canFillDisk = spawnSync("prlimit", ["--version"]).status === 0;

/** One real `partyline start`, under a supervisor that starts it again whenever it ends. */
export class Worker {
  ready = false;
  readonly logs: string[] = [];
  /** Each time that it ended by itself after it had been ready. */
  readonly crashes: string[] = [];
  readonly #supervised: Promise<void>;
  #child: ChildProcess | undefined;
  #retired = false;

  constructor(env: Record<string, string>, cwd: string, sabotage?: Sabotage) {
    this.#supervised = this.#supervise(sabotage ? [SABOTAGED, "start"] : [BIN, "start"], {
      cwd,
      env: { PATH: process.env.PATH, SABOTAGE: sabotage, ...env },
    });
  }

  kill(signal: NodeJS.Signals = "SIGKILL") {
    this.ready = false;
    this.#child?.kill(signal);
  }

  /** Asks it to stop, as a deploy does, and resolves to the milliseconds that it took. */
  async stopGently() {
    const began = Date.now();
    const closed = once(this.#child!, "close");
    this.kill("SIGTERM");
    await closed;
    return Date.now() - began;
  }

  /** While it is on, the system refuses every write that the process makes to a file. */
  setDiskFull(full: boolean) {
    execFileSync("prlimit", [`--pid=${this.#child?.pid}`, `--fsize=${full ? 0 : "unlimited"}:`]);
  }

  async retire() {
    this.#retired = true;
    this.kill();
    await this.#supervised;
  }

  async #supervise(args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
    const orphanNothing = () => this.kill();
    process.once("exit", orphanNothing);
    while (!this.#retired) {
      const child = (this.#child = spawn(process.execPath, args, options));
      createInterface(child.stderr).on("line", (line) => this.logs.push(line));
      createInterface(child.stdout).on("line", (line) => {
        if (line.includes("ready") && !child.killed) this.ready = true;
      });
      const [code] = await once(child, "close");
      if (this.ready) this.crashes.push(`exit ${code}: ${this.logs.slice(-12).join("\n")}`);
      this.ready = false;
      // A start can fail, as it does during an outage.
      if (code) await sleep(500);
    }
    process.off("exit", orphanNothing);
  }
}
