import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { openStore } from "../../src/store/open.ts";
import type { Store } from "../../src/store/store.ts";

export type Location = Parameters<typeof openStore>[0];

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function open(location: Location = { dataDir: newFolder() }) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

export function gate() {
  let release = () => {};
  const passed = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
  return { release, passed };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

export async function exported(store: Store, path?: string) {
  let text = "";
  for await (const line of store.transfer.export(path)) text += line;
  return text;
}

export const fileOf = (content: string | Buffer) => Readable.from([Buffer.from(content)]);

export const onDisk = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.startsWith("partyline.db"))
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join("");

/** Runs one of the tasks in child.ts. `limit` is a shell command that goes first. */
export function startChild(task: string, location: Location, limit = "true") {
  const script = fileURLToPath(new URL("child.ts", import.meta.url));
  const command = [process.execPath, "--import", "tsx", script, task, JSON.stringify(location)];
  const child = spawn("sh", ["-c", `${limit} && exec "$@"`, "sh", ...command], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines: string[] = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  const ended = once(child, "close");
  const kill = async () => {
    child.kill("SIGKILL");
    await ended;
  };
  onTestFinished(kill);
  return { lines, ended, kill };
}
