import { join } from "node:path";
import { parse } from "dotenv";
import { afterAll, expect, test } from "vitest";
import { isModelSetting, readModelSettings } from "../../src/app/model-settings.ts";
import { PARTY_SETTINGS } from "../../src/app/settings.ts";
import { Environment } from "../../src/base/environment.ts";
import { parseCommand } from "../../src/core/commands/grammar.ts";
import { COMMON_FLAGS } from "../../src/core/commands/invitation.ts";
import { readRegistry } from "../../src/features/audit/agents/registry.ts";
import { declaredSchedules } from "../../src/features/schedule/schedule-file.ts";
import type { Sent } from "../../src/platforms/web/wire.ts";
import { folderFor } from "../cli/command.ts";
import { callWebRoom } from "../fakes/web.ts";
import { createWorld } from "../scenarios/world.ts";
import { blocksIn, PAGES, read, startExampleGitHub, tomlIn } from "./pages.ts";

const gitHub = await startExampleGitHub();
const world = await createWorld(["web"], { env: { ...gitHub.env, PARTY_RATE_LIMIT: "1000" } });
afterAll(() => Promise.all([world.close(), gitHub.close()]));

const { verbs, formats, library, offeredParty } = world.services();
const catalog = await library.catalog();
const startsWithVerb = (words: string) =>
  verbs.some(({ names }) => names.some((name) => name && new RegExp(`^${name}(?:$|[ :[])`).test(words)));

const codeIn = (text: string) => [...text.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);

test("each /party example is answered in the web room, and none is refused or mistaken for a topic", async () => {
  const examples = blocksIn("text");
  expect(examples.length).toBeGreaterThan(10);
  for (const { path, lines } of examples) {
    const channel = await world.chat.channel();
    for (const text of lines) {
      const words = text.replace(/^\/party /, "");
      const before = world.postsIn({ channel }).length;
      const address = `/channels/${channel}/messages?as=Morgan&role=moderator`;
      const sent = (await (await callWebRoom(world.webAddress(), "POST", address, { text })).json()) as Sent;
      const answer = await world.posted({ channel }, ({ speaker }) => speaker === "Party", before);
      expect(sent.refused, `${path}: ${text}\n${answer.text}`).toBeFalsy();
      const { found } = parseCommand(words, verbs, { catalog, uploads: [], bare: false });
      expect(Boolean(found), `${path}: ${text}`).toBe(startsWithVerb(words));
    }
  }
  await world.settled();
  expect(world.faults()).toEqual([]);
});

test("the commands page has every command that help lists and every flag, and none that is gone", () => {
  const page = read("docs/commands.md");
  const listed = verbs.filter(({ about }) => about).map(({ names: [name] }) => name);
  const isShown = (name: string) => codeIn(page).some((code) => `${code} `.startsWith(`${name} `));
  expect(listed.filter((name) => !isShown(name))).toEqual([]);

  const tables = [...page.matchAll(/^\| (?:Command|Feature) .*\n(?:\|.*\n)+/gm)].map(([table]) => table);
  const commands = tables.flatMap((table) =>
    codeIn(table.startsWith("| Command") ? table.replace(/ \| .*/g, "") : table.replace(/; .*/g, "")),
  );
  expect(commands.length).toBeGreaterThan(listed.length);
  expect(commands.filter((command) => !startsWithVerb(command))).toEqual([]);

  const flags = [COMMON_FLAGS, ...Object.values(formats).map((format) => format?.flags ?? {})];
  const shownFlags = codeIn(page + read("docs/audits.md")).map((code) => code.split(" ")[0]);
  expect(flags.flatMap(Object.keys).filter((name) => !shownFlags.includes(`--${name}`))).toEqual([]);
});

test("every setting that a page names is one, and each example of settings is taken", () => {
  const names = PAGES.flatMap(
    ({ text }) => text.replaceAll("<NAME>", "LAB").match(/\bPARTY_\w*[A-Z]\b/g) ?? [],
  );
  expect(names.filter((name) => !PARTY_SETTINGS.includes(name) && !isModelSetting(name))).toEqual([]);

  const examples = read("docs/models.md")
    .match(/(?<=```ini\n)[^`]+/g)!
    .flatMap((block) => block.split("\n\n"));
  // The cast's example leaves out its vendors' keys.
  const keys = { ANTHROPIC_API_KEY: "a", PARTY_PROVIDER_OPENAI_KEY: "b", PARTY_PROVIDER_GEMINI_KEY: "c" };
  for (const example of examples) {
    const variables = {
      ...(example.includes("PARTY_CAST_MODELS") && keys),
      ...parse(example.replaceAll("…", "0")),
    };
    expect(() => readModelSettings(new Environment(variables, world.folder)), example).not.toThrow();
  }
});

test("the examples of an agent registry and a schedule file load", async (context) => {
  const files = { "agents.toml": tomlIn("docs/audits.md"), "schedules.toml": tomlIn("docs/schedules.md") };
  const folder = folderFor(context, files);
  const environment = new Environment({ PARTY_SCHEDULES: "schedules.toml" }, folder);
  expect(await declaredSchedules(environment, catalog, offeredParty)).toHaveLength(1);
  expect((await readRegistry(join(folder, "agents.toml"))).map(({ name }) => name)).toContain("Our agent");
});
