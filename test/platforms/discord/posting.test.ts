import { inspect } from "node:util";
import { expect, test } from "vitest";
import { inThread, startBot, vex } from "./bot.ts";

const turn = (text: string, speaker = vex) => ({ key: text, text, speaker });

test("threads, personas and processes share a channel's one webhook, which is made again if deleted", async () => {
  const { fake, place, channel, placeOf, discord } = await inThread();
  await Promise.all([discord.post(place, turn("one")), discord.post(placeOf({ channel }), turn("two"))]);
  await (await startBot(fake)).discord.post(place, turn("three"));
  expect(fake.world.webhooks.size).toBe(1);
  fake.deleteWebhooks();
  await discord.post(place, turn("four"));
  expect(fake.world.webhooks.size).toBe(1);
  expect(fake.posts.map((post) => post.text).sort()).toEqual(["four", "one", "three", "two"]);
});

test("a webhook that was moved to another channel is given up", async () => {
  const { fake, place, discord } = await inThread();
  await discord.post(place, turn("one"));
  [...fake.world.webhooks.values()][0]!.channel_id = await fake.channel();
  await discord.post(place, turn("two"));
  expect(fake.posts.map((post) => post.thread)).toEqual([place.thread, place.thread]);
});

test("an opener and five personas go out with no wait, and a sixth is told to wait", async () => {
  const { fake, place, discord } = await inThread();
  await discord.post(place, { key: "opener", text: "Welcome" });
  const sent = await Promise.allSettled(
    [1, 2, 3, 4, 5, 6].map((n) => discord.post(place, turn(`Turn ${n}`))),
  );
  expect(sent.at(-1)).toMatchObject({ reason: { kind: "wait" } });
  expect(fake.posts).toHaveLength(6);
  expect(fake.counts().tooFast).toBe(0);
});

test("the host's key makes a repeat harmless, but the same key elsewhere is another post", async () => {
  const { fake, place, channel, placeOf, discord } = await inThread();
  const post = { key: "same", text: "Hello" };
  expect(await discord.post(place, post)).toEqual(await discord.post(place, post));
  await discord.post(placeOf({ channel }), post);
  expect(fake.posts).toHaveLength(2);
});

test("a name that Discord refuses by a secret rule still gets its say, and can be found again", async () => {
  const { fake, place, discord } = await inThread();
  fake.world.bannedNames.add("Vex");
  const posted = await discord.post(place, turn("Check the token"));
  expect(fake.posts).toMatchObject([{ speaker: "Vex", text: "Check the token" }]);
  expect(await discord.findPost(place, turn("Check the token"), place.thread)).toEqual(posted);
});

test("a post is not mistaken for another persona's, or for an earlier room's opener", async () => {
  const { place, channel, placeOf, discord } = await inThread();
  await discord.post(place, turn("Agreed"));
  expect(
    await discord.findPost(place, turn("Agreed", { ...vex, name: "Dana" }), place.thread),
  ).toBeUndefined();
  const opener = { key: "opener", text: "Welcome" };
  const top = placeOf({ channel });
  await discord.openThread(top, (await discord.post(top, opener)).id, "A room");
  expect(await discord.findPost(top, opener)).toBeUndefined();
});

test("posting reopens an archived thread, and a locked one is gone", async () => {
  const { fake, spot, place, discord } = await inThread();
  fake.archive(spot);
  await discord.post(place, turn("Still here"));
  fake.archive(spot, { locked: true });
  await expect(discord.post(place, turn("Anyone?"))).rejects.toMatchObject({ kind: "gone" });
});

test.for([
  ["ManageWebhooks", "Manage Webhooks"],
  ["CreatePublicThreads", "Create Public Threads"],
] as const)("without %s a room cannot open, and the permission is named", async ([permission, name]) => {
  const { fake, channel, placeOf, discord } = await inThread();
  fake.withhold(permission);
  const id = await fake.say({ channel }, "Sam", "@Vex hello");
  await expect(discord.openThread(placeOf({ channel }), id, "Hello")).rejects.toMatchObject({
    kind: "refused",
    message: expect.stringContaining(name),
  });
});

test("no failure carries the webhook's token", async () => {
  const { fake, place, discord } = await inThread();
  for (const fault of ["server-error", "accept-then-drop", "rate-limit"] as const) {
    fake.failNextPost(fault);
    const failure = await discord.post(place, turn(fault)).catch((error) => error);
    expect(failure.kind).toBe(fault === "rate-limit" ? "wait" : "unsure");
    expect(inspect(failure, { depth: 9 })).not.toContain("webhook-secret");
  }
});
