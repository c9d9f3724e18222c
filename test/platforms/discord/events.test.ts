import { expect, test } from "vitest";
import { fakeDiscord, inThread, startBot, until, vex } from "./bot.ts";

test("tags read as people see them, except in code", async () => {
  const { fake, spot, place, channel, discord, heard } = await inThread();
  await discord.makeMentionable!(place, [vex, vex, { ...vex, name: "staff" }]);
  const { botRole, roles } = fake.world;
  expect(roles.slice(4)).toMatchObject([{ name: "Vex", permissions: "0", mentionable: true }]);
  const text = `<@&${botRole.id}> <@&${roles[4]!.id}> <@Lee> <@&${fake.world.staff.id}> <#${channel}> <a:wave:123> <t:0:R> \`<@&1>\``;
  expect(await heard(await fake.say(spot, "Sam", text))).toMatchObject({
    text: "@Party @Vex @Lee @Staff #channel-0 :wave: 1970-01-01T00:00:00.000Z `<@&1>`",
    mentions: ["Lee", "Staff"],
    author: { name: "Sam", roles: [fake.world.staff.id] },
  });
});

test("a thread that the gateway never showed is fetched, and its events keep their order", async () => {
  const { fake, channel, placeOf, events, all } = await inThread();
  const { emit } = fake.world;
  fake.world.emit = () => {};
  const spot = { channel, thread: fake.privateThread(channel) };
  fake.world.emit = emit;
  const id = await fake.say(spot, "Sam", "one");
  await fake.command(spot, "Sam", "two");
  await fake.edit(id, "three");
  await fake.say(spot, "Alerts", "four", { bot: true });
  await until(() => all("message").length === 2);
  expect(events.slice(1)).toMatchObject(
    ["one", "two", "three", "four"].map((text) => ({
      text,
      place: { ...placeOf(spot), privacy: "private-thread" },
    })),
  );
});

test("a link preview is no edit, before or after a real one", async () => {
  const { fake, spot, all, heard } = await inThread();
  const id = await fake.say(spot, "Sam", "see https://example.com");
  const preview = () => fake.world.emit("MESSAGE_UPDATE", fake.world.asEvent(fake.world.message(id)));
  preview();
  await fake.edit(id, "see https://example.org");
  preview();
  await heard(await fake.say(spot, "Sam", "done"));
  expect(all("edit").map((edit) => edit.text)).toEqual(["see https://example.org"]);
});

test("a bulk deletion, archiving, locking and deleting all reach the core", async () => {
  const { fake, spot, place, all } = await inThread();
  fake.world.emit("MESSAGE_DELETE_BULK", {
    ids: ["1", "2"],
    channel_id: spot.thread,
    guild_id: place.workspace,
  });
  fake.archive(spot);
  fake.world.setArchived(fake.world.channel(spot.thread), false);
  fake.world.setArchived(fake.world.channel(spot.thread), false, true);
  await fake.destroy(spot);
  await until(() => all("closed").length === 3);
  expect(all("delete")).toEqual(["1", "2"].map((id) => ({ type: "delete", place, id })));
  expect(all("closed")).toEqual(
    ["archived", "archived", "deleted"].map((reason) => ({ type: "closed", place, reason })),
  );
});

test("another webhook is a bot and its embeds are read; a person's link previews are not", async () => {
  const { fake, spot, heard } = await inThread();
  const embeds = [{ title: "Build failed", fields: [{ name: "Branch", value: "main" }] }];
  const send = (fields: object) => {
    const message = fake.world.addMessage(fake.world.channel(spot.thread), { embeds, ...fields });
    fake.world.announce(message);
    return heard(message.id);
  };
  expect(await send({ webhook_id: "7", author: { id: "7", username: "CI" } })).toMatchObject({
    author: { name: "CI", bot: true },
    text: "Build failed\nBranch: main",
  });
  expect((await send({ author: fake.world.member("Sam").user, content: "look" })).text).toBe("look");
});

test("a PluralKit repost is heard once, as a person; its commands are not heard", async () => {
  const { fake, spot, place, discord, all, heard } = await inThread({}, (fake) => fake.addPluralKit());
  await fake.say(spot, "Sam", "pk;switch Kit");
  await fake.remove(await fake.say(spot, "Sam", "k: deleted before any repost"));
  await fake.sayThroughPluralKit(spot, "Sam", "Kit", "@Vex your view?");
  await heard(await fake.say(spot, "Lee", "I use no proxy"));
  const [kit, lee, ...more] = all("message");
  expect([kit!.author.name, kit!.author.bot, kit!.text]).toEqual(["Kit", undefined, "@Vex your view?"]);
  expect([lee!.text, more]).toEqual(["I use no proxy", []]);
  expect(await discord.isModerator(place, kit!.author)).toBe(false);
  expect((await discord.history(place)).slice(2).map((message) => message.author)).toEqual([
    kit!.author,
    lee!.author,
  ]);
});

test("without PluralKit no message is held, and Discord is asked about it once", async () => {
  const { fake, spot, events, all } = await inThread();
  await fake.remove(await fake.say(spot, "Sam", "k: gone at once"));
  await fake.say(spot, "Sam", "still here");
  await until(() => all("message").some((message) => message.text === "still here"));
  expect(events.map((event) => event.type)).toEqual(["connected", "message", "delete", "message"]);
  expect(fake.world.requests.filter(({ route }) => route.includes("/members/"))).toHaveLength(1);
});

test("a direct message is its own private thread, where personas sign their posts", async () => {
  const { fake, discord, heard } = await inThread();
  const channel = await fake.channel({ direct: "Sam" });
  const { id, place } = await heard(await fake.say({ channel }, "Sam", "hello"));
  expect(place).toEqual({
    platform: "discord",
    workspace: "dm",
    channel,
    thread: channel,
    privacy: "direct",
  });
  expect(await discord.openThread(place, id, "Hello")).toBe(channel);
  const post = { key: "a", text: "Who else has the key?", speaker: vex };
  const posted = await discord.post(place, post);
  expect(fake.world.message(posted.id).content).toBe("**🔒 Vex**\nWho else has the key?");
  expect(fake.posts).toMatchObject([{ speaker: "Vex", text: post.text }]);
  expect(await discord.findPost(place, post, id)).toEqual(posted);
});

test("a file is fetched only when read, and only from Discord", async () => {
  const { fake, spot, heard } = await inThread();
  const elsewhere = await fakeDiscord();
  const files = [{ name: "a.txt", bytes: "12345" }];
  const attachments = [...fake.world.attach(files), ...elsewhere.world.attach(files)];
  const author = fake.world.member("Sam").user;
  const message = fake.world.addMessage(fake.world.channel(spot.thread), { author, attachments });
  fake.world.announce(message);
  const [ours, theirs] = (await heard(message.id)).uploads;
  expect(fake.world.requests.filter(({ route }) => route.includes("attachments"))).toEqual([]);
  expect(String(await ours!.read(5))).toBe("12345");
  await expect(ours!.read(4)).rejects.toThrow("a.txt");
  await expect(theirs!.read(5)).rejects.toThrow("not stored on Discord");
  expect(elsewhere.world.requests).toEqual([]);
});

test("a channel's history takes in archived threads and leaves out private ones", async () => {
  const { fake, spot, channel, placeOf, discord } = await inThread();
  fake.archive(spot);
  await fake.say({ channel, thread: fake.privateThread(channel) }, "Sam", "secret");
  await fake.say({ channel: await fake.channel() }, "Sam", "elsewhere");
  expect(await discord.history(placeOf({ channel }), { since: Date.now() - 60_000 })).toMatchObject([
    { text: "The first message", place: placeOf({ channel }) },
    { text: "The second", place: placeOf(spot) },
  ]);
});

test("a process on another shard hears nothing of a server, yet can work in it", async () => {
  const fake = await fakeDiscord();
  const channel = await fake.channel();
  const home = Number((BigInt(fake.world.guildId) >> 22n) % 2n);
  const [near, far] = await Promise.all(
    [home, 1 - home].map((id) => startBot(fake, { shards: { ids: [id], count: 2 } })),
  );
  const { id, place, author } = await near!.heard(await fake.say({ channel }, "Morgan", "hello"));
  const room = { ...place, thread: await far!.discord.openThread(place, id, "Hello") };
  await far!.discord.post(room, { key: "a", text: "From afar", speaker: vex });
  await near!.heard(await fake.say(room, "Sam", "heard you"));
  expect(near!.all("message").map((message) => message.text)).toEqual(["hello", "heard you"]);
  expect(far!.all("message")).toEqual([]);
  expect((await far!.discord.history(room)).map((message) => message.text)).toEqual(["hello", "heard you"]);
  expect(await far!.discord.isModerator(room, author)).toBe(true);
});
