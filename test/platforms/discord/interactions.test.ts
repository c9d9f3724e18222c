import { expect, test } from "vitest";
import { inThread, startBot, until } from "./bot.ts";

test("a command that the core never answers leaves no placeholder, and a late answer still arrives", async () => {
  const { fake, channel, all } = await inThread();
  await fake.command({ channel }, "Sam", "");
  await until(() => fake.counts().thinking === 0);
  expect(fake.posts).toEqual([]);
  await all("command")[0]!.reply({ key: "late", text: "Here after all" });
  expect(fake.posts).toMatchObject([{ text: "Here after all", onlyFor: "Sam" }]);
});

test("answers given side by side arrive in order, for the author alone", async () => {
  const document = { name: "party.toml", text: "id = 'crew'" };
  const { fake, channel } = await inThread({
    onCommand: (command) =>
      Promise.all([
        command.reply({ key: "a", text: "", documents: [document] }),
        command.reply({ key: "b", text: "Done" }),
      ]),
  });
  await fake.command({ channel }, "Sam", "export crew");
  await until(() => fake.posts.length === 2);
  expect(fake.posts).toMatchObject([
    { file: document, onlyFor: "Sam" },
    { text: "Done", onlyFor: "Sam" },
  ]);
});

test("a slow command is acknowledged first and holds up nothing behind it", async () => {
  const { fake, spot, heard } = await inThread({ onCommand: () => new Promise(() => {}) });
  await fake.command(spot, "Sam", "create a panel");
  expect((await heard(await fake.say(spot, "Sam", "@Party stop"))).text).toBe("@Party stop");
});

test("missing permissions are named, and the core is not asked", async () => {
  const { fake, channel, all } = await inThread();
  fake.withhold("ManageWebhooks");
  fake.withhold("AttachFiles");
  await fake.command({ channel }, "Sam", "code-review-crew JWTs?");
  await until(() => fake.posts.length > 0);
  expect(fake.posts).toMatchObject([
    { onlyFor: "Sam", text: expect.stringContaining("Attach Files and Manage Webhooks") },
  ]);
  expect(all("command")).toEqual([]);
});

test("completions are cut to what Discord takes", async () => {
  const { fake, channel } = await inThread({
    suggest: async (_place, author, typed) => [
      { detail: "Too long to send", text: "x".repeat(101) },
      ...Array.from({ length: 30 }, (_, n) => ({ detail: author.name.repeat(50), text: `${typed}-${n}` })),
    ],
  });
  const choices = await fake.complete({ channel }, "Sam", "crew");
  expect(choices.map((choice) => choice.value)).toEqual(Array.from({ length: 25 }, (_, n) => `crew-${n}`));
  // Once the person types on, the client sends what it showed.
  expect(choices.map((choice) => choice.name)).toEqual(choices.map((choice) => choice.value));
});

test("an opener's buttons act in its thread, in another process too, at their longest", async () => {
  const { fake, channel, placeOf, discord } = await inThread();
  const command = "c".repeat(90);
  const buttons = Array.from({ length: 25 }, (_, n) => ({
    label: `Note ${n}`,
    command,
    ask: "q".repeat(45),
  }));
  const { id } = await discord.post(placeOf({ channel }), { key: "opener", text: "Welcome", buttons });
  await discord.openThread(placeOf({ channel }), id, "A room");
  await discord.stop();
  const { all } = await startBot(fake);
  await fake.press(fake.posts[0]!, "Note 24", "Lee", "two\nlines");
  expect(await until(() => all("command")[0])).toMatchObject({
    text: `${command} two\nlines`,
    place: placeOf({ channel, thread: id }),
  });
});

test("the message menu opens a thread for a retro where there is none", async () => {
  const { fake, channel, placeOf, all } = await inThread();
  const id = await fake.say({ channel }, "Sam", "The outage");
  await fake.shortcut(id, "Lee");
  expect(await until(() => all("command")[0])).toMatchObject({
    text: "retro",
    place: placeOf({ channel, thread: id }),
  });
  expect(fake.world.channel(id).name).toBe("The outage");
});

test("of two processes on one shard, only one takes a command", async () => {
  const { fake, channel, all, logs, heard } = await inThread();
  const other = await startBot(fake);
  await fake.command({ channel }, "Sam", "list");
  // A channel's events are handed over in order, so by then both have dealt with the command.
  const later = await fake.say({ channel }, "Sam", "And then");
  await Promise.all([heard(later), other.heard(later)]);
  expect([...logs, ...other.logs]).toEqual([]);
  expect([...all("command"), ...other.all("command")]).toHaveLength(1);
});
