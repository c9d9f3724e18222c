import { expect, type TestContext, test } from "vitest";
import { Environment } from "../../src/base/environment.ts";
import { doctorLive } from "../../src/cli/doctor-live.ts";
import { playContract } from "../../src/platforms/live-check.ts";
import { visitSlack } from "../../src/platforms/slack/visit.ts";
import { type FakeDiscord, startFakeDiscord } from "../fakes/discord/discord.ts";
import { type FakeModel, startFakeModel } from "../fakes/model/model.ts";
import { type FakeSlack, startFakeSlack } from "../fakes/slack/slack.ts";
import { silentTelemetry } from "../fakes/store.ts";
import { fakeForTest, settingsOf } from "../platforms/slack/set-up.ts";
import { createWorld } from "../scenarios/world.ts";
import { captured, folderFor } from "./command.ts";

const marked = (output: string, mark: string) => output.split("\n").filter((line) => line.startsWith(mark));
const matching = (...lines: RegExp[]) => lines.map((line) => expect.stringMatching(line));

const useTools = (model: FakeModel) =>
  model.script(
    ({ body, toolResults }) =>
      body.tools && (toolResults[0] ?? { tools: [{ name: "read_number", input: {} }] }),
  );

function run(context: TestContext, env: Record<string, string>, channel: string) {
  const folder = folderFor(context);
  return captured(() => doctorLive(new Environment({ PARTY_DATA_DIR: folder, ...env }, folder), channel));
}

test("it plays the contract beside a running bot, which neither answers nor misses anything", async (context) => {
  const world = await createWorld(["slack", "discord"]);
  context.onTestFinished(() => world.close());
  const [slack, discord] = world.chats as [FakeSlack, FakeDiscord];
  useTools(world.model);
  const [inSlack, inDiscord] = [await slack.channel(), await discord.channel()];
  await world.settled();
  const [stored, requests] = [await world.stored(), discord.world.requests.length];

  for (const link of [
    `https://example.slack.com/archives/${inSlack}`,
    `https://discord.com/channels/1/${inDiscord}`,
  ]) {
    const { status, output } = await run(context, world.env, link);
    expect([status, marked(output, "FAIL")]).toEqual([0, []]);
    expect(marked(output, "warn")).toEqual(link.includes("slack") ? [] : matching(/archived thread is left/));
    for (const step of [
      "two personas",
      "file back",
      "each post again",
      "Update a post",
      "cached",
      "structured",
      "tool",
    ])
      expect(marked(output, "ok").join()).toContain(step);
    for (const secret of [...Object.values<string>(world.env), inSlack, inDiscord, "naïve", "Test server"])
      expect(output).not.toContain(secret);
  }
  await world.settled();
  expect([slack.posts, discord.posts, [...slack.state.files], world.faults()]).toEqual([[], [], [], []]);
  expect(
    discord.world.requests.slice(requests).filter(({ route }) => /commands|gateway/.test(route)),
  ).toEqual([]);
  expect([slack.sockets.count, discord.counts().connections]).toEqual([1, 1]);
  expect(await world.stored()).not.toContain("Check");
  expect((await world.stored()).match(/"room:/g)).toEqual(stored.match(/"room:/g));
  expect(world.turnsIn(await world.open("Monolith or services?", { channel: inSlack }))).not.toEqual([]);
});

test("a fault is named with its fix, the other steps go on, and nothing is left", async (context) => {
  const [slack, discord, model] = await Promise.all([startFakeSlack(), startFakeDiscord(), startFakeModel()]);
  for (const fake of [slack, discord, model]) context.onTestFinished(() => fake.close());
  const env = { ...slack.env, ...discord.env, ...model.env, PARTY_RECORD_MODEL: "haiku" };
  model.script(({ schema, usage }) => {
    usage.cache_read_input_tokens = 0;
    return schema && { error: { status: 400, message: "No formats" } };
  });

  discord.withhold("AttachFiles");
  discord.world.bannedNames.add("Second Check");
  const first = await run(context, env, await discord.channel());
  expect([first.status, marked(first.output, "FAIL")]).toEqual([
    1,
    matching(/persona's name/, /Attach a file.*Attach Files/, /structured.*No formats/),
  ]);
  expect(marked(first.output, "warn")).toEqual(
    matching(/file back: Not tried/, /thread is left/, /cache/, /did not use the tool/),
  );

  const offline = { ...slack.env, PARTY_MODEL: "offline" };
  slack.failNextPost("accept-then-drop");
  const second = await run(context, offline, await slack.channel());
  expect(marked(second.output, "FAIL")).toEqual(matching(/Open a thread.*no clear answer/));
  expect([slack.posts, discord.posts, slack.violations, discord.violations]).toEqual([[], [], [], []]);

  expect((await run(context, offline, "C0UNKNOWN")).output).toMatch(/FAIL.*\/invite @Party/);
  expect((await run(context, { ...discord.env }, "1".repeat(18))).output).toMatch(/FAIL.*no text channel/);
  expect(await run(context, offline, "#general")).toEqual({
    status: 2,
    output: expect.stringContaining("Copy link"),
  });
});

test("it notices a service that takes each request and does something else", async () => {
  const fake = await fakeForTest();
  fake.knobs.before = (method, args) => {
    if (method === "chat.postMessage") delete args.username;
    if (method === "chat.update") Object.assign(args, { text: "Before the update.", blocks: undefined });
    if (method === "files.completeUploadExternal") {
      delete args.blocks;
      fake.state.files.get(args.files[0].id)!.bytes!.fill("x");
    }
    return method === "files.delete" ? "cant_delete_file" : undefined;
  };
  const options = { ...settingsOf(fake), shortcuts: [], telemetry: silentTelemetry };
  const problems = [];
  for await (const { problem } of playContract(await visitSlack(options, await fake.channel()), [0]))
    if (problem) problems.push(problem);
  expect(problems).toEqual(
    matching(
      /persona's name/,
      /file was not found again/,
      /file came back changed/,
      /new words/,
      /1 of them.*cant_delete_file/,
    ),
  );
});
