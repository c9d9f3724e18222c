import { expect, test } from "vitest";
import { connect } from "./set-up.ts";

test.each([
  [{ icon: "🏗️" }, ":building_construction:"],
  [{ icon: "🤔" }, ":thinking_face:"],
  [{ icon: "👩🏽‍💻" }, ":female-technologist:"],
  [{ icon: ":our-logo:" }, ":our-logo:"],
  [{ icon: "V" }, undefined],
  [{ icon: "🦉", avatar: "https://example.com/vex.png" }, "https://example.com/vex.png"],
])("the face %j shows as %s", async (face, icon) => {
  const { fake, platform, place } = await connect();
  await platform.post(place, { key: "k", text: "Hello", speaker: { code: "vex", name: "Vex", ...face } });
  expect(fake.posts).toMatchObject([{ speaker: "Vex", icon }]);
});

test("a post whose formatting is refused goes out without it, and still cannot ping", async () => {
  const { fake, platform, place } = await connect();
  const refusals = ["invalid_blocks"];
  fake.knobs.before = () => refusals.pop();
  await platform.post(place, {
    key: "k",
    text: "_a_ <!channel>",
    buttons: [{ label: "More", command: "more" }],
  });
  expect(fake.posts).toMatchObject([{ text: "_a_ <!channel>", pings: [], buttons: ["More"] }]);
});

test.each([
  ["not_in_channel", "refused", "/invite @Party"],
  ["token_revoked", "refused", "SLACK_BOT_TOKEN"],
  ["restricted_action", "refused", "Slack admin"],
  ["restricted_action_thread_locked", "gone", "locked"],
  ["is_archived", "gone", "is_archived"],
  ["internal_error", "unsure", "no clear answer"],
  ["ratelimited", "wait", "try again"],
])("%s is %s", async (code, kind, words) => {
  const { fake, platform, place } = await connect();
  fake.knobs.before = () => code;
  const failure = { kind, message: expect.stringContaining(words) };
  await expect(platform.post(place, { key: "k", text: "Hello" })).rejects.toMatchObject(failure);
});

test("a scope that is missing when it is needed is named", async () => {
  const missing = ["files:write", "files:read", "usergroups:write"];
  const { fake, platform, inbox, place } = await connect(({ state }) =>
    missing.map((s) => state.scopes.delete(s)),
  );
  const document = { name: "a.md", text: "a" };
  await expect(platform.post(place, { key: "k", text: "", documents: [document] })).rejects.toThrow(
    "lacks files:write: add",
  );
  const faces = [{ code: "vex", name: "Vex", icon: "" }];
  await expect(platform.makeMentionable!(place, faces)).rejects.toThrow("lacks usergroups:write");
  await fake.say(place, "Sam", "", { files: [{ name: "a.txt", bytes: "a" }] });
  await expect((await inbox.find("message")).uploads[0]!.read(100)).rejects.toThrow("lacks files:read");
});

test("a private answer arrives after the bot is removed from the channel, after a form too", async () => {
  const { fake, platform, inbox, place, channel } = await connect();
  await platform.post(place, {
    key: "k",
    text: "",
    buttons: [{ label: "Note", command: "note", ask: "What?" }],
  });
  await fake.press(fake.posts[0]!, "Note", "Sam", "slow builds");
  const command = await inbox.find("command");
  channel.member = false;
  await command.reply({ key: "r", text: "Noted" });
  expect(fake.posts.at(-1)).toMatchObject({ text: "Noted", onlyFor: "Sam" });
  expect(fake.violations).toEqual([]);
});

test("a private answer to the shortcut on a lone message is shown in the channel", async () => {
  const { fake, inbox, place } = await connect();
  const thread = await fake.say(place, "Sam", "outage");
  await fake.shortcut(thread, "Sam");
  await (await inbox.find("command", { place: { ...place, thread } })).reply({ key: "r", text: "No" });
  expect(fake.posts).toMatchObject([{ onlyFor: "Sam", thread: undefined }]);
  expect(fake.violations).toEqual([]);
});

test("a private document goes to the person's direct messages", async () => {
  const { fake, inbox, place } = await connect();
  await fake.command(place, "Sam", "export team");
  const document = { name: "team.toml", text: "id = 1" };
  await (await inbox.find("command")).reply({ key: "r", text: "", documents: [document] });
  expect(fake.posts).toMatchObject([
    { file: document },
    { channel: place.channel, onlyFor: "Sam", text: expect.stringContaining("direct message") },
  ]);
  expect(fake.state.channels.get(fake.posts[0]!.channel)!.direct).toBe("Sam");
});

test("a channel's history has new replies in old threads, and waits out a rate limit", async () => {
  const { fake, platform, place, channel } = await connect();
  const ts = (Date.now() / 1000 - 20 * 86_400).toFixed(6);
  fake.state.store(channel, { ts, user: fake.state.userId("Sam"), text: "old" });
  await fake.say({ ...place, thread: ts }, "Lee", "new");
  const limits = [429];
  fake.knobs.before = (method) => (method === "conversations.replies" ? limits.pop() : undefined);
  const history = await platform.history(place, { since: Date.now() - 7 * 86_400_000 });
  expect(history).toMatchObject([{ text: "new", place: { thread: ts } }]);
  expect(limits).toEqual([]);
});

test("a channel's creator moderates it, and another organisation's admin does not", async () => {
  const { fake, platform, place, channel } = await connect();
  const person = (name: string) => ({ id: fake.state.userId(name), name });
  channel.creator = "Lee";
  Object.assign(fake.state.users.get(person("Guest").id)!, {
    is_admin: true,
    team_id: "T0GUEST",
    tz: "Asia/Tokyo",
  });
  expect(await platform.isModerator(place, person("Lee"))).toBe(true);
  expect(await platform.isModerator(place, person("Guest"))).toBe(false);
  expect(await platform.timeZone!(person("Guest"))).toBe("Asia/Tokyo");
});
