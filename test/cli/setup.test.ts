import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { afterAll, expect, test } from "vitest";
import { openEnvironment } from "../../src/app/env-approval.ts";
import { readEnvFile } from "../../src/app/env-file.ts";
import { Environment } from "../../src/base/environment.ts";
import { setup, type SetupOptions } from "../../src/cli/setup.ts";
import { startFakeDiscord } from "../fakes/discord/discord.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { startFakeSlack } from "../fakes/slack/slack.ts";
import { BIN, captured, folderFor, optionsIn, partyline, watch } from "./command.ts";

const [slack, discord, model] = await Promise.all([startFakeSlack(), startFakeDiscord(), startFakeModel()]);
afterAll(() => Promise.all([slack.close(), discord.close(), model.close()]));

const settingsIn = (folder: string, env = {}) =>
  openEnvironment({ XDG_STATE_HOME: join(folder, "state"), ...env }, folder);
const script = (folder: string, platform: SetupOptions["platform"], env: Record<string, string>) =>
  captured(async () => setup(await settingsIn(folder, env), { platform, fromEnv: true }));

test("a script's tokens and key are checked and saved beside what was there, and never printed", async (context) => {
  const folder = folderFor(context, { ".env": "# Ours\nOTHER=1\n" });
  const { status, output } = await script(folder, "slack", { ...slack.env, ...model.env });
  expect(status).toBe(0);
  expect(output).toContain("https://api.slack.com/apps?new_app=1");
  expect(output).not.toMatch(/xoxb-fake|xapp-fake|sk-ant/);
  const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = model.env;
  expect(readEnvFile(folder).variables).toEqual({
    OTHER: "1",
    ...slack.env,
    ANTHROPIC_BASE_URL,
    ANTHROPIC_API_KEY,
  });
  expect((await settingsIn(folder)).text("ANTHROPIC_BASE_URL")).toBe(model.env.ANTHROPIC_BASE_URL);
});

test("a script's other vendors are saved with no Anthropic key", async (context) => {
  const local = await startFakeModel({ chat: "ollama", context: 4096 });
  context.onTestFinished(() => local.close());
  const folder = folderFor(context);
  const env = { ...local.provider("ollama"), PARTY_CAST_MODELS: "ollama/tiny" };
  const { status, output } = await script(folder, "web", env);
  expect([status, output]).toEqual([0, expect.stringContaining("context of 4096 tokens")]);
  expect(readEnvFile(folder).variables).toEqual(env);
});

test("it does not approve lines that it did not write", async (context) => {
  const folder = folderFor(context, { ".env": "PARTY_CAP_MONTH=off\n" });
  const { output } = await script(folder, "slack", { ...slack.env, ...model.env, PARTY_CAP_MONTH: "5" });
  expect(output).toContain("It also sets PARTY_CAP_MONTH");
  await expect(settingsIn(folder)).rejects.toThrow("you have not approved it");
});

test("Discord gets its invitation, a missing intent is named, and no model means the offline voice", async (context) => {
  const folder = folderFor(context);
  discord.withhold("MessageContent");
  const { output } = await script(folder, "discord", discord.env);
  expect(output).toMatch(/^https:\/\/discord.com\/oauth2\/authorize\?client_id=\d+.*permissions=\d+$/m);
  expect(output).toContain("turn on Message Content Intent");
  expect(readEnvFile(folder).variables).toEqual({ ...discord.env, PARTY_MODEL: "offline" });
});

test.for([
  ["slack", { ...slack.env, SLACK_BOT_TOKEN: "xoxb-wrong" }, /SLACK_BOT_TOKEN/],
  ["slack", { ...slack.env, SLACK_APP_TOKEN: "" }, /SLACK_APP_TOKEN is not set/],
  ["discord", { ...discord.env, DISCORD_TOKEN: "half a token" }, /paste it again/],
  ["web", { ...model.env, ANTHROPIC_API_KEY: "wrong" }, /turned down the key/],
] as const)("what fails its check is not saved (%s, %#)", async ([platform, env, problem], context) => {
  const folder = folderFor(context);
  await expect(script(folder, platform, env)).rejects.toThrow(problem);
  expect(existsSync(join(folder, ".env"))).toBe(false);
});

test("a script's key is not sent to an address from .env", async (context) => {
  const { ANTHROPIC_BASE_URL, ...key } = model.env;
  const folder = folderFor(context, { ".env": `ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL}` });
  const before = model.requests.length;
  await expect(script(folder, "web", key)).rejects.toThrow("partyline allow");
  expect(model.requests).toHaveLength(before);
});

test("with no terminal it says what a script should pass", async (context) => {
  const { status, output } = await captured(() => setup(new Environment({}, folderFor(context)), {}));
  expect([status, output]).toEqual([2, expect.stringContaining("--from-env")]);
});

const hasTerminal = execaSync("script", ["--version"], { reject: false }).stdout?.includes("util-linux");

test.skipIf(!hasTerminal)(
  "in a terminal: tokens are hidden and asked again, and Ctrl-D keeps what passed",
  async (context) => {
    const folder = folderFor(context, { ".env": `SLACK_API_URL=${slack.env.SLACK_API_URL}\n` });
    await partyline(folder, ["allow"]);
    const command = `stty cols 200; "${process.execPath}" "${BIN}" setup`;
    const child = execa("script", ["-qec", command, "/dev/null"], optionsIn(folder));
    const printed = watch(child);
    for (const [question, keys] of [
      [/Where should the party meet/, "\r"],
      [/App-level token \(/, "xapp-wrong\r"],
      [/Slack refused SLACK_APP_TOKEN[^]*App-level token \(/, `${slack.env.SLACK_APP_TOKEN}\r`],
      [/Bot User OAuth Token \(/, `SLACK_BOT_TOKEN="${slack.env.SLACK_BOT_TOKEN}" \r`],
      [/Which model/, "\x04"],
    ] as const) {
      await printed(question);
      child.stdin.write(keys);
    }
    const { exitCode, stdout } = await child;
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining("Stopped.")]);
    expect(stdout).not.toMatch(/xoxb-fake|xapp-fake|xapp-wrong/);
    expect(readEnvFile(folder).variables).toEqual(slack.env);
    expect(readFileSync(join(folder, ".env"), "utf8")).toMatch(/^SLACK_API_URL/);
    expect((await settingsIn(folder)).text("SLACK_BOT_TOKEN")).toBe(slack.env.SLACK_BOT_TOKEN);
  },
);

test.skipIf(!hasTerminal)(
  "in a terminal: vendors are picked by name, and a second spreads the cast",
  async (context) => {
    const [hosted, local] = await Promise.all([
      startFakeModel({ chat: "openai" }),
      startFakeModel({ chat: "llamacpp", key: false }),
    ]);
    for (const server of [hosted, local]) context.onTestFinished(() => server.close());
    const folder = folderFor(context);
    const { PARTY_PROVIDER_OPENAI_URL, PARTY_PROVIDER_OPENAI_KEY } = hosted.provider("openai");
    const command = `stty cols 200 rows 40; "${process.execPath}" "${BIN}" setup --platform web`;
    const child = execa(
      "script",
      ["-qec", command, "/dev/null"],
      optionsIn(folder, { PARTY_PROVIDER_OPENAI_URL }),
    );
    const printed = watch(child);
    const DOWN = "\x1b[B";
    for (const [question, keys] of [
      [/Which model should/, `${DOWN}\r`],
      [/platform.openai.com[^]*API key/, "wrong\r"],
      [/turned down the key[^]*API key/, `${PARTY_PROVIDER_OPENAI_KEY}\r`],
      [/Which of its models/, "\r"],
      [/Add another/, "y"],
      [/Which\?/, `${DOWN.repeat(9)}\r`],
      [/localhost:8080/, `${local.url}\r`],
      [/Its key/, "\r"],
      [/Its key[^]*Which of its models/, "\r"],
      [/PARTY_CAST_MODELS[^]*Add another/, "n"],
    ] as const) {
      await printed(question);
      child.stdin.write(keys);
    }
    await printed(/partyline start/);
    child.stdin.end();
    expect((await child).exitCode).toBe(0);
    expect(readEnvFile(folder).variables).toEqual({
      ...hosted.provider("openai"),
      PARTY_PROVIDER_LLAMACPP_URL: local.url,
      PARTY_PROVIDER_LLAMACPP_API: "openai",
      PARTY_MODEL: "openai/tiny",
      PARTY_CAST_MODELS: "openai/tiny,llamacpp/tiny",
    });
  },
);

test.skipIf(!hasTerminal)(
  "in a terminal: Claude is not offered beside another server, which would be sent its key",
  async (context) => {
    const folder = folderFor(context);
    const command = `stty cols 200 rows 40; "${process.execPath}" "${BIN}" setup --platform web`;
    const env = { ...model.env, PARTY_MODEL: "haiku" };
    const child = execa("script", ["-qec", command, "/dev/null"], optionsIn(folder, env));
    const printed = watch(child);
    for (const [question, keys] of [
      [/The one that is set/, "\r"],
      [/Add another/, "y"],
      [/Which\?[^]*OpenAI/, "\x04"],
    ] as const) {
      await printed(question);
      child.stdin.write(keys);
    }
    const { stdout } = await child;
    expect(stdout.slice(stdout.indexOf("Which?"))).not.toContain("Claude");
  },
);

test.skipIf(!hasTerminal)(
  "in a terminal: Claude's key goes to another address only after a yes",
  async (context) => {
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = model.env;
    const folder = folderFor(context, { ".env": `ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL}\n` });
    await partyline(folder, ["allow"]);
    const command = `stty cols 200 rows 40; "${process.execPath}" "${BIN}" setup --platform web`;
    const child = execa("script", ["-qec", command, "/dev/null"], optionsIn(folder));
    const printed = watch(child);
    for (const [question, keys] of [
      [/The one that is set/, "\x1b[B\r"],
      [/is http:\/\/127\S+ Send the key there/, "y"],
      [/console.anthropic.com[^]*API key/, `${ANTHROPIC_API_KEY}\r`],
      [/Add another/, "\x04"],
    ] as const) {
      await printed(question);
      child.stdin.write(keys);
    }
    await child;
    expect(readEnvFile(folder).variables).toEqual({ ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY });
  },
);
