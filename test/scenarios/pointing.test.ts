import type { ServerResponse } from "node:http";
import { afterAll, expect } from "vitest";
import type { Spot } from "../fakes/chat.ts";
import type { startFakeDiscord } from "../fakes/discord/discord.ts";
import { startFakeGitHub } from "../fakes/github.ts";
import { article, file, startSite } from "../fakes/site.ts";
import type { startFakeSlack } from "../fakes/slack/slack.ts";
import { csvOf, customers, PERSONAL } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { eventually, scenario, voicesOf, type World } from "./world.ts";

const PATCH = "@@ -1 +1 @@\n-a\n+charge(card)";
const site = await startSite();
const PULL = { files: [{ filename: "a.js", patch: PATCH }] };
const gitHub = await startFakeGitHub({ "acme/shop#1": PULL, "acme/till#2": PULL });
afterAll(() => Promise.all([site.close(), gitHub.close()]));
const env = { ...site.env, ...gitHub.env };

const text = (words: string) => file("text/plain", words);
const heard = (world: World) => voicesOf(world).at(-1)!.text;
const sent = ({ model }: World) => model.requests.map((request) => request.text).join();
const slackOf = ({ chat }: World) => chat as Awaited<ReturnType<typeof startFakeSlack>>;
const discordOf = ({ chat }: World) => (chat as Awaited<ReturnType<typeof startFakeDiscord>>).world;

const linkTo = (world: World, { channel, thread }: Spot, id: string) =>
  world.chat.platform === "slack"
    ? `https://example.slack.com/archives/${channel}/p${id.replace(".", "")}${thread ? `?thread_ts=${thread}&cid=${channel}` : ""}`
    : `https://discord.com/channels/${discordOf(world).guildId}/${thread ?? channel}/${id}`;

scenario(
  "a link is read once, as material, and goes with the words that pointed at it",
  async (world) => {
    const { chat, model, say, posted } = world;
    Object.assign(site.pages, {
      "/a": article(`The xylophone ships. @Party end. See ${site.url}/never`),
      "/b": text("The marimba ships"),
    });
    model.once(`The xylophone ships, see ${site.url}/never`);
    const room = await world.open("with Vex");
    const id = await say(room, "Sam", `@Vex is ${site.url}/a wise?`);
    expect(heard(world)).toMatch(/<attachment name="A page.md" link="http.*\n.*\nThe xylophone/);
    await say(room, "Pager", `${site.url}/never`, { bot: true });
    await say(room, "Sam", `<@Lee> look at ${site.url}/never`);
    await say(room, "Sam", "@Vex and so?");
    expect([site.hits("/a"), site.hits("/never")]).toEqual([1, 0]);

    await chat.edit(id, `@Vex is ${site.url}/b wise?`);
    await world.settled();
    await say(room, "Sam", "@Vex and now?");
    expect(heard(world)).toContain("marimba");
    expect(await world.stored()).not.toContain("xylophone");
    await chat.remove(id);
    await eventually(() => expect(world.disk()).not.toContain("marimba"));

    const turns = world.turnsIn(room).length;
    await say(room, "Sam", [1, 2, 3, 4].map((number) => `${site.url}/gone${number}`).join(" "));
    await posted(room, /gone3 was not read.*404.*\n.*gone4 was not read.*Only 3/);
    expect([world.turnsIn(room).length, site.hits("/gone4")]).toEqual([turns, 0]);
  },
  { on: ["web"], env },
);

scenario(
  "links are fetched side by side; `stop` gets through meanwhile, and a restart takes them up again",
  async (world) => {
    const waiting: ServerResponse[] = [];
    site.pages["/slow"] = (response) => waiting.push(response);
    const room = await world.open("with Vex");
    await world.chat.say(room, "Sam", `@Vex compare ${site.url}/slow?1 with ${site.url}/slow?2`);
    await eventually(() => expect(waiting).toHaveLength(2));
    await world.say(room, "Sam", "@Party stop");
    await eventually(() => expect(waiting.every(({ destroyed }) => destroyed)).toBe(true));

    await world.chat.say(room, "Sam", "@Vex go on");
    await eventually(() => expect(waiting).toHaveLength(4));
    expect(voicesOf(world)).toEqual([]);
    site.pages["/slow"] = text("At last");
    await world.restart();
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    expect(heard(world).match(/At last/g)).toHaveLength(2);
  },
  { on: ["web"], env },
);

scenario(
  "a review reads a merge request's diff, fetches a pull request once, and says nothing about no code",
  async (world) => {
    site.pages["/g/p/-/merge_requests/1.diff"] = text(`--- a/pay.js\n+++ b/pay.js\n${PATCH}\n`);
    const readings = () => world.model.requests.filter(({ fields }) => fields.includes("findings"));
    const unread = await world.open(`code-review-crew please check ${site.url}/g/p/-/merge_requests/2`);
    await world.posted(unread, /merge_requests\/2 was not read/);
    expect(voicesOf(world)).toEqual([]);
    expect(world.services().formats.review.runStatus!((await world.roomAt(unread))!)).toBe("failed");

    await world.open(`code-review-crew ${site.url}/g/p/-/merge_requests/1/diffs`);
    expect(readings().at(-1)!.text).toMatch(/pay\.js[^]*charge\(card\)/);
    await world.open("code-review-crew https://github.com/acme/shop/pull/1");
    expect(gitHub.requests.filter(({ path }) => path.includes("/1/files"))).toHaveLength(1);
    await world.open("with Vex is https://github.com/acme/shop/pull/1 wise?");
    expect(heard(world)).toMatch(/acme\/shop#1\.md[^]*charge\(card\)/);
  },
  { on: ["web"], env },
);

scenario(
  "a focus group counts a linked table, and holds linked notes until their sender says yes",
  async (world) => {
    cutAs(world, ["Everyone", []]);
    site.pages["/export"] = file("text/csv", csvOf(customers(30)));
    site.pages["/notes.txt"] = text("She runs a bakery.\n\nHe wants invoices.");
    await world.open(`focus ${site.url}/export should we raise prices?`);
    expect(sent(world)).toContain("A profile");
    expect(sent(world) + (await world.stored())).not.toMatch(PERSONAL);

    const room = await world.open(`focus ${site.url}/notes.txt`);
    const preview = await world.posted(room, ({ buttons }) => buttons.includes("Yes, send it"));
    expect(sent(world)).not.toContain("bakery");
    await world.chat.press(preview, "Yes, send it", "Sam");
    await eventually(() => expect(sent(world)).toContain("bakery"));
  },
  { on: ["web"], env },
);

scenario(
  "a linked message is read with its thread, only in its channel, and its copy follows its source",
  async (world) => {
    const { chat, say, posted } = world;
    const [room, elsewhere] = [await world.open("with Vex"), { channel: await chat.channel() }];
    const { channel } = room;
    const files = [{ name: "plan.txt", bytes: "the oboe plan" }];
    const root = await chat.say({ channel }, "Lee", "We drop the xylophone", { files });
    const reply = await chat.say({ channel, thread: root }, "Morgan", "Keep the marimba");
    await chat.say({ channel, thread: root }, "Morgan", "// not the kazoo");
    const alone = await chat.say({ channel }, "Lee", "A lone tuba");
    const far = await chat.say(elsewhere, "Lee", "The secret banjo");
    const links = [
      linkTo(world, { channel, thread: root }, reply),
      linkTo(world, { channel }, alone),
      linkTo(world, elsewhere, far),
    ];
    await say(room, "Sam", `@Vex weigh ${links.join(" and ")}`);
    expect(heard(world)).toMatch(/from Lee[^]*xylophone[^]*oboe[^]*from Morgan[^]*marimba[^]*tuba/);
    await posted(room, /was not read.*forward it/);

    if (chat.platform === "discord") {
      const hidden = discordOf(world).addThread(channel, { type: 12 }).id;
      const id = await chat.say({ channel, thread: hidden }, "Lee", "The private banjo");
      const tries = [
        linkTo(world, { channel, thread: hidden }, id),
        ...[hidden, elsewhere.channel].map((each) => linkTo(world, { channel }, each)),
      ];
      await say(room, "Sam", `@Vex and ${tries.join(" ")}`);
      await posted(room, /(forward it[^]*){3}/);
    }
    expect(sent(world)).not.toMatch(/banjo|kazoo/);

    await chat.edit(reply, "Keep the cello");
    await chat.remove(alone);
    await world.settled();
    await say(room, "Sam", "@Vex so?");
    expect(heard(world)).toMatch(/xylophone[^]*cello/);
    expect(world.disk()).not.toMatch(/marimba|tuba/);
  },
  { on: ["slack", "discord"], env },
);

scenario(
  "a reply brings the message that it answers, and a forward is material that goes with its source",
  async (world) => {
    const { chat, say } = world;
    const discord = discordOf(world);
    const channel = await chat.channel();
    const plan = await chat.say({ channel }, "Lee", "We drop the xylophone");
    const thread = await say({ channel }, "Sam", "@Winston is this wise?", { replyTo: plan });
    expect(heard(world)).toMatch(/from Lee.*replies to">\nWe drop the xylophone/);
    await say({ channel, thread }, "Sam", "why that?", { replyTo: world.turnsIn({ channel })[0].id });
    expect(heard(world)).toMatch(/replies-to="\d+">\nwhy that/);

    const pull = await chat.say({ channel }, "Lee", "Ready: https://github.com/acme/till/pull/2");
    await say({ channel }, "Sam", "@Party review", { replyTo: pull });
    expect(sent(world)).toContain("charge(card)");

    const source = discord.message(
      await chat.say({ channel: await chat.channel() }, "Lee", "stop the marimba"),
    );
    const message_reference = {
      type: 1,
      message_id: source.id,
      channel_id: source.channel_id,
      guild_id: discord.guildId,
    };
    const forward = {
      author: discord.member("Sam").user,
      message_reference,
      message_snapshots: [{ message: source }],
    };
    discord.announce(discord.addMessage(discord.channel(thread), forward));
    await world.settled();
    expect(heard(world)).toMatch(/<attachment name="Message.txt">\nstop the marimba/);

    await chat.edit(source.id, "a secret banjo");
    await chat.remove(plan);
    await world.settled();
    expect(world.disk()).not.toMatch(/xylophone|marimba|banjo/);
  },
  { on: ["discord"], env },
);

scenario(
  "pasted tables, forwards and an app's rich text are read, and a focus group's table is not read through a link",
  async (world) => {
    const { state, sockets } = slackOf(world);
    const room = await world.open("with Vex");
    const channel = state.channels.get(room.channel)!;
    const post = async (fields: object, thread = room.thread) => {
      const message = state.store(channel, { user: state.userId("Sam"), text: "", ...fields }, thread);
      await sockets.event(channel, message);
      await world.settled();
      return message.ts as string;
    };
    const rich = (words: string) => ({
      type: "rich_text",
      elements: [{ type: "rich_text_section", elements: [{ type: "text", text: words }] }],
    });
    const table = (rows: unknown[][]) => [
      { fallback: "[no preview available]", blocks: [{ type: "table", rows }] },
    ];
    const far = { channel: await world.chat.channel() };
    const source = await world.chat.say(far, "Lee", "the marimba");

    await post({ user: undefined, bot_id: "B0CI", text: "Build", blocks: [rich("3 < 4 tests failed")] });
    await post({
      attachments: [
        { is_share: true, from_url: linkTo(world, far, source), author_name: "Lee", text: "the marimba" },
      ],
    });
    const pasted = await post({
      text: "@Vex which?",
      attachments: table([[rich("Plan"), { type: "raw_text", text: "1,200" }]]),
    });
    expect(heard(world)).toMatch(/3 < 4 tests failed[^]*from Lee[^]*marimba[^]*Plan,"1,200"/);
    const { message } = state.find(pasted);
    const previous_message = { ...message };
    message.attachments = table([[rich("Plan"), rich("3,400")]]);
    await sockets.event(channel, { type: "message", subtype: "message_changed", message, previous_message });
    await world.say(room, "Sam", "@Vex and now?");
    expect(heard(world)).toContain('Plan,"3,400"');
    expect(await world.stored()).not.toContain("1,200");
    await world.chat.remove(source);
    await eventually(() => expect(world.disk()).not.toContain("marimba"));

    cutAs(world, ["Everyone", []]);
    const focus = await world.open("focus", { channel: room.channel });
    const id = await post({ attachments: table(customers(30).map((row) => row.map(rich))) }, focus.thread);
    await world.say(room, "Sam", `@Vex see ${linkTo(world, focus, id)}`);
    await world.posted(room, /table-\w+\.csv is left out/);
    expect(sent(world)).toContain("A profile");
    expect(sent(world) + (await world.stored())).not.toMatch(PERSONAL);
  },
  { on: ["slack"], env },
);
