import { expect, vi } from "vitest";
import { workRoom } from "../../src/core/room/worker.ts";
import { StoreFailure } from "../../src/store/store.ts";
import type { FakeChat } from "../fakes/chat.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { holdBack } from "../fakes/model/model.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { CHAT_SERVICES, eventually, scenario, speakersOf, voicesOf, type World } from "./world.ts";

const both = { on: CHAT_SERVICES };
const full = () => Promise.reject(new StoreFailure("The disk is full."));

/** Whatever happens meanwhile reaches the history only, though the connection stands. */
async function unheard<T>(chat: FakeChat, happen: () => Promise<T>) {
  const mute =
    chat.platform === "slack"
      ? vi.spyOn((chat as FakeSlack).sockets, "event").mockResolvedValue()
      : vi.spyOn((chat as FakeDiscord).world, "emit").mockReturnValue();
  return happen().finally(() => mute.mockRestore());
}

/** No log can be written from now on, so a restart finds the data as a crash at that point leaves it. */
const refuseLogs = (world: World) =>
  vi.spyOn(world.services().store.lists, "append").mockImplementation(full);

scenario(
  "a mention and a command that a crash cut short each get one room",
  async (world) => {
    const { chat } = world;
    const channel = await chat.channel();
    const refused = refuseLogs(world);
    const mentioned = { channel, thread: await chat.say({ channel }, "Sam", "@Party with Vex one") };
    await chat.command({ channel }, "Sam", "with Dana two");
    const slashed = { channel, thread: (await world.posted({ channel }, /Sam: two/)).id };
    await eventually(() => expect(new Set(refused.mock.calls.map(([list]) => list)).size).toBe(2));
    await world.kill();
    await chat.say(slashed, "Lee", "is anyone there?");
    await world.start();

    await world.posted(mentioned, ({ speaker }) => speaker === "Vex");
    await world.model.waitFor(
      ({ speakers, text }) => speakers[0] === "Dana" && text.includes("anyone there"),
    );
    await chat.redeliver(mentioned.thread);
    await world.settled();
    expect(chat.posts.filter(({ buttons }) => buttons.includes("End"))).toHaveLength(2);
    expect(speakersOf(world.turnsIn(mentioned))).toEqual(["Vex"]);
    expect(world.disk()).toContain("anyone there");
    for (const kind of ["unhandled:", "opening:"])
      expect(await world.services().store.values.keys(kind)).toEqual([]);
  },
  both,
);

scenario(
  "a command under an opener that has lost its room finds that room",
  async (world) => {
    const channel = await world.chat.channel();
    const { services } = world;
    const refused = refuseLogs(world);
    // As if the process that posted it had died, and this one knew nothing of it.
    const keys = services().store.values.keys.bind(services().store.values);
    vi.spyOn(services().store.values, "keys").mockImplementation(async (prefix) =>
      prefix === "opening:slack/" ? [] : keys(prefix),
    );
    await world.chat.command({ channel }, "Sam", "with Dana two");
    await world.posted({ channel }, /disk is full/);
    refused.mockRestore();
    const room = { channel, thread: (await world.posted({ channel }, /Sam: two/)).id };
    await world.chat.say(room, "Sam", "@Party what do you think?");
    await world.model.waitFor(({ text }) => text.includes("what do you think"));
    expect((await world.roomAt(room))?.setup.cast.map(({ name }) => name)).toEqual(["Dana"]);
  },
  { on: ["slack"] },
);

scenario(
  "an opener whose answer was lost is found, though someone has already replied under it",
  async (world) => {
    const chat = world.chat as FakeDiscord;
    chat.world.remembersNonces = false;
    const channel = await chat.channel();
    chat.failNextPost("accept-then-drop");
    await chat.command({ channel }, "Sam", "with Dana");
    const room = { channel, thread: (await world.posted({ channel }, /Dana/)).id };
    await chat.say(room, "Lee", "hello");
    await world.posted(room, ({ speaker }) => speaker === "Dana");
    expect(speakersOf(chat.posts)).toEqual(["Party", "Dana"]);
  },
  { on: ["discord"] },
);

scenario(
  "two workers who both think that a room is theirs log and post one turn",
  async (world) => {
    const room = await world.open("with Vex");
    const gate = holdBack();
    world.model.script(() => ({ chunks: ["One", gate, " turn."] }));
    await world.chat.say(room, "Sam", "hello");
    await world.model.waitFor();
    const job = { key: (await world.roomAt(room))!.key, onWake() {}, closing: new AbortController().signal };
    const rival = workRoom(world.services(), job);
    await eventually(() => expect(world.model.requests).toHaveLength(2));
    gate.release();
    await rival;
    await world.settled();
    expect(speakersOf(world.turnsIn(room))).toEqual(["Vex"]);
  },
  { on: ["slack"] },
);

scenario(
  "a meeting that was held just before a crash is not held again",
  async (world) => {
    (world.chat as FakeDiscord).world.remembersNonces = false;
    const channel = await world.chat.channel();
    await world.answer({ channel }, "schedule anti-consensus-club daily at 09:00 UTC : old habits");
    const { values } = world.services().store;
    const update = values.update.bind(values);
    const isHeld = () => world.chat.posts.some(({ buttons }) => buttons.includes("End"));
    vi.spyOn(values, "update").mockImplementation((key, change) =>
      key.startsWith("schedule:") && isHeld() ? full() : update(key, change),
    );
    await world.answer({ channel }, "run 1");
    await eventually(() => expect(world.logs.join()).toContain("job failed"));
    await world.restart();
    const [key] = await world.services().store.values.keys("schedule:");
    await eventually(async () =>
      expect(await world.services().store.values.get(key)).not.toHaveProperty("called"),
    );
    expect(world.chat.posts.filter(({ buttons }) => buttons.includes("End"))).toHaveLength(1);
  },
  { on: ["discord"] },
);

scenario(
  "a store that fails holds messages and turns up, and loses or repeats none",
  async (world) => {
    const { chat, model } = world;
    const room = await world.open("with Vex");
    const { lists, counters } = world.services().store;
    const gate = holdBack();
    model.once({ hold: gate });
    await chat.say(room, "Sam", "first");
    await model.waitFor();

    const append = lists.append.bind(lists);
    const refused = refuseLogs(world);
    gate.release();
    await chat.say(room, "Sam", "second");
    await eventually(() =>
      expect(world.logs.join()).toMatch(/event failed[^]*holds up|holds up[^]*event failed/),
    );
    // As when Postgres commits and the connection is cut before it says so.
    refused.mockImplementation(async (list, items, options) => {
      const first = await append(list, items, options);
      return first && JSON.stringify(items).includes('"said"') ? full() : first;
    });
    vi.spyOn(counters, "add").mockImplementationOnce(full);

    await eventually(() => expect(world.turnsIn(room)).toHaveLength(2));
    await world.settled();
    expect(speakersOf(world.postsIn(room))).toEqual(["Party", "Vex", "Vex"]);
    expect(model.requests).toHaveLength(2);
  },
  { on: ["slack"] },
);

scenario(
  "edits and deletions made during an outage are noticed, and nothing else is taken for one",
  async (world) => {
    const { chat } = world;
    const channel = await chat.channel();
    const room = { channel, thread: await chat.say({ channel }, "Lee", "our own thread") };
    await chat.say(room, "Sam", "@Party with Vex the topic");
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    const secret = await world.say(room, "Sam", "<@Lee> the password is hunter2");
    const slip = await world.say(room, "Sam", "<@Lee> ship on Friday");
    const doomed = await world.open("with Dana a doomed plan");
    await world.kill();
    await chat.remove(secret);
    await chat.edit(slip, "<@Lee> ship on Monday");
    await chat.destroy(doomed);
    await world.start();

    await eventually(() => expect(world.disk()).not.toMatch(/hunter2|Friday|doomed plan/));
    expect(
      (await world.roomAt(room))?.talk.flatMap((line) => (line.type === "heard" ? line.text : [])),
    ).toEqual(["our own thread", "the topic", "@Lee ship on Monday"]);
  },
  both,
);

scenario(
  "a message whose event was lost keeps its room from going idle, and reaches the record",
  async (world) => {
    const room = await world.begin("with Vex hello");
    await unheard(world.chat, () => world.chat.say(room, "Sam", "still there?"));
    const answer = await world.model.waitFor(({ text }) => text.includes("still there?"));
    expect(answer.speakers).toEqual(["Vex"]);

    await world.restart({ PARTY_IDLE_MINUTES: "" });
    const later = await world.open("with Dana hello");
    await unheard(world.chat, () => world.chat.say(later, "Sam", "my last word"));
    await world.chat.say(later, "Sam", "@Party end");
    const minutes = await world.model.waitFor(
      ({ fields, text }) => fields.includes("title") && text.includes("Dana"),
    );
    expect(minutes.text).toContain("my last word");
  },
  { on: ["slack"], env: { PARTY_IDLE_MINUTES: "0.04" } },
);

scenario(
  "a turn is not given up, however often it is refused",
  async (world) => {
    const room = await world.open("with Vex");
    for (let count = 0; count < 7; count++) world.chat.failNextPost("rate-limit");
    await world.chat.say(room, "Sam", "hello");
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    expect(world.logs.join()).toContain("posting is held up");
    expect(voicesOf(world)).toHaveLength(1);
  },
  { on: ["discord"] },
);
