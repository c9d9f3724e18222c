import { type Feature, FEATURES } from "../harness/features.ts";
import { folderOf } from "../harness/folder.ts";
import { inTurn } from "../harness/measuring.ts";
import { INSTANT, startModel } from "../harness/model.ts";
import { narrowed } from "../harness/options.ts";
import { runCommand, type Settings } from "../harness/partyline.ts";
import { onStage, type PlatformName, settingsFor, type Stage } from "../harness/stage.ts";
import { Thread } from "../harness/thread.ts";
import { show, type Table } from "../report/table.ts";

interface Use {
  feature: Feature;
  size: number;
}

export async function measure(): Promise<Table[]> {
  const names = narrowed(FEATURES.map(({ name }) => name));
  const features = FEATURES.filter(({ name }) => names.includes(name));
  const uses = features.flatMap((feature) => feature.sizes.map((size) => ({ feature, size })));
  const settings: Settings = Object.assign({}, ...features.map((feature) => feature.settings?.()));
  const interfaces = narrowed<PlatformName | "terminal">(["Slack", "Discord", "web", "terminal"]);
  const columns = await inTurn(interfaces, (name) =>
    name === "terminal"
      ? inTurn(uses, (use) => inTerminal(use, settings))
      : onStage(
          [name],
          INSTANT,
          (stage) => inTurn(uses, (use) => inChat(stage, use)),
          (stage) => Object.assign(stage.settings, settings),
        ),
  );
  const rows = uses.map(({ feature, size }, at) => [
    feature.name,
    `${show(size)} ${size === 1 ? feature.unit.slice(0, -1) : feature.unit}`,
    ...columns.map((cells) => cells[at]),
  ]);
  return [[["Feature", "Input", ...interfaces], ...rows]];
}

/** The wait, and in brackets the bot's CPU time, which leaves out pacing. */
async function inChat(stage: Stage, { feature, size }: Use): Promise<string> {
  const thread = await Thread.in(stage.chat);
  await feature.prepare?.(thread, size);
  await stage.atRest();
  stage.model.requests.length = 0;
  const before = stage.bot.cpuMs();
  const ms = await feature.inChat(thread, size);
  return `${show(ms)} (${show(stage.bot.cpuMs() - before)})`;
}

async function inTerminal({ feature, size }: Use, more: Settings): Promise<string> {
  if (!feature.inTerminal) return "n/a";
  const { words, file, shows } = feature.inTerminal(size);
  const [model, folder] = [await startModel(INSTANT), folderOf([file])];
  const settings = { ...settingsFor(model, folder), ...more };
  const asked = runCommand(["ask", ...words, "--file", file.name], settings, folder);
  const { ms, output } = await asked.finally(() => model.close());
  if (!shows.test(output)) throw new Error(`${feature.name} did not show ${String(shows)}:\n${output}`);
  return show(ms);
}
