import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Environment } from "../../src/base/environment.ts";
import { ask, type AskOptions } from "../../src/cli/ask.ts";
import { auditGround, FINDING, PAY, writeFiles } from "../fakes/agents/agents.ts";
import { startFakeGitHub } from "../fakes/github.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { askIn } from "./ask-in.ts";
import { BIN, captured, optionsIn } from "./command.ts";
// Loaded now, so that loading it is not part of a timed turn.
import "../../src/features/audit/agents/acp.ts";

// These runs share this process, whose standard input is not theirs to read.
const { isTTY } = process.stdin;
beforeAll(() => void (process.stdin.isTTY = true));
afterAll(() => void (process.stdin.isTTY = isTTY));

async function setUp(agents: Parameters<typeof auditGround>[0] = {}) {
  const ground = auditGround(agents);
  const model = await startFakeModel();
  onTestFinished(async () => (ground.remove(), model.close()));
  const out = join(ground.folder, "out");
  const env: Record<string, string> = {
    ...model.env,
    ...ground.env,
    PATH: process.env.PATH!,
    PARTY_DATA_DIR: join(ground.folder, "data"),
  };
  const read = (name: string) => readFileSync(join(out, name), "utf8");
  const run = (words: string, options: AskOptions = { out }) =>
    captured(() => ask(new Environment(env, ground.repository), words.split(" "), options));
  return { ...ground, model, env, out, run, read, state: () => JSON.parse(read("state.json")) };
}

test("agents work in a copy without secrets, and are caught when they write", async () => {
  const audit = await setUp({
    Ada: { acts: ["write", "babble"] },
    Bo: { only: "headless", acts: [{ findings: [FINDING] }] },
  });
  const { status } = await audit.run("audit --agents ada,bo payments");
  expect(status).toBe(0);
  expect(readdirSync(audit.out)).toEqual(
    expect.arrayContaining(["events.jsonl", "final.md", "rounds.json", "state.json"]),
  );
  expect(audit.state()).toMatchObject({
    verdict: "consensus",
    agents: [{ via: ["acp"] }, { via: ["headless"] }],
    warnings: [
      expect.stringMatching(
        /^Ada asked to write a file, run a command and read outside the copy, and was refused/,
      ),
      "Ada changed its throwaway copy: `pay.js`.",
    ],
  });
  expect(audit.events("Ada").find(({ asked }) => asked).asked).toEqual({
    write: "This audit is read-only.",
    terminal: "This audit is read-only.",
    edit: "reject_once",
    execute: "reject_once",
    readInside: "allow_once",
    readOutside: "reject_once",
  });
  expect(readFileSync(join(audit.repository, "pay.js"), "utf8")).toBe(PAY);

  // Ada: two rounds, one repair and the veto, in one process. Bo: a process a turn, in one session.
  const [ada, bo] = [audit.prompts("Ada"), audit.prompts("Bo")];
  expect([ada.length, new Set(ada.map(({ pid }) => pid)).size]).toEqual([4, 1]);
  expect([new Set(bo.map(({ pid }) => pid)).size, new Set(bo.map(({ session }) => session)).size]).toEqual([
    3, 1,
  ]);
  expect(bo.map(({ prompt }) => prompt.includes("<brief>"))).toEqual([true, false, false]);
  expect(ada[1].prompt).toContain("A retry charges twice.");
  for (const { env, files, cwd } of [ada[0], bo[0]]) {
    expect(JSON.stringify(env)).not.toContain(audit.env.ANTHROPIC_API_KEY);
    expect(files.sort()).toEqual([".audit-request", ".audit-request/request.txt", ".gitignore", "pay.js"]);
    expect(existsSync(cwd)).toBe(false);
  }
  expect(audit.running()).toEqual([]);
  expect(await audit.run("audit payments")).toMatchObject({
    status: 2,
    output: expect.stringContaining("is not empty"),
  });
});

test("an agent that is refused goes on, even if it can only be refused by ending its turn", async () => {
  const acts = [{ refusals: ["cancel", "decline"] }, { refusals: ["cancel"] }];
  const audit = await setUp({ Ada: { acts } });
  expect((await audit.run("audit --agents ada,qa payments")).status).toBe(0);
  expect(audit.events("Ada").flatMap(({ chosen }) => chosen ?? [])).toEqual(["decline", "cancel"]);
  expect(new Set(audit.prompts("Ada").map(({ pid }) => pid)).size).toBe(1);
  expect(audit.prompts("Ada")[2].prompt).toContain("was refused");
  expect(audit.read("final.md")).not.toContain("abnormally");
});

test("a failing agent is restarted, switched to headless, and dropped with its votes", async () => {
  const blocker = { blockers: ["Nobody owns refunds."] };
  const audit = await setUp({
    Ada: { acts: [blocker, "crash", { stopReason: "max_tokens" }, "crash"] },
    Bo: { acts: ["crash", "crash"] },
  });
  expect((await audit.run("audit --agents ada,bo,qa --kill-grace 0 --no-veto payments")).status).toBe(0);
  const ada = audit.prompts("Ada");
  expect(ada.map(({ transport }) => transport)).toEqual(["acp", "acp", "acp", "headless"]);
  expect(ada.map(({ prompt }) => /<brief>[^]*Answer 1\./.test(prompt))).toEqual([false, false, true, true]);
  expect(audit.prompts("Bo").map(({ transport }) => transport)).toEqual([
    "acp",
    "acp",
    "headless",
    "headless",
  ]);
  expect(audit.state()).toMatchObject({
    disagreements: [],
    agents: [{ state: "restarted, switched, dropped" }, { state: "restarted, switched" }, {}],
  });
  for (const words of [
    "Partial agreement (degraded)",
    "crashed (exit status 3)",
    "abnormally",
    "B1 went with the dropped seat",
    "(--no-veto)",
  ])
    expect(audit.read("final.md")).toContain(words);
  expect(audit.running()).toEqual([]);
});

test.for([
  ["acp", "cancel"],
  ["headless", "SIGINT"],
])(
  "an agent that hangs over %s is asked to stop, and then ended with all it started",
  async ([transport, first]) => {
    const audit = await setUp({ Ada: { acts: ["hang", "crash"] } });
    const flags = `--transport ${transport} --turn-timeout 2 --drain-timeout 0.3 --kill-grace 0.5 --no-veto`;
    const { status, output } = await audit.run(`audit --agents ada,qa ${flags} payments`);
    expect([status, audit.state().verdict, audit.state().agents[0].state]).toEqual([
      1,
      "insufficient",
      "restarted, dropped",
    ]);
    expect(output).toContain("Ada gave no answer within 2 s");
    expect(audit.events("Ada").flatMap(({ signal }) => signal ?? [])).toEqual([first, "SIGTERM"]);
    expect(audit.running()).toEqual([]);
  },
);

test("a malformed answer is an absence, a change to the repository is told, and the budget ends a turn", async () => {
  const audit = await setUp({ Ada: { acts: ["babble", "babble", { touch: "REPOSITORY/new.js" }] } });

  await audit.run("audit --agents ada,qa payments");
  expect(audit.state()).toMatchObject({
    verdict: "partial",
    rounds: [
      [null, "signs off"],
      ["signs off", "signs off"],
    ],
  });
  expect(audit.read("final.md")).toMatch(
    /repository itself changed during Ada's turn: `new.js`[^]*Ada missed a turn/,
  );

  audit.model.script(({ speakers }) => speakers.length > 0 && { hold: new Promise(() => {}) });
  const { output } = await audit.run("audit --budget-min 0.002 payments", {});
  expect(output).toContain("The time budget of 0.002 min (--budget-min) ran out after 1 round");
  expect(output).not.toContain("restarted");
});

test("a deadlock exits 4, and --resume goes on with the steer", async () => {
  const audit = await setUp({
    Ada: {
      acts: [
        { blockers: ["Nobody owns refunds."] },
        {},
        {},
        {},
        { votes: [{ id: "B1", holds: false, why: "Settled." }] },
      ],
    },
  });
  const gitHub = await startFakeGitHub({
    "acme/shop#7": { files: [{ filename: "tax.js", patch: "@@ -0,0 +1 @@\n+const rate = 0.19;" }] },
  });
  onTestFinished(() => gitHub.close());
  audit.env.GITHUB_API_URL = gitHub.apiUrl;
  writeFiles(audit.folder, { "brief.md": "\ufeffCheck the tax change.\r\n" });
  const waiting = await audit.run(
    `audit --agents ada,qa --brief ${audit.folder}/brief.md https://github.com/acme/shop/pull/7`,
  );
  expect(waiting).toMatchObject({ status: 4, output: expect.stringContaining(`--resume "${audit.out}"`) });
  expect([audit.state().status, existsSync(join(audit.out, "final.md")), audit.running()]).toEqual([
    "waiting",
    false,
    [],
  ]);
  expect(audit.prompts("Ada")[0].prompt).toMatch(/const rate = 0\.19;[^]*<brief>\nCheck the tax change\.\n/);

  const elsewhere = { ...audit.env, PARTY_DATA_DIR: join(audit.folder, "other-data") };
  expect(await askIn(audit.repository, elsewhere, ["--resume", audit.out, "veto"])).toEqual({
    status: 2,
    output: expect.stringContaining("Use the PARTY_DATA_DIR that it ran with"),
  });
  expect((await audit.run(`--resume ${audit.out} Look again`, {})).status).toBe(4);
  expect((await audit.run(`--resume ${audit.out} conclude`, {})).status).toBe(0);
  // One that had ended still runs to its end, with nobody there to end it.
  expect((await audit.run(`--resume ${audit.out} Finance owns them`, {})).status).toBe(0);
  expect(audit.prompts("Ada")[4].prompt).toMatch(/<brief>[^]*Answer 2\.[^]*Finance owns them/);
  expect(audit.read("final.md")).toContain("**Consensus.**");
  expect(JSON.parse(audit.read("rounds.json"))).toHaveLength(8);
  expect(await audit.run(`--resume ${audit.out} veto`, {})).toEqual({
    status: 2,
    output: expect.stringMatching(/^That audit reached consensus, so [^_]*$/),
  });
});

test("bad input is refused in one line, before anything is spent", async () => {
  const audit = await setUp({ Ada: { only: "acp" } });
  const refuses = async (words: string, problem: string) =>
    expect(await audit.run(words, {})).toEqual({ status: 2, output: expect.stringContaining(problem) });
  await refuses("audit", "Say what to audit");
  await refuses("audit --agents ada x", "two to 8 seats");
  await refuses("audit --agents ada,qa --transport headless x", "no headless command");
  await refuses("audit --cwd nowhere x", "Check --cwd");
  await refuses("audit --brief nowhere.md", "after --brief");
  await refuses("--resume nowhere go", "holds no audit");
  await refuses(`audit --cwd ${audit.folder} --agents ada,qa x`, "inside the audited repository");
  await refuses(
    "audit --registry ../agents.toml --agents ada,qa --format pingpong --roles qa,qa,qa x",
    "more roles",
  );
  expect([audit.model.requests, audit.prompts("Ada")]).toEqual([[], []]);
});

test("an audit that is killed while its record is made, and then steered, runs to its end", async () => {
  const audit = await setUp({ Ada: {} });
  const words = ["ask", "audit", "--agents", "ada,qa", "--out", audit.out, "payments"];
  const child = execa(process.execPath, [BIN, ...words], {
    ...optionsIn(audit.repository, audit.env),
    input: "",
  });
  audit.model.script(({ fields }) => {
    if (fields.includes("takeaways")) child.kill("SIGKILL");
  });
  expect((await child).signal).toBe("SIGKILL");

  expect(await audit.run(`--resume ${audit.out} Look at refunds too`, {})).toMatchObject({ status: 0 });
  expect(audit.prompts("Ada").at(-1).prompt).toContain("Look at refunds too");
});

test("a process that is killed leaves no agent behind, and its audit can be resumed", async () => {
  const audit = await setUp({ Ada: { acts: [{}, "stall"] } });
  const words = ["ask", "audit", "--agents", "ada,qa", "--out", audit.out, "payments"];
  const child = execa(process.execPath, [BIN, ...words], {
    ...optionsIn(audit.repository, audit.env),
    input: "",
  });
  await vi.waitFor(() => expect(audit.running()).toHaveLength(3), { timeout: 30_000, interval: 100 });
  child.kill("SIGKILL");
  await child;
  await vi.waitFor(() => expect(audit.running()).toEqual([]), { timeout: 10_000 });

  expect((await audit.run(`--resume ${audit.out}`, {})).status).toBe(0);
  expect(audit.state()).toMatchObject({ verdict: "consensus", rounds: { length: 2 } });
  expect(existsSync(audit.prompts("Ada")[0].cwd)).toBe(false);
});
