import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folderFor, ROOT } from "../cli/command.ts";
import { GITHUB_TOKEN } from "../fakes/github.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { INJECTION, startPull, vexFinds } from "../features/review/posting/pull.ts";

const event = {
  action: "created",
  repository: { full_name: "acme/shop" },
  issue: { number: 1, pull_request: {} },
  comment: { body: "/party review", user: { login: "sam" } },
};

test("the action gives annotations and a job summary where the token cannot write", async (context) => {
  const [model, { gitHub, reviews }] = await Promise.all([startFakeModel(), startPull()]);
  context.onTestFinished(async () => {
    await Promise.all([model.close(), gitHub.close()]);
  });
  Object.assign(gitHub.token, { user: { login: "github-actions[bot]", type: "Bot" }, canWrite: false });
  gitHub.permissions.sam = "write";
  vexFinds(model, { ...INJECTION, claim: "Injected.\n::add-mask::x" });
  const folder = folderFor(context, { "event.json": JSON.stringify(event) });

  const step = parse(readFileSync(join(ROOT, "action.yml"), "utf8")).runs.steps.at(-1);
  const inputs = { "github-token": GITHUB_TOKEN, "anthropic-api-key": model.env.ANTHROPIC_API_KEY };
  const filled = Object.entries<string>(step.env).map(([name, value]) => [
    name,
    inputs[/inputs\.(\S+)/.exec(value)![1]] ?? "",
  ]);
  const env = {
    ...Object.fromEntries(filled),
    ...gitHub.env,
    PATH: process.env.PATH,
    ANTHROPIC_BASE_URL: model.url,
    GITHUB_EVENT_NAME: "issue_comment",
    GITHUB_EVENT_PATH: join(folder, "event.json"),
    GITHUB_STEP_SUMMARY: join(folder, "summary.md"),
    GITHUB_SERVER_URL: "https://github.com",
  };
  const { stdout, exitCode } = await execa(step.shell, ["--noprofile", "--norc", "-c", step.run], {
    cwd: ROOT,
    env,
    extendEnv: false,
    reject: false,
  });
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(
      /^::error file=users.js,line=2,endLine=3,title=Vex \(high\)::Injected.%0A::add-mask/,
    ),
    expect.stringMatching(/^::notice::The token cannot write/),
  ]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/1 finding[^]*Injected.*Mend it/);
  expect([exitCode, reviews]).toEqual([0, []]);
});
