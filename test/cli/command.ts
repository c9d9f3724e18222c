import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { type TestContext, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin/partyline.js");

/** Goes before a command: root writes anywhere, so its child gives up that right. */
export const WITHOUT_ROOTS_RIGHTS =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];

/** A folder with these files in it, gone when the test ends. */
export function folderFor({ onTestFinished }: TestContext, files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** None of the developer's own settings get through. */
export const optionsIn = (folder: string, env: Record<string, string> = {}) =>
  ({
    cwd: folder,
    env: {
      PATH: process.env.PATH,
      TMPDIR: tmpdir(),
      PARTY_DATA_DIR: join(folder, "data"),
      PARTY_LINKS: "off",
      XDG_STATE_HOME: join(folder, "state"),
      ...env,
    },
    extendEnv: false,
    reject: false,
    timeout: 35_000,
    // Longer than a drain may take.
    forceKillAfterDelay: 12_000,
  }) as const;

/** The real process. */
export const partyline = (folder: string, words: string[], env?: Record<string, string>, input = "") =>
  execa(process.execPath, [BIN, ...words], { ...optionsIn(folder, env), input });

/** Collects a process's standard output; the function returned waits until that matches. */
export function watch(child: { stdout: NodeJS.ReadableStream }) {
  let output = "";
  child.stdout.on("data", (chunk) => (output += String(chunk)));
  return (wanted: RegExp) =>
    vi.waitFor(() => wanted.exec(output)?.[0] ?? Promise.reject(new Error(`No ${wanted} in: ${output}`)), {
      timeout: 30_000,
    });
}

/** Runs a command's function in this process, which is far cheaper. Not for concurrent tests. */
export async function captured(command: () => Promise<number>) {
  let output = "";
  const print = (text: unknown) => void (output += `${String(text)}\n`);
  const spies = [
    vi.spyOn(console, "log").mockImplementation(print),
    vi.spyOn(console, "error").mockImplementation(print),
    vi.spyOn(process.stdout, "write").mockImplementation((text) => Boolean((output += String(text)))),
  ];
  try {
    const status = await command();
    return { status, output };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
