// The real `partyline` command as a child process. Its memory and CPU time come from Linux's /proc.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { options } from "./options.ts";

const BIN = fileURLToPath(new URL("../../bin/partyline.js", import.meta.url));

export type Settings = Record<string, string>;
export type Bot = Awaited<ReturnType<typeof startBot>>;

const children = new Set<ChildProcess>();
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** It gets none of our own environment, so no real token or address can reach it. */
export function processFor(words: string[], settings: Settings, cwd: string, bin = BIN) {
  const profiling = options.profileDir ? ["--cpu-prof", `--cpu-prof-dir=${options.profileDir}`] : [];
  const env = { PATH: process.env.PATH ?? "", TMPDIR: tmpdir(), HOME: cwd, PARTY_LINKS: "off", ...settings };
  return { command: process.execPath, args: [...profiling, bin, ...words], env, cwd };
}

/** How long its main thread has been on a core. */
export const cpuMsOf = (pid: number | null | undefined): number =>
  Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6;

function launch(words: string[], settings: Settings, cwd: string, bin?: string) {
  const { command, args, env } = processFor(words, settings, cwd, bin);
  const began = Date.now();
  const child = spawn(command, args, {
    env,
    cwd,
    stdio: ["ignore", "pipe", "pipe"],
  });
  children.add(child);
  const printed = { out: "", errors: "" };
  child.stdout.setEncoding("utf8").on("data", (chunk) => (printed.out += chunk));
  child.stderr.setEncoding("utf8").on("data", (chunk) => (printed.errors += chunk));
  const ended = once(child, "close").finally(() => children.delete(child));
  return { child, printed, began, ended };
}

/** Runs a command to its end, which must be a good one. */
export async function runCommand(words: string[], settings: Settings, cwd: string, bin?: string) {
  const { printed, began, ended } = launch(words, settings, cwd, bin);
  const [status] = await ended;
  if (status !== 0) throw new Error(`partyline ${words.join(" ")} left with ${status}:\n${printed.errors}`);
  return { ms: Date.now() - began, output: printed.out + printed.errors };
}

export async function startBot(settings: Settings, cwd: string) {
  const { child, printed, began, ended } = launch(["start"], settings, cwd);
  await new Promise((resolve, reject) => {
    child.stdout.on("data", () => printed.out.includes("ready") && resolve(undefined));
    void ended.then(() => reject(new Error(`The bot did not start:\n${printed.errors}`)));
  });
  const status = (): string => readFileSync(`/proc/${child.pid}/status`, "utf8");
  const megabytes = (field: string): number =>
    (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status())?.[1]) * 1024) / 1e6;

  return {
    readyMs: Date.now() - began,
    webAddress: /^http\S+$/m.exec(printed.out)?.[0],
    log: () => printed.errors,
    memoryMb: () => megabytes("VmRSS"),
    peakMemoryMb: () => megabytes("VmHWM"),
    cpuMs: () => cpuMsOf(child.pid),
    async stop() {
      child.kill("SIGTERM");
      await ended;
    },
  };
}
