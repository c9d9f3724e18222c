import { folderOf } from "../harness/folder.ts";
import { inTurn, median, range } from "../harness/measuring.ts";
import { INSTANT, isVoice, startModel } from "../harness/model.ts";
import { runCommand } from "../harness/partyline.ts";
import { onStage, type PlatformName, settingsFor } from "../harness/stage.ts";
import { unpackedTarball } from "../harness/tarball.ts";
import { figure, type Table, targets } from "../report/table.ts";

const RUNS = 11;

export async function measure(): Promise<Table[]> {
  const help = await typical(async () => (await runCommand(["--help"], {}, folderOf())).ms);
  const bin = unpackedTarball();
  const ready = (platforms: PlatformName[]): Promise<number> =>
    typical(() => onStage(platforms, INSTANT, async ({ bot }) => bot.readyMs));
  return [
    targets([
      figure("`partyline --help`", help, "ms", { atMost: 400 }),
      figure("`ask`, a small room, from the tarball", await typical(() => smallRoom(bin)), "ms", {
        atMost: 450,
      }),
      figure("`start` is ready: the web room", await ready(["web"]), "ms", { atMost: 2000 }),
      figure("`start` is ready: Slack and Discord", await ready(["Slack", "Discord"]), "ms", {
        atMost: 2000,
      }),
    ]),
  ];
}

/** The whole process, on a new data folder: one question, the default party's answer, and the record. */
async function smallRoom(bin: string): Promise<number> {
  const [model, folder] = [await startModel(INSTANT), folderOf()];
  const words = ["ask", "should we offer a free trial?", "--json"];
  const { ms, output } = await runCommand(words, settingsFor(model, folder), folder, bin).finally(() =>
    model.close(),
  );
  const { turns, record } = JSON.parse(output);
  if (!model.requests.some(isVoice) || turns.length === 0 || Object.keys(record).length === 0)
    throw new Error(`The room did not run to its record:\n${output}`);
  return ms;
}

const typical = async (run: () => Promise<number>): Promise<number> => median(await inTurn(range(RUNS), run));
