import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test, type TestContext } from "vitest";
import { BIN, folderFor, optionsIn, watch } from "../cli/command.ts";
import { blocksIn, PAGES, read, startExampleGitHub, tomlIn } from "../docs/pages.ts";
import { startFakeDiscord } from "../fakes/discord/discord.ts";
import { GITHUB_TOKEN } from "../fakes/github.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { skipPostgres, startPostgres } from "../fakes/postgres.ts";
import { startFakeSlack } from "../fakes/slack/slack.ts";
import { cutAs } from "../features/focus/script.ts";
import { createWorld } from "../scenarios/world.ts";

/** The lines that are not run, and why. */
const NOT_RUN = {
  "they install packages, or run the tests and measurements": /^(?:\w+=\S+ )*npm /,
  "they change the machine": /^(?:sudo |docker |cd \/opt)/,
  "it asks questions, which test/cli/setup.test.ts answers": /^(?:partyline|node \S+) setup *(?:#|$)/,
  "it needs Claude Code": /^claude /,
};
const isRun = (line: string) => !Object.values(NOT_RUN).some((pattern) => pattern.test(line));

const linesOf = (page: string) =>
  blocksIn("sh")
    .filter(({ path }) => path === page)
    .flatMap(({ lines }) => lines.filter(isRun));

/** A checkout on a branch with a change, and the files that the examples name. */
async function project(context: TestContext) {
  const folder = folderFor(context, {
    "pay.js": "charge(1);\n",
    "plan.md": "Ship in June.\n",
    "notes.txt": "Staging was down\nReviews were slow\n",
    "customers.csv": `plan,seats\n${"free,1\nteam,12\n".repeat(5)}`,
    "interviews.md": "Interview 1\nIt is too dear.\n\nInterview 2\nIt is too slow.\n",
    "pricing.toml": tomlIn("docs/parties.md"),
    ".env": "# Nothing is set here.\n",
    ".gitignore": "bin\ndata\nstate\n",
  });
  const git = (...words: string[]) =>
    execa("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...words], optionsIn(folder));
  await git("init", "--initial-branch=main");
  await git("add", ".");
  await git("commit", "-m", "Start");
  await git("switch", "-c", "change");
  writeFileSync(join(folder, "pay.js"), "charge(2);\n");
  await git("commit", "-am", "Charge more");
  mkdirSync(join(folder, "bin"));
  symlinkSync(BIN, join(folder, "bin/partyline"));
  return folder;
}

/** Loopback stand-ins for the services that these lines use, and for the values that a reader would fill in. */
async function services(lines: string, { onTestFinished }: TestContext) {
  const kept = <Fake extends { close: () => Promise<void> }>(fake: Fake) => {
    onTestFinished(() => fake.close());
    return fake;
  };
  const model = kept(await startFakeModel());
  model.script(
    ({ body, toolResults }) =>
      JSON.stringify(body.tools ?? []).includes("read_number") &&
      (toolResults[0] ?? { tools: [{ name: "read_number", input: {} }] }),
  );
  cutAs({ model }, ["Everyone", []]);
  const env = { ...model.env, ...kept(await startExampleGitHub()).env, PARTY_WEB_PORT: "0" };
  const filled: Record<string, string> = {
    "GITHUB_TOKEN=…": `GITHUB_TOKEN=${GITHUB_TOKEN}`,
    "ANTHROPIC_API_KEY=…": `ANTHROPIC_API_KEY=${model.env.ANTHROPIC_API_KEY}`,
  };
  if (lines.includes("DISCORD_TOKEN")) {
    const discord = kept(await startFakeDiscord());
    Object.assign(env, discord.env);
    filled["DISCORD_TOKEN=…"] = `DISCORD_TOKEN=${discord.env.DISCORD_TOKEN}`;
  }
  if (lines.includes("slack.com")) {
    const slack = kept(await startFakeSlack());
    Object.assign(env, slack.env);
    filled.C0123456789 = await slack.channel();
  }
  if (lines.includes("partyline data")) {
    const world = kept(await createWorld(["slack"]));
    const { place, talk } = (await world.roomAt(await world.open("monolith or services?")))!;
    await world.kill();
    Object.assign(env, { PARTY_DATA_DIR: world.env.PARTY_DATA_DIR });
    Object.assign(filled, { T0123: place.workspace, C0456: place.channel, U0789: talk[0].author!.id });
  }
  const database = /postgres:\S+/.exec(lines)?.[0];
  if (database) filled[database] = await kept(await startPostgres()).newDatabase();
  const fill = (line: string) => Object.entries(filled).reduce((text, pair) => text.replace(...pair), line);
  return { env, fill };
}

for (const { path } of PAGES.filter((page) => linesOf(page.path).length > 0)) {
  const lines = linesOf(path);
  test.skipIf(skipPostgres && lines.join().includes("postgres:"))(
    `the commands in ${path}`,
    async (context) => {
      const folder = await project(context);
      const { env, fill } = await services(lines.join("\n"), context);
      const PATH = join(folder, "bin") + delimiter + process.env.PATH;
      const options = { ...optionsIn(folder, { ...env, PATH }), stdin: "ignore" } as const;
      let exported = "";
      for (const line of lines) {
        if (line.startsWith("export ")) {
          exported += `${fill(line)}\n`;
        } else if (line.startsWith("partyline start")) {
          const bot = execa("bash", ["-c", `${exported}exec ${line}`], options);
          await watch(bot)(/ready/).finally(() => bot.kill());
          expect((await bot).exitCode, line).toBe(0);
        } else {
          const { exitCode, stdout, stderr } = await execa(
            "bash",
            ["-o", "pipefail", "-c", exported + fill(line)],
            options,
          );
          expect(exitCode, [line, stdout, stderr].join("\n")).toBe(
            Number(/# exits (\d)/.exec(line)?.[1] ?? 0),
          );
        }
      }
    },
  );
}

test("each npm script that a page names is there", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const named = PAGES.flatMap(({ text }) => text.match(/(?<=npm run (?:--silent )?)\w[\w:]*/g) ?? []);
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});
