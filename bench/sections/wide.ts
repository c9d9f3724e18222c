import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Memory } from "../../src/memory/memory.ts";
import { createTerminal } from "../../src/platforms/terminal/terminal.ts";
import type { FakeModel } from "../../test/fakes/model/model.ts";
import { startSite } from "../../test/fakes/site.ts";
import { type Feature, featuresWith } from "../harness/features.ts";
import { folderOf, writeInto } from "../harness/folder.ts";
import { inTurn, timed } from "../harness/measuring.ts";
import { INSTANT, startModel } from "../harness/model.ts";
import { narrowed } from "../harness/options.ts";
import { cpuMsOf, processFor, runCommand, type Settings } from "../harness/partyline.ts";
import { onStage, type PlatformName, settingsFor, type Stage } from "../harness/stage.ts";
import { roomIn, withStore } from "../harness/stored-rooms.ts";
import { Thread } from "../harness/thread.ts";
import { show, type Table } from "../report/table.ts";

interface Use {
  feature: Feature;
  size: number;
  /** The model that speaks Chat Completions. */
  other: FakeModel;
}

export async function measure(): Promise<Table[]> {
  const [site, other] = [await startSite(), await startModel(INSTANT, "openai")];
  return tablesOf(featuresWith(site, other), other).finally(() => Promise.all([site.close(), other.close()]));
}

async function tablesOf(all: Feature[], other: FakeModel): Promise<Table[]> {
  const names = narrowed(all.map(({ name }) => name));
  const features = all.filter(({ name }) => names.includes(name));
  const uses = features.flatMap((feature) => feature.sizes.map((size) => ({ feature, size, other })));
  const settings: Settings = Object.assign({}, ...features.map((feature) => feature.settings?.()));
  const interfaces = narrowed<PlatformName | "terminal" | "MCP">([
    "Slack",
    "Discord",
    "web",
    "terminal",
    "MCP",
  ]);
  const columns = await inTurn(interfaces, (name) =>
    name === "terminal" || name === "MCP"
      ? inTurn(uses, (use) => (name === "MCP" ? inAgent : inTerminal)(use, settings))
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
async function inChat(stage: Stage, use: Use): Promise<string> {
  const { feature, size } = use;
  const thread = await Thread.in(stage.chat);
  await feature.prepare?.(thread, size);
  const remembered = feature.remembered?.(size);
  if (remembered) {
    await thread.openRoom();
    await withStore(stage, async (store) =>
      new Memory(store).add((await roomIn(store, thread.channel)).place, remembered),
    );
  }
  await stage.atRest();
  stage.model.requests.length = use.other.requests.length = 0;
  const before = stage.bot.cpuMs();
  const ms = await feature.inChat(thread, size);
  const cell = `${show(ms)} (${show(stage.bot.cpuMs() - before)})`;
  check(use, stage.model);
  return cell;
}

async function inTerminal(use: Use, more: Settings): Promise<string> {
  const { feature, size } = use;
  if (!feature.inTerminal) return "n/a";
  const { first, words, file, shows } = feature.inTerminal(size);
  const folder = realpathSync(folderOf(file && [file]));
  return withOwnModel(use, more, shows, async (settings) => {
    const remembered = feature.remembered?.(size);
    if (remembered)
      await withStore({ settings }, (store) =>
        new Memory(store).add(createTerminal(folder).channel, remembered),
      );
    if (first) await runCommand(["ask", ...first], settings, folder);
    const attached = file ? ["--file", file.name] : [];
    const { ms, output } = await runCommand(["ask", ...words, ...attached], settings, folder);
    return { cell: show(ms), output };
  });
}

async function inAgent(use: Use, more: Settings): Promise<string> {
  if (!use.feature.inAgent) return "n/a";
  const { tool, input, committed, files, shows } = use.feature.inAgent(use.size);
  const folder = folderOf(committed);
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...words], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      stdio: "pipe",
    });
  git("init");
  git("add", ".");
  git("commit", "--allow-empty", "--message", "Start");
  writeInto(folder, files);
  return withOwnModel(use, more, shows, async (settings) => {
    // The server reads no file in a home folder.
    const transport = new StdioClientTransport(
      processFor(["mcp"], { ...settings, HOME: folderOf() }, folder),
    );
    const client = new Client({ name: "bench", version: "0" });
    try {
      await client.connect(transport);
      // The server loads most of its code at the first call.
      await client.callTool({ name: "list_parties" });
      const before = cpuMsOf(transport.pid);
      const { ms, result } = await timed(() => client.callTool({ name: tool, arguments: input }));
      const cell = `${show(ms)} (${show(cpuMsOf(transport.pid) - before)})`;
      const output = JSON.stringify(result);
      if (!output.includes('"status":"done"')) throw new Error(`${tool} did not finish:\n${output}`);
      return { cell, output };
    } finally {
      await client.close();
    }
  });
}

/** For a process of its own, with a new data folder. */
async function withOwnModel(
  use: Use,
  more: Settings,
  shows: RegExp,
  run: (settings: Settings) => Promise<{ cell: string; output: string }>,
): Promise<string> {
  const model = await startModel(INSTANT);
  use.other.requests.length = 0;
  const { cell, output } = await run({ ...settingsFor(model, folderOf()), ...more }).finally(() =>
    model.close(),
  );
  if (!shows.test(output)) throw new Error(`${use.feature.name} did not show ${String(shows)}:\n${output}`);
  check(use, model);
  return cell;
}

function check({ feature, size, other }: Use, model: FakeModel): void {
  const [violation] = [...model.violations, ...other.violations];
  if (violation) throw new Error(`${feature.name} made a malformed request: ${violation}`);
  if (
    feature.sends &&
    ![...model.requests, ...other.requests].some((request) => feature.sends?.(request, size))
  )
    throw new Error(`${feature.name} did not send the model what it should`);
}
