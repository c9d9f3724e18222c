import { folderOf } from "../harness/folder.ts";
import { inTurn, median, range } from "../harness/measuring.ts";
import { INSTANT } from "../harness/model.ts";
import { runCommand } from "../harness/partyline.ts";
import { onStage, type PlatformName } from "../harness/stage.ts";
import { figure, type Table, targets } from "../report/table.ts";

const RUNS = 3;

export async function measure(): Promise<Table[]> {
  const help = await typical(async () => (await runCommand(["--help"], {}, folderOf())).ms);
  const ready = (platforms: PlatformName[]): Promise<number> =>
    typical(() => onStage(platforms, INSTANT, async ({ bot }) => bot.readyMs));
  return [
    targets([
      figure("`partyline --help`", help, "ms", { atMost: 400 }),
      figure("`start` is ready: the web room", await ready(["web"]), "ms", { atMost: 2000 }),
      figure("`start` is ready: Slack and Discord", await ready(["Slack", "Discord"]), "ms", {
        atMost: 2000,
      }),
    ]),
  ];
}

const typical = async (run: () => Promise<number>): Promise<number> => median(await inTurn(range(RUNS), run));
