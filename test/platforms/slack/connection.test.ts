import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { Problem } from "../../../src/base/problem.ts";
import { checkSlack, createAppLink, missingScopes } from "../../../src/platforms/slack/checks.ts";
import { manifest } from "../../fakes/slack/state.ts";
import { eventually, recordingInbox } from "../contract.ts";
import { adapterFor, connect, fakeForTest, settingsOf } from "./set-up.ts";

test.each([
  [{ botToken: "xoxb-wrong" }, "SLACK_BOT_TOKEN"],
  [{ botToken: "xapp-fake-app" }, "SLACK_BOT_TOKEN"],
  [{ appToken: "xapp-wrong" }, "SLACK_APP_TOKEN"],
])("start-up and the checks name a wrong token (%j)", async (settings, name) => {
  const fake = await fakeForTest();
  const { platform } = adapterFor(fake, settings);
  const error = await platform.start(recordingInbox()).catch((thrown) => thrown);
  await platform.stop();
  expect(error).toBeInstanceOf(Problem);
  expect(error.message).toContain(name);
  const checks = await checkSlack({ ...settingsOf(fake), ...settings });
  expect(checks.flatMap(({ problem }) => problem ?? [])).toEqual([error.message]);
});

test("start-up fails at once when Slack does not answer", async () => {
  const fake = await fakeForTest();
  fake.knobs.before = () => 503;
  await expect(adapterFor(fake).platform.start(recordingInbox())).rejects.toThrow("check the network");
});

test("a missing scope is a warning, unless no room could work", async () => {
  const { fake, log } = await connect(({ state }) => state.scopes.delete("reactions:write"));
  expect(log.warn).toHaveBeenCalledWith(expect.stringContaining("lacks reactions:write"));
  fake.state.scopes.delete("chat:write.customize");
  const lacks = "lacks chat:write.customize and reactions:write";
  await expect(adapterFor(fake).platform.start(recordingInbox())).rejects.toThrow(lacks);
  expect(await checkSlack(settingsOf(fake))).toContainEqual({
    name: "Slack scopes",
    problem: expect.stringContaining(lacks),
  });
});

test("an app made from the first manifest works, and the checks say what to add", async () => {
  const { fake, inbox, place, log } = await connect(({ state }) => state.scopes.delete("app_mentions:read"));
  await inbox.find("message", { id: await fake.say(place, "Sam", "@Party hello") });
  const checks = await checkSlack(settingsOf(fake));
  expect(checks.filter(({ problem }) => problem)).toEqual([]);
  const advice = expect.stringMatching(/app_mention under Event Subscriptions.*app_mentions:read/);
  expect(checks.flatMap(({ warning }) => warning ?? [])).toEqual([advice]);
  expect(log.warn).toHaveBeenCalledWith(advice);
});

test("the checks pass for the manifest's app, and open no socket", async () => {
  const fake = await fakeForTest();
  const names = ["Slack bot token", "Slack scopes", "Slack app token"];
  expect(await checkSlack(settingsOf(fake))).toEqual(names.map((name) => ({ name })));
  expect(fake.sockets.count).toBe(0);
});

test("the link and the scope check both follow manifest.yml", () => {
  expect(parse(new URL(createAppLink()).searchParams.get("manifest_yaml")!)).toEqual(manifest);
  expect(missingScopes([])).toEqual(manifest.oauth_config.scopes.bot);
});

test("a refreshed connection comes back, even if it is refused at first", async () => {
  const { fake, inbox, log, place } = await connect();
  const refusals = ["invalid_auth"];
  fake.knobs.before = () => refusals.pop();
  fake.sockets.refresh();
  await eventually(() => expect(inbox.all("connected")).toHaveLength(2));
  expect(JSON.stringify(log.warn.mock.calls)).toContain("SLACK_APP_TOKEN");
  await inbox.find("message", { id: await fake.say(place, "Sam", "back") });
});

test("a second copy is warned, shares the events, and leaves nothing open when it stops", async () => {
  const { fake, inbox, place } = await connect();
  const { platform, log } = adapterFor(fake);
  const second = recordingInbox();
  await platform.start(second);
  onTestFinished(() => platform.stop());
  expect(log.warn).toHaveBeenCalledWith({ connections: 2 }, expect.stringContaining("Another process"));
  for (const text of ["one", "two"]) await fake.say(place, "Sam", text);
  await platform.stop();
  await inbox.find("message");
  expect([inbox.all("message").length, second.all("message").length]).toEqual([1, 1]);
  await eventually(() => expect(fake.sockets.count).toBe(1));
});
