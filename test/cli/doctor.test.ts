import { join } from "node:path";
import { expect, test } from "vitest";
import { checkNode, doctor } from "../../src/cli/doctor.ts";
import { auditGround } from "../fakes/agents/agents.ts";
import { startFakeDiscord } from "../fakes/discord/discord.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { startFakeSlack } from "../fakes/slack/slack.ts";
import { createWorld } from "../scenarios/world.ts";
import { captured, folderFor } from "./command.ts";

const failuresIn = (output: string) => output.split("\n").filter((line) => line.startsWith("FAIL"));

test("all is well beside a running bot, which goes on working", async (context) => {
  const world = await createWorld(["slack", "discord"]);
  context.onTestFinished(() => world.close());
  const { status, output } = await captured(() => doctor(world.env, world.folder));
  expect([status, failuresIn(output)]).toEqual([0, []]);
  for (const name of ["Node", "Store", "Model claude", "Slack scopes", "Slack app token", "Discord intent"])
    expect(output).toContain(`ok    ${name}`);
  expect(world.turnsIn(await world.open("Monolith or services?"))).not.toEqual([]);
});

test("every fault is named once with its fix, and none hides another", async (context) => {
  const [slack, discord, model] = await Promise.all([startFakeSlack(), startFakeDiscord(), startFakeModel()]);
  for (const fake of [slack, discord, model]) context.onTestFinished(() => fake.close());
  slack.state.scopes.delete("files:write");
  discord.withhold("MessageContent");
  const folder = folderFor(context, {
    ".env": Buffer.from("\ufeffA=1", "utf16le"),
    "bad.toml": "[[party\n",
    file: "",
  });
  const env = {
    ...slack.env,
    ...discord.env,
    ...model.env,
    SLACK_APP_TOKEN: "xapp-wrong",
    ANTHROPIC_API_KEY: "sk-wrong",
    PARTY_RECORD_MODEL: "haiku",
    PARTY_DATA_DIR: join(folder, "file/data"),
    PARTY_PATH: "bad.toml",
    PARTY_CAP_ROM: "1",
    PARTY_ADMIN: "U1",
    PARTY_WEB_PORT: "70000",
    PARTY_COLOUR: "blue",
  };
  const { status, output } = await captured(() => doctor(env, folder));
  expect(status).toBe(1);
  expect(failuresIn(output)).toEqual(
    [
      /save it as UTF-8/,
      /Did you mean PARTY_CAP_ROOM/,
      /Did you mean PARTY_ADMINS/,
      /PARTY_WEB_PORT is 70000/,
      /set PARTY_DATA_DIR to another/,
      /bad\.toml:1/,
      /check ANTHROPIC_API_KEY/,
      /files:write/,
      /SLACK_APP_TOKEN/,
      /Message Content Intent/,
    ].map((line) => expect.stringMatching(line)),
  );
  expect(output).toContain("warn  Settings: PARTY_COLOUR");
  expect(output).not.toMatch(/-wrong|xoxb-fake/);
});

test("what only start-up reads is checked too", async (context) => {
  const folder = folderFor(context);
  const { output } = await captured(() =>
    doctor({ PARTY_DATA_DIR: folder, PARTY_PERSONAL_FILES: "maybe" }, folder),
  );
  expect(failuresIn(output)).toEqual([expect.stringContaining("write on or off")]);
});

test("each scripted agent gets one line by each transport, and roles alone are no use on Slack", async (context) => {
  const ground = auditGround({ Ada: {}, Bo: { only: "headless", acts: ["crash"] } });
  const slack = await startFakeSlack();
  context.onTestFinished(async () => (ground.remove(), slack.close()));
  const settings = { PARTY_DATA_DIR: "data", PARTY_MODEL: "offline", PARTY_ALLOWED_ROLES: "1" };
  const env = { ...ground.env, ...slack.env, ...settings, PATH: process.env.PATH };
  const { status, output } = await captured(() => doctor(env, ground.folder));
  for (const name of ["Repository shop", "Agent Ada (acp)", "Agent Ada (headless)"])
    expect(output).toContain(`ok    ${name}`);
  expect([status, failuresIn(output)]).toEqual([
    1,
    [expect.stringMatching(/Agent Bo \(headless\): It crashed/)],
  ]);
  expect(output).toContain("warn  Slack: PARTY_ALLOWED_ROLES");
  expect(JSON.stringify(ground.events("Ada"))).not.toContain(slack.env.SLACK_BOT_TOKEN);
  expect(ground.running()).toEqual([]);
});

test("Node's version is compared by number", () => {
  const tooOld = ["18.20.4", "20.9.0", "20.20.0", "22.1.0"].filter((version) => checkNode(version).problem);
  expect(tooOld).toEqual(["18.20.4", "20.9.0"]);
});
