import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "../../src/base/time.ts";
import { erasePerson, rowsOfPerson } from "../../src/core/erasure/person.ts";
import { askIn } from "../cli/ask-in.ts";
import { folderFor } from "../cli/command.ts";
import type { Spot } from "../fakes/chat.ts";
import { pdfOf } from "../fakes/model/cache.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { CHAT_SERVICES, createWorld, eventually, idOf, scenario, voicesOf, type World } from "./world.ts";

/** Spends all that is left of the channel's day, or of a person's, from another room. */
async function useUp(world: World, spot: Spot, name?: string) {
  const { place, people } = (await world.roomAt(spot))!;
  const { ledger } = world.services();
  const person = people.find((each) => each.name === name);
  const spend = await ledger.spend(place, 0, person);
  const { cap, dollars } = person ? spend.personDay! : spend.channelDay;
  const outputTokens = Math.floor((cap.dollars - dollars) * 1e6);
  const most = { inputTokens: 0, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens, searches: 0 };
  const signal = new AbortController().signal;
  const price = { input: 1, output: 1, cacheRead: 1 };
  const caller = { place, opened: Math.random(), payers: person && [person], signal };
  await (await ledger.reserve(caller, { price, most })).settle(most);
}

async function rowsOf(world: World) {
  const rows = [];
  for await (const line of world.services().store.transfer.export()) rows.push(JSON.parse(line));
  return rows;
}

/** The ids of those who have been charged. */
const chargedIn = async (world: World) =>
  (await rowsOf(world)).flatMap(({ key = "" }) => /^spend:person\/([^/]+)/.exec(key)?.[1] ?? []);

const pausesIn = (world: World, spot: Spot) =>
  world.postsIn(spot).flatMap(({ text }) => (text.includes("would not fit") ? text : []));
const recordIn = (world: World, spot: Spot) => world.posted(spot, ({ file }) => file?.name.endsWith(".md"));

const DECISION = "We will ship on Friday.";
const recordsTheDecision = ({ model }: World) =>
  model.script(({ fields, text }) => {
    const decisions = [{ text: "Ship on Friday", quote: DECISION, sources: [idOf(text, DECISION)] }];
    const json = { title: "Shipping", takeaways: [], decisions, disagreements: [], actions: [] };
    return fields.includes("takeaways") && { json };
  });
const decided = async (world: World, spot: Spot) =>
  (await world.services().memory.list((await world.roomAt(spot))!.place)).map(({ text }) => text).join();

const SMALL = { PARTY_CAP_CHANNEL_DAY: "1" };

scenario(
  "a PDF of 900,000 tokens is counted once and never sent",
  async (world) => {
    const files = [
      { name: "huge.pdf", bytes: pdfOf(900_000) },
      { name: "fine.pdf", bytes: pdfOf(20_000) },
    ];
    const room = await world.open("--model sonnet --mode subagent is this sound?", { files });
    await world.say(room, "Sam", "more");
    await world.posted(room, /huge.pdf does not fit/);
    expect(world.turnsIn(room).length).toBeGreaterThan(5);
    expect(world.model.counts).toHaveLength(2);
    for (const { body } of voicesOf(world))
      expect(body.messages[0].content.flatMap(({ source }) => (source ? atob(source.data) : []))).toEqual([
        pdfOf(20_000),
      ]);
  },
  { on: ["web"] },
);

scenario(
  "at the channel's cap a room says so once, and goes on when the cap is raised",
  async (world) => {
    const room = await world.open("code-review-crew is it worth it?");
    await useUp(world, room);
    const [turns, calls] = [world.turnsIn(room).length, voicesOf(world).length];
    await world.say(room, "Sam", "@Vex and the cost?");
    await world.restart();
    await world.settled();
    expect(pausesIn(world, room)).toEqual([
      expect.stringMatching(/channel's cap of \$1 a day.*midnight UTC/),
    ]);
    expect(voicesOf(world)).toHaveLength(calls);

    await world.restart({ PARTY_CAP_CHANNEL_DAY: "2" });
    await eventually(() => expect(world.turnsIn(room).length).toBeGreaterThan(turns));
    expect((await world.roomAt(room))!.status).toBe("open");
  },
  { env: SMALL },
);

test("a paused room outlasts its idle time, and so does an End; both go on at midnight", async () => {
  const midnight = (Math.floor(Date.now() / DAY_MS) + 2) * DAY_MS;
  vi.useFakeTimers({ toFake: ["Date"], now: midnight - DAY_MS, shouldAdvanceTime: true });
  const world = await createWorld(["web"], { env: SMALL });
  onTestFinished(() => world.close().finally(() => vi.useRealTimers()));
  recordsTheDecision(world);
  const talking = await world.open("with Vex when do we ship?");
  const ending = await world.open("with Vex when do we ship?", { channel: talking.channel });
  await world.say(ending, "Sam", DECISION);
  await useUp(world, talking);
  await world.say(talking, "Sam", "@Vex are you sure?");
  await world.say(ending, "Sam", "@Party end");
  await world.posted(ending, /record will be written at midnight UTC/);

  async function skipTo(time: number) {
    vi.setSystemTime(time);
    // The queue's own timer does not know that the clock has jumped, so what is due is woken here.
    for (const { type, key, at } of await rowsOf(world))
      if (type === "wake" && at <= time) await world.services().store.queue.wake(key);
    await world.settled();
    return Promise.all([talking, ending].map(async (spot) => (await world.roomAt(spot))!.status));
  }
  expect(await skipTo(midnight - 60_000)).toEqual(["open", "ending"]);
  expect(world.turnsIn(talking)).toHaveLength(1);
  expect(await skipTo(midnight)).toEqual(["open", "ended"]);
  expect(world.turnsIn(talking)).toHaveLength(2);
  expect(await decided(world, ending)).toContain("Ship on Friday");
  expect(world.faults()).toEqual([]);
});

scenario(
  "a person at their cap stops nobody else, and pays for nobody else",
  async (world) => {
    recordsTheDecision(world);
    const room = await world.open("with Vex when do we ship?");
    await useUp(world, room, "Sam");
    await world.say(room, "Sam", "@Vex are you sure?");
    await world.say(room, "Sam", "@Vex hello?");
    expect(pausesIn(world, room)).toEqual([expect.stringContaining("Sam's cap of $1 a day")]);
    expect(world.turnsIn(room)).toHaveLength(1);

    await world.say(room, "Lee", `@Vex ${DECISION}`);
    expect(world.turnsIn(room)).toHaveLength(2);
    await world.say(room, "Sam", "@Vex and now?");
    expect(world.turnsIn(room)).toHaveLength(2);
    expect((await world.answer(room, "usage")).text).toMatch(/You today, in every channel: \$1.00 of \$1.00/);

    await world.say(room, "Sam", "@Party end");
    await world.posted(room, /Anyone else can say/);
    await world.say(room, "Lee", "@Party end");
    await recordIn(world, room);
    await world.settled();
    expect(await decided(world, room)).toContain("Ship on Friday");

    const [sam, lee] = (await world.roomAt(room))!.people.map(({ id }) => id);
    const counters = (await rowsOf(world)).filter(({ type }) => type === "counter");
    const exported = (
      await Promise.all(counters.map((row) => rowsOfPerson(world.services(), row, lee)))
    ).flat();
    expect(exported).toMatchObject([{ key: expect.stringContaining(lee) }]);
    await erasePerson(world.services(), lee);
    expect(await chargedIn(world)).toEqual([sam]);
  },
  { on: CHAT_SERVICES, env: { PARTY_CAP_PERSON_DAY: "1" } },
);

scenario(
  "someone at their cap who speaks up during another's review does not stop it",
  async (world) => {
    const other = await world.open("with Vex hello", { person: "Lee" });
    await useUp(world, other, "Lee");
    let release = () => {};
    const hold = new Promise<void>((resolve) => (release = resolve));
    const finding = {
      severity: "high",
      claim: "Runs input",
      quote: "eval(input);",
      file: "a.js",
      line: 1,
      fix: "Parse it.",
    };
    world.model.script(
      ({ fields, speakers }) =>
        fields.includes("findings") && {
          hold,
          json: { say: "No.", findings: speakers[0] === "Vex" ? [finding] : [] },
        },
    );
    const files = [{ name: "a.diff", bytes: "--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+eval(input);\n" }];
    const room = await world.begin("code-review-crew", { files });
    await world.model.waitFor(({ fields }) => fields.includes("findings"));
    const id = await world.chat.say(room, "Lee", "It looks fine to me");
    await eventually(async () => expect((await world.roomAt(room))!.messages.has(id)).toBe(true));
    await eventually(() => expect(voicesOf(world)).toHaveLength(6));
    const blind = world.model.requests.length;
    release();
    await world.posted(room, ({ speaker, text }) => speaker === "Party" && text.includes("a.js"), 1);
    expect(world.model.requests.length).toBeGreaterThan(blind);
    expect((await world.roomAt(room))!.failures).toEqual([]);
  },
  { on: ["slack"], env: { PARTY_CAP_PERSON_DAY: "1" } },
);

scenario(
  "a retro takes notes and votes at a cap, and each person is charged for their own words",
  async (world) => {
    const themes = [1, 2].map((id) => ({ title: `Theme ${id}`, column: "", notes: [id] }));
    world.model.script(({ fields }) => fields.includes("themes") && { json: { themes } });
    const room = await world.open("retro the launch");
    await world.say(room, "Lee", "Deploys were slow");
    await world.chat.press(
      await world.posted(room, ({ buttons }) => buttons?.includes("Anonymous note")),
      "Anonymous note",
      "Kim",
      "Nobody listened",
    );
    await world.settled();
    await world.say(room, "Sam", "@Party next");
    await world.posted(room, /Theme 2/);
    expect(await chargedIn(world)).toEqual((await world.roomAt(room))!.people.map(({ id }) => id).sort());

    await useUp(world, room);
    await world.say(room, "Sam", "@Facilitator which matters most?");
    await world.say(room, "Lee", "@Party vote 2");
    await world.say(room, "Sam", "@Party next");
    await world.posted(room, /Theme 2.*1 vote/);
    await world.say(room, "Lee", "@Party action Speed up deploys in 2 days");
    await world.posted(room, ({ speaker, text }) => speaker === "Party" && text.includes("Speed up deploys"));
    expect(pausesIn(world, room)).toHaveLength(1);
    expect((await world.roomAt(room))!.status).toBe("open");
  },
  { on: ["slack"], env: SMALL },
);

scenario(
  "a small room's cap sorts a retro with a shorter answer",
  async (world) => {
    const themes = [{ title: "Slow deploys", column: "", notes: [1] }];
    world.model.script(({ fields }) => fields.includes("themes") && { json: { themes } });
    const room = await world.open("retro the launch");
    await world.say(room, "Sam", "Deploys were slow");
    await world.say(room, "Sam", "@Party next");
    await world.posted(room, /Slow deploys/);
    expect(world.model.requests[0].body.max_tokens).toBeLessThan(4_500);
  },
  { on: ["web"], env: { PARTY_CAP_ROOM: "0.05" } },
);

scenario(
  "a room that has used its own cap keeps enough for its record",
  async (world) => {
    recordsTheDecision(world);
    world.model.script(({ speakers }) => speakers.length > 0 && `So.${" ".repeat(15_000)}`);
    const room = await world.open(`with Vex --model sonnet ${DECISION}`);
    while (pausesIn(world, room).length === 0) await world.say(room, "Sam", "@Vex go on");
    expect(pausesIn(world, room)).toEqual([
      expect.stringMatching(/room's cap of \$0.3 .*kept for the record/),
    ]);
    await world.say(room, "Sam", "@Party end");
    await recordIn(world, room);
    expect(await decided(world, room)).toContain("Ship on Friday");
  },
  { on: ["web"], env: { PARTY_CAP_ROOM: "0.3" } },
);

scenario(
  "a guest in people's own thread says that it cannot answer, and leaves",
  async (world) => {
    const room = await world.open("with Vex hello");
    await useUp(world, room);
    const spot = {
      channel: room.channel,
      thread: await world.say({ channel: room.channel }, "Lee", "Lunch?"),
    };
    await world.say(spot, "Sam", "@Vex what do you think?");
    await world.posted(spot, /would not fit.*wait until midnight/);
    await eventually(async () => expect(await world.roomAt(spot)).toBeUndefined());
  },
  { on: ["slack"], env: SMALL },
);

scenario(
  "a schedule is charged to its channel alone, and whoever joins in pays for their own round",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    await world.answer(spot, "schedule code-review-crew every Monday at 9:00 UTC : pricing");
    await world.chat.command(spot, "Sam", "run 1");
    const { thread } = await world.posted(spot, ({ speaker }) => speaker === "Vex");
    await world.settled();
    expect(await chargedIn(world)).toEqual([]);
    await world.say({ ...spot, thread }, "Lee", "@Vex why?");
    expect(await chargedIn(world)).toEqual([(await world.roomAt({ ...spot, thread }))!.people[0].id]);
  },
  { on: ["slack"] },
);

test("in a terminal a cap ends the run, and a gate does not pass", async (context) => {
  const model = await startFakeModel();
  context.onTestFinished(() => model.close());
  const folder = folderFor(context, {
    "a.diff": "--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+eval(input);\n",
  });
  const env = { ...model.env, PARTY_CAP_CHANNEL_DAY: "0.01" };
  model.script(() => "x".repeat(16_000));
  await askIn(folder, env, ["--mode subagent is it worth it?"]);
  const { status, output } = await askIn(folder, env, ["code-review-crew --fail-on high"], {
    file: [`${folder}/a.diff`],
  });
  expect(output).toContain("would not fit under this channel's cap of $0.01 a day");
  expect(status).not.toBe(0);
});
