import { commitOf } from "../../test/fakes/github-trees.ts";
import { type FakePull, startFakeGitHub } from "../../test/fakes/github.ts";
import type { ModelRequest } from "../../test/fakes/model/model.ts";
import { folderOf } from "../harness/folder.ts";
import { sum } from "../harness/measuring.ts";
import { INSTANT, LIFELIKE, type Speed } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { sourceFiles } from "../inputs/files.ts";
import { figure, seconds, show, type Table, targets } from "../report/table.ts";

const LINK = "https://github.com/acme/shop/pull/1";
const SUMMARY = /Review: \d+ finding/;
const CHANGED_IN_A_FILE = 50;

export async function measure(): Promise<Table[]> {
  const small = await ofPull(changeOf(300, 200), LIFELIKE);
  const large = changeOf(10_000, 20_000);
  const [linked, pull] = [await ofLinkedFolder(large), await ofPull(large, INSTANT)];
  const own = (name: string, run: Run): string[][] => [
    figure(`10,000 lines in 20,000 files, ${name}: our time`, run.summaryMs / 1000, "s", { atMost: 2 }),
    figure(`10,000 lines in 20,000 files, ${name}: peak memory`, run.peakMb, "MB", { atMost: 300 }),
  ];
  const row = (name: string, run: Run): string[] => [
    name,
    seconds(run.firstMs),
    seconds(run.summaryMs),
    seconds(run.cpuMs),
    ...[run.calls, run.billed, run.output].map((count) => show(count)),
  ];
  return [
    targets([
      figure("300 lines: round trips to the first reviewer", small.tripsToFirst, "", { atMost: 2 }),
      figure("300 lines: round trips to the summary", small.tripsToSummary, "", { atMost: 6 }),
      ...own("linked", linked),
      ...own("GitHub", pull),
    ]),
    [
      ["Run", "First reviewer", "Summary", "Our CPU time", "Calls", "Billed input", "Output"],
      row("300 lines", small),
      row("10,000 lines, linked", linked),
      row("10,000 lines, GitHub", pull),
    ],
  ];
}

type Change = Required<Pick<FakePull, "files" | "base" | "head">>;

/** In each changed file, the middle 25 lines are replaced, which is 50 changed lines. */
function changeOf(changedLines: number, fileCount: number): Change {
  const change: Change = { files: [], base: {}, head: {} };
  for (const [index, { path, lines }] of sourceFiles(fileCount * 100).entries()) {
    change.base[path] = change.head[path] = lines.join("\n");
    if (index >= changedLines / CHANGED_IN_A_FILE) continue;
    const [old, now] = [lines.slice(40, 65), lines.slice(40, 65).map((line) => line.replace("const", "let"))];
    change.head[path] = lines.toSpliced(40, 25, ...now).join("\n");
    const signed = (sign: string, some: string[]): string[] => some.map((line) => sign + line);
    const rows = [
      signed(" ", lines.slice(37, 40)),
      signed("-", old),
      signed("+", now),
      signed(" ", lines.slice(65, 68)),
    ];
    change.files.push({ filename: path, patch: ["@@ -38,31 +38,31 @@", ...rows.flat()].join("\n") });
  }
  return change;
}

async function ofPull(change: Change, speed: Speed): Promise<Run> {
  // The fake packs its archives now, off the clock.
  [change.base, change.head].forEach(commitOf);
  const gitHub = await startFakeGitHub({ "acme/shop#1": change });
  return onStage(
    ["web"],
    speed,
    (stage) => timeReview(stage, (thread) => thread.command(`review ${LINK}`)),
    ({ settings }) => Object.assign(settings, gitHub.env),
  ).finally(() => gitHub.close());
}

function ofLinkedFolder({ files, base }: Change): Promise<Run> {
  const folder = folderOf(Object.entries(base).map(([name, bytes]) => ({ name, bytes })));
  const diff = files
    .map(({ filename, patch }) => `--- a/${filename}\n+++ b/${filename}\n${patch}\n`)
    .join("");
  return onStage(
    ["web"],
    INSTANT,
    (stage) =>
      timeReview(stage, async (thread) => {
        await stage.chat.command({ channel: thread.channel }, "Morgan", "settings repo shop");
        await thread.posts(1, /linked to shop/);
        await thread.command("review", [{ name: "change.diff", bytes: diff }]);
      }),
    ({ settings }) => (settings.PARTY_AUDIT_REPOS = `shop=${folder}`),
  );
}

type Run = Awaited<ReturnType<typeof timeReview>>;

async function timeReview(stage: Stage, ask: (thread: Thread) => Promise<void>) {
  const { model, bot } = stage;
  const thread = await Thread.in(stage.chat);
  await stage.atRest();
  const cpuBefore = bot.cpuMs();
  await ask(thread);
  const [[first], [summary]] = [await thread.posts(1, byPersona), await thread.posts(1, SUMMARY)];
  const cpuMs = bot.cpuMs() - cpuBefore;
  await thread.posts(1, /With the repository/);
  const calls = model.requests.filter(({ arrivedAt }) => arrivedAt <= summary.at);
  const results = calls.flatMap(({ toolResults }) => toolResults);
  const fault =
    results.length === 0 ? "none was used" : results.find((text) => /could not|did not|is not in/.test(text));
  if (fault) throw new Error(`The tools did not read the repository: ${fault}`);
  return {
    firstMs: first.at - thread.actedAt,
    summaryMs: summary.at - thread.actedAt,
    tripsToFirst: tripsUntil(calls, first.at),
    tripsToSummary: tripsUntil(calls, summary.at),
    cpuMs,
    peakMb: bot.peakMemoryMb(),
    calls: calls.length,
    billed: model.billedInput(calls),
    output: sum(calls.map(({ reply }) => Math.ceil(reply.length / 4))),
  };
}

/** The longest chain of calls, each begun after the one before had ended, that was over by then. */
function tripsUntil(calls: ModelRequest[], time: number): number {
  const endOf = ({ lastTokenAt, firstTokenAt }: ModelRequest): number =>
    lastTokenAt ?? firstTokenAt ?? Infinity;
  let [trips, reached] = [0, 0];
  for (const call of calls.toSorted((a, b) => endOf(a) - endOf(b)))
    if (call.arrivedAt >= reached && endOf(call) <= time) [trips, reached] = [trips + 1, endOf(call)];
  return trips;
}
