import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { checkDiscord, inviteLink } from "../../../src/platforms/discord/checks.ts";
import { accountOf, fakeDiscord, inThread, startBot, until } from "./bot.ts";

test("a bad token, a wrong shard, a missing intent and an outage each name their fix", async () => {
  const fake = await fakeDiscord();
  await expect(startBot(fake, { token: "wrong" })).rejects.toThrow("DISCORD_TOKEN");
  await expect(startBot(fake, { shards: { ids: [2], count: 2 } })).rejects.toThrow("number them from 0");
  fake.withhold("MessageContent");
  await expect(startBot(fake)).rejects.toThrow("turn on Message Content Intent");
  // One that was never spoken to, so that no kept-alive socket is tried first.
  const absent = await fakeDiscord();
  await absent.close();
  await expect(startBot(absent)).rejects.toThrow("DISCORD_API_URL");
});

test("the application's other commands stay, and are not taken for ours", async () => {
  const other = { id: "7", type: 1, name: "deploy", description: "Ship it", options: [], contexts: [0] };
  const { fake, channel, all, heard } = await inThread({}, ({ world }) => void (world.commands = [other]));
  await startBot(fake).then(({ discord }) => discord.stop());
  expect(fake.world.commands.map(({ name }) => name)).toEqual(["party", "Run a retro", "deploy"]);
  expect(fake.world.commands[2]).toEqual(other);

  fake.world.commands.reverse();
  void fake.command({ channel }, "Sam", "").catch(() => {});
  await heard(await fake.say({ channel }, "Sam", "afterwards"));
  expect(all("command")).toEqual([]);
});

test("a resumed connection replays what was missed, so the core need not catch up", async () => {
  const { fake, spot, discord, all, heard } = await inThread();
  fake.interrupt();
  const id = await fake.say(spot, "Sam", "meanwhile");
  await until(() => !discord.connected());
  await heard(id);
  await until(() => discord.connected());
  expect(all("connected")).toHaveLength(1);
});

test("a bot stopped between two attempts to connect stays away", async () => {
  const { fake, discord } = await inThread();
  fake.dropConnection();
  await until(() => !discord.connected() && fake.counts().connections === 0);
  await discord.stop();
  // The library tries again after half a second, and nothing marks an attempt that is not made.
  await sleep(700);
  expect(fake.counts().connections).toBe(0);
});

test("the checks pass for a bot that is set up, and say what to do for one that is not", async () => {
  const fake = await fakeDiscord();
  const problems = async (account = accountOf(fake)) =>
    (await checkDiscord(account)).flatMap((check) => check.problem ?? []);
  const link = await inviteLink(accountOf(fake));
  expect(link).toBe(
    `https://discord.com/oauth2/authorize?client_id=${fake.world.applicationId}&scope=bot+applications.commands&permissions=309774617600`,
  );
  expect(await problems()).toEqual([]);
  expect(await problems({ ...accountOf(fake), token: "wrong" })).toEqual([
    expect.stringContaining("DISCORD_TOKEN"),
  ]);
  fake.withhold("MessageContent");
  fake.withhold("ManageWebhooks");
  expect(await problems()).toEqual([
    expect.stringContaining("Message Content Intent"),
    `The bot lacks Manage Webhooks: invite it again with ${link}`,
  ]);
  fake.world.inServer = false;
  expect(await problems()).toContain(`The bot is in no server: invite it with ${link}`);
});
