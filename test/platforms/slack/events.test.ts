import { expect, test } from "vitest";
import { eventually } from "../contract.ts";
import { connect, fakeForTest } from "./set-up.ts";

test("a slow look-up holds back its own channel, in order, and no other", async () => {
  const { fake, inbox, place } = await connect();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  fake.knobs.before = (_, { user }) => (user === fake.state.userId("Sam") ? held : undefined);
  await fake.say(place, "Sam", "one");
  await fake.command(place, "Lee", "two");
  await fake.say(place, "Lee", "three");
  await fake.say({ channel: await fake.channel() }, "Lee", "elsewhere");
  await inbox.find("message", { text: "elsewhere" });
  release();
  await inbox.find("message", { text: "three" });
  const texts = inbox.received.flatMap((event) => ("text" in event ? event.text : []));
  expect(texts).toEqual(["elsewhere", "one", "two", "three"]);
  expect(fake.state.calls.filter(({ method }) => method === "users.info")).toHaveLength(2);
});

test("a message survives failed look-ups, and its channel is taken as shared", async () => {
  const { fake, inbox, place } = await connect();
  fake.knobs.before = () => 500;
  await fake.say(place, "Sam", "hello");
  expect(await inbox.find("message")).toMatchObject({ text: "hello", place: { shared: true } });
});

test("a shared channel is the same place in every kind of event", async () => {
  const { fake, inbox, platform } = await connect();
  const channel = await fake.channel({ shared: true });
  const id = await fake.say({ channel }, "Sam", "hello", { files: [{ name: "a.txt", bytes: "abc" }] });
  await fake.command({ channel }, "Sam", "help");
  await fake.edit(id, "hullo");
  const [earlier] = await platform.history((await inbox.find("edit")).place);
  await fake.remove(id);
  await inbox.find("delete");
  const places = [earlier!, ...inbox.received].flatMap((event) => ("place" in event ? event.place : []));
  expect(places).toEqual(Array(5).fill({ platform: "slack", workspace: "T0HOME", channel, shared: true }));
  expect(earlier!.uploads).toMatchObject([{ name: "a.txt", size: 3 }]);
});

test("a channel that becomes shared, and then archived, is noticed", async () => {
  const { fake, inbox, place, channel } = await connect();
  await inbox.find("message", { id: await fake.say(place, "Sam", "ours"), place });
  channel.shared = true;
  await fake.sockets.event(channel, { type: "channel_shared" });
  await fake.sockets.event(channel, { type: "channel_archive" });
  expect(await inbox.find("closed")).toMatchObject({ place: { shared: true }, reason: "archived" });
});

test("link previews, join notices and malformed events are passed over", async () => {
  const { fake, inbox, place, channel } = await connect();
  const { message } = fake.state.find(await fake.say(place, "Sam", "https://example.com"));
  const previewed = { ...message, attachments: [{ title: "Example" }] };
  for (const event of [
    { subtype: "message_changed", message: previewed, previous_message: message },
    { subtype: "channel_join", user: message.user, text: "has joined" },
    { subtype: "message_changed" },
  ]) {
    await fake.sockets.event(channel, { type: "message", ts: fake.state.ts(), ...event });
  }
  await inbox.find("message", { id: await fake.say(place, "Sam", "last") });
  expect(inbox.received.map(({ type }) => type)).toEqual(["connected", "message", "message"]);
});

test("deleting a thread's first message leaves the thread, which ends when all of it is gone", async () => {
  const { fake, inbox, place } = await connect();
  const id = await fake.say(place, "Sam", "root");
  await fake.say({ ...place, thread: id }, "Lee", "reply");
  await fake.remove(id);
  await inbox.find("delete");
  await fake.destroy({ ...place, thread: id });
  await inbox.find("closed");
  expect(inbox.received.slice(-3)).toEqual([
    { type: "delete", place, id },
    { type: "delete", place, id },
    { type: "closed", place: { ...place, thread: id }, reason: "deleted" },
  ]);
});

test("another app's alert is read from its blocks and attachments", async () => {
  const { fake, inbox, channel } = await connect();
  const alert = fake.state.store(channel, {
    user: "U0PAGER",
    bot_id: "B0PAGER",
    bot_profile: { name: "Pager" },
    text: "Alert",
    blocks: [
      { type: "section", text: { type: "mrkdwn", text: "Disk &gt; 90%" } },
      { type: "actions", elements: [{ type: "button", action_id: "a", text: { text: "Mute" } }] },
    ],
    attachments: [{ title: "db-1", fields: [{ title: "Region", value: "west" }] }, { fallback: "Graph" }],
  });
  await fake.sockets.event(channel, alert);
  expect(await inbox.find("message")).toMatchObject({
    author: { name: "Pager", bot: true },
    text: "Alert\nDisk > 90%\ndb-1\nRegion\nwest\nGraph",
  });
});

test("a persona's user group calls the persona, and a real group means people", async () => {
  const { fake, inbox, platform, place, channel } = await connect();
  const user = fake.state.userId("John");
  fake.state.groups.push({ id: "S0OPS", name: "Operations", handle: "ops" });
  const faces = ["Vex", "John"].map((name) => ({ code: name, name, icon: "" }));
  await platform.makeMentionable!(place, faces);
  await platform.makeMentionable!(place, faces);
  expect(fake.state.groups.map(({ handle }) => handle)).toEqual(["ops", "vex"]);
  const text = `<!subteam^${fake.state.groups[1]!.id}> ask <!subteam^S0OPS|@ops>`;
  await fake.sockets.event(channel, fake.state.store(channel, { user, text }));
  expect(await inbox.find("message")).toMatchObject({ text: "@Vex ask @ops", mentions: ["ops"] });
});

test("/party joins a public channel", async () => {
  const { fake, inbox, place, channel } = await connect();
  channel.member = false;
  await fake.command(place, "Sam", "help");
  await inbox.find("command", { place });
  expect(channel.member).toBe(true);
});

test.each([
  [{ private: true }, "/invite @Party"],
  [{ direct: "Lee" }, "other people's direct messages"],
])("/party where the bot cannot go (%j) names the fix", async (options, fix) => {
  const { fake, inbox } = await connect();
  const spot = { channel: await fake.channel(options) };
  const channel = Object.assign(fake.state.channels.get(spot.channel)!, { member: false });
  await fake.command(spot, "Sam", "team hello");
  await eventually(() =>
    expect(fake.posts).toMatchObject([{ onlyFor: "Sam", text: expect.stringContaining(fix) }]),
  );
  channel.member = true;
  await fake.say(spot, "Sam", "invited");
  expect((await inbox.find("message")).place.shared).toBeUndefined();
  expect(inbox.all("command")).toEqual([]);
});

test("an upload is fetched only when read, and the token goes to no other host", async () => {
  const { fake, inbox, place } = await connect();
  const other = await fakeForTest();
  other.state.files.set("F1", { wire: {}, bytes: Buffer.from("x") });
  const elsewhere = `${other.state.origin}/files/F1`;
  const files = ["remote", "moved", "external"].map((name) => ({ name, bytes: "abc" }));
  const id = await fake.say(place, "Sam", "", { files });
  const [remote, moved, external] = fake.state.find(id).message.files;
  remote.url_private_download = elsewhere;
  moved.movedTo = elsewhere;
  external.is_external = true;
  await fake.redeliver(id);
  await eventually(() => expect(inbox.all("message")).toHaveLength(2));
  expect(fake.state.calls.map(({ method }) => method)).not.toContain("download");
  const { uploads } = inbox.all("message")[1]!;
  expect(uploads).toHaveLength(3);
  for (const upload of uploads) await expect(upload.read(100)).rejects.toThrow("kept outside Slack");
  expect(other.state.calls).toEqual([]);
});

test("a PDF is read, although its first address leads to another host", async () => {
  const { fake, inbox, place } = await connect();
  await fake.say(place, "Sam", "", { files: [{ name: "deck.pdf", bytes: "%PDF-1.7" }] });
  const [upload] = (await inbox.find("message")).uploads;
  expect(Buffer.from(await upload!.read(100)).toString()).toBe("%PDF-1.7");
});

test("the mention that invites the bot is heard, and later ones only once", async () => {
  const { fake, inbox, place, channel } = await connect();
  channel.member = false;
  const first = await fake.say(place, "Sam", "@Party one", { files: [{ name: "a.txt", bytes: "a" }] });
  await fake.inviteBy(first);
  for (const text of ["@Party two", "@Party three"]) await fake.say(place, "Sam", text);
  await fake.edit(await fake.say(place, "Sam", "four"), "@Party four");
  await inbox.find("edit");
  const heard = inbox.all("message");
  expect(heard.map(({ text }) => text)).toEqual(["@Party one", "@Party two", "@Party three", "four"]);
  expect(heard[0]).toMatchObject({ id: first, place, uploads: [{ name: "a.txt" }] });
});

test("on Enterprise Grid, the workspace's and the organisation's admins moderate, and no others", async () => {
  const { fake, platform, place } = await connect(({ state }) => (state.inGrid = true));
  const grid = (teams: string[], more = {}) => ({ enterprise_id: "E0HOME", teams, ...more });
  const people = {
    Ours: { is_admin: true, enterprise_user: grid(["T0OTHER", "T0HOME"]) },
    Organisation: { enterprise_user: grid([], { is_owner: true }) },
    Member: { enterprise_user: grid(["T0HOME"]) },
    Sibling: { is_admin: true, enterprise_user: grid(["T0OTHER"]) },
    Outsider: {
      is_admin: true,
      enterprise_user: grid(["T0OTHER"], { enterprise_id: "E0ELSE", is_admin: true }),
    },
  };
  const moderators = [];
  for (const [name, fields] of Object.entries(people)) {
    const id = fake.state.userId(name);
    Object.assign(fake.state.users.get(id)!, { team_id: "T0OTHER", ...fields });
    if (await platform.isModerator(place, { id, name }, "workspace")) moderators.push(name);
  }
  expect(moderators).toEqual(["Ours", "Organisation"]);
});
