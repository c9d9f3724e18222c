// What action.yml runs. The pull request is read through the API, so no checkout is needed, and none is entered.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { request } from "@octokit/request";
import { z } from "zod";
import { EXIT } from "../../../base/exit.ts";
import { messageOf, Problem } from "../../../base/problem.ts";
import { SEVERITIES } from "../../../debate/findings.ts";
import { PostingOutcome } from "../posting/outcome.ts";
import { canWrite } from "../posting/write-access.ts";
import { annotation, annotationOf } from "./annotations.ts";
import { pullToReview, WorkflowEvent } from "./trigger.ts";

const BIN = fileURLToPath(new URL("../../../../bin/partyline.js", import.meta.url));

const Runner = z.object({
  GITHUB_EVENT_NAME: z.string(),
  GITHUB_EVENT_PATH: z.string(),
  GITHUB_STEP_SUMMARY: z.string(),
  GITHUB_SERVER_URL: z.string(),
  GITHUB_API_URL: z.string(),
  GITHUB_TOKEN: z.string(),
  INPUT_API_KEY: z.string().default(""),
  INPUT_CAP: z.string().default(""),
  INPUT_FAIL_ON: z.string().default(""),
});
type Runner = z.infer<typeof Runner>;

const Printed = z.object({
  notices: z.array(z.string()),
  record: z.object({ posting: PostingOutcome.optional() }),
});

async function main(runner: Runner): Promise<number> {
  if (!["", ...SEVERITIES].includes(runner.INPUT_FAIL_ON))
    throw new Problem(`fail-on takes ${SEVERITIES.join(", ")} or nothing.`);
  const event = WorkflowEvent.parse(JSON.parse(readFileSync(runner.GITHUB_EVENT_PATH, "utf8")));
  const repository = event.repository.full_name;
  const pull = await pullToReview(runner.GITHUB_EVENT_NAME, event, (login) =>
    mayWrite(runner, repository, login),
  );
  if (typeof pull === "string") {
    console.log(annotation("notice", pull));
    return EXIT.done;
  }

  const { status, stdout, stderr } = review(runner, repository, pull);
  const { notices = [], record } = stdout.trim() ? Printed.parse(JSON.parse(stdout)) : {};
  const posting = record?.posting;
  if (posting) appendFileSync(runner.GITHUB_STEP_SUMMARY, `${posting.summary}\n`);
  if (posting && posting.status !== "posted")
    for (const finding of posting.findings) console.log(annotationOf(finding));

  const isReadOnly = posting?.status === "read-only";
  if (isReadOnly)
    console.log(annotation("notice", "The token cannot write, so the review is in the job summary."));
  const exit = isReadOnly ? EXIT[posting.review] : (status ?? EXIT.failed);
  if (exit === EXIT.finding)
    console.log(annotation("error", `A finding stands that is ${runner.INPUT_FAIL_ON} or worse.`));
  else if (exit !== EXIT.done) console.log(annotation("error", stderr.trim() || notices.join("\n")));
  return exit;
}

async function mayWrite(runner: Runner, repository: string, login: string): Promise<boolean> {
  const answer = await request(`GET /repos/${repository}/collaborators/{login}/permission`, {
    login,
    baseUrl: runner.GITHUB_API_URL,
    headers: { authorization: `Bearer ${runner.GITHUB_TOKEN}` },
  });
  return canWrite(answer.data);
}

/** Runs in an empty folder. What it prints is caught, since a runner obeys commands in any line of a log. */
function review(
  runner: Runner,
  repository: string,
  pull: number,
): { status: number | null; stdout: string; stderr: string } {
  const folder = mkdtempSync(join(tmpdir(), "partyline-action-"));
  const link = `${runner.GITHUB_SERVER_URL}/${repository}/pull/${pull}`;
  const gate = runner.INPUT_FAIL_ON ? ["--fail-on", runner.INPUT_FAIL_ON] : [];
  const env = {
    ...process.env,
    ...(runner.INPUT_API_KEY && { ANTHROPIC_API_KEY: runner.INPUT_API_KEY }),
    ...(runner.INPUT_CAP && { PARTY_CAP_ROOM: runner.INPUT_CAP }),
    PARTY_CAP_CHANNEL_DAY: "off",
    PARTY_CAP_MONTH: "off",
    PARTY_DATA_DIR: join(folder, "data"),
    PARTY_DATABASE_URL: "",
    PARTY_GITHUB_REPOS: repository,
    PARTY_IGNORE_ENV_FILE: "on",
    PARTY_PATH: "",
  };
  try {
    const words = [BIN, "ask", "code-review-crew", link, "--post", ...gate, "--json"];
    return spawnSync(process.execPath, words, {
      cwd: folder,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      encoding: "utf8",
      maxBuffer: Infinity,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

try {
  process.exitCode = await main(Runner.parse(process.env));
} catch (error) {
  console.log(annotation("error", messageOf(error)));
  process.exitCode = EXIT.failed;
}
