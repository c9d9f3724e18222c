import { Library } from "../../src/cast/library.ts";
import { PART_TOKENS } from "../../src/features/review/submission.ts";
import { partsOf } from "../../src/material/diff-parts.ts";
import { quoteFinder } from "../../src/material/diff-quotes.ts";
import { readDiff } from "../../src/material/diff.ts";
import { folderOf } from "../harness/folder.ts";
import { range, timed, until } from "../harness/measuring.ts";
import { INSTANT, tokensSent } from "../harness/model.ts";
import { onStage } from "../harness/stage.ts";
import { Thread } from "../harness/thread.ts";
import { diffOf, partyFileOf, sourceFiles, tableOf } from "../inputs/files.ts";
import { figure, type Table, targets } from "../report/table.ts";

export async function measure(): Promise<Table[]> {
  const [small, large] = [await profile(1000), await profile(100_000)];
  return [
    targets([
      figure("500 party files: loaded", await loadParties(500), "ms", { atMost: 500 }),
      figure("20,000-line diff: parsed and checked", await checkDiff(20_000), "ms", { atMost: 500 }),
      figure("100,000-row table: profiled", large.ms, "ms", { atMost: 3000 }),
      figure("100,000-row table: the bot's peak memory", large.peakMb, "MB", { atMost: 300 }),
      // The counts in the prompt have more digits.
      figure("100,000-row table: its prompt against 1,000 rows", large.tokens / small.tokens, "x", {
        atMost: 1.1,
      }),
    ]),
  ];
}

async function loadParties(count: number): Promise<number> {
  const folder = folderOf(range(count).map((at) => partyFileOf(`panel-${at}`, 4)));
  const { ms, result } = await timed(async () => (await Library.open({ paths: [folder] })).catalog());
  if (result.problems.length > 0 || !result.findParty(`panel-${count - 1}`)) {
    throw new Error(`The party files did not load: ${result.problems[0]?.message}`);
  }
  return ms;
}

/** One real quote from every file, each under a wrong line number, and as many that are not there. */
async function checkDiff(lines: number): Promise<number> {
  const { bytes } = diffOf(lines);
  const real = sourceFiles(lines).map((file) => ({ file: file.path, line: 1, quote: file.lines[50] }));
  const citations = [...real, ...real.map((citation) => ({ ...citation, quote: "eval(input)" }))];
  const { ms, result: found } = await timed(() => {
    const files = readDiff(bytes);
    partsOf(files, PART_TOKENS);
    return citations.map(quoteFinder(files)).filter(Boolean);
  });
  if (found.length !== real.length) throw new Error(`${found.length} quotes were found, not ${real.length}`);
  return ms;
}

/** From the upload on Slack to the request that shows the model the profile. */
const profile = (rows: number) =>
  onStage(["Slack"], INSTANT, async (stage) => {
    const thread = await Thread.in(stage.chat);
    await thread.command("focus would you pay for exports?", [tableOf(rows)]);
    const request = await until("the profile", () =>
      stage.model.requests.find(({ fields }) => fields.includes("segments")),
    );
    await thread.posts(1, /rows in 3 segments/);
    return {
      ms: request.arrivedAt - thread.actedAt,
      tokens: tokensSent([request]),
      peakMb: stage.bot.peakMemoryMb(),
    };
  });
