import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "smol-toml";

const AGENT = [process.execPath, fileURLToPath(new URL("agent.js", import.meta.url))];

/** What an agent does with one prompt. `stall` hangs with children in its own group only; an object is laid over its usual answer. */
type Act = "crash" | "hang" | "stall" | "write" | "babble" | Record<string, unknown>;

export const PAY = "export function pay(order) {\n  return charge(order.total);\n}\n";

export const FINDING = {
  file: "pay.js",
  line: 9,
  quote: "charge(order.total)",
  severity: "high",
  claim: "A retry charges twice.",
  fix: "Send an idempotency key.",
};

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A small project to audit, and beside it a registry of scripted agents. */
export function auditGround(agents: Record<string, { acts?: Act[]; only?: "acp" | "headless" }> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "partyline-ground-")));
  const repository = join(folder, "shop");
  const registry = join(folder, "agents.toml");
  writeFiles(repository, {
    "pay.js": PAY,
    ".gitignore": "private.txt\n",
    "private.txt": "ignored by git",
    ".claude/settings.json": "{}",
  });
  const entries = Object.entries(agents).map(([name, { acts = [], only }]) => {
    writeFiles(folder, { [`${name}.log`]: "" });
    const headless = {
      start: [...AGENT, "headless"],
      resume: [...AGENT, "headless", "{id}"],
      text: "item.text",
      id: "session",
    };
    const env = {
      ACTS: JSON.stringify(acts).replaceAll("REPOSITORY", repository),
      LOG: join(folder, `${name}.log`),
      BORROWED: "$ANTHROPIC_API_KEY",
    };
    const commands = {
      ...(only !== "headless" && { acp: [...AGENT, "acp"] }),
      ...(only !== "acp" && { headless }),
    };
    return [name.toLowerCase(), { name, icon: "🦊", env, ...commands }];
  });
  writeFileSync(registry, stringify({ agents: Object.fromEntries(entries) }));

  const events = (name: string) =>
    readFileSync(join(folder, `${name}.log`), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    folder,
    repository,
    registry,
    env: { PARTY_AUDIT_REPOS: repository, PARTY_AGENT_REGISTRY: registry },
    events,
    prompts: (name: string) => events(name).filter(({ prompt }) => prompt),
    /** The agents' processes, and their children, that are still running. */
    running() {
      const pids = Object.keys(agents)
        .flatMap(events)
        .flatMap(({ pid, children }) => pid ?? children ?? []);
      const rows = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" }).split("\n");
      return pids.filter((pid) => rows.some((row) => new RegExp(`^ *${pid} +[^Z ]`).test(row)));
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
