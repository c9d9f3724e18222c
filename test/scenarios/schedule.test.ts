import { describe, expect, onTestFinished, test, vi } from "vitest";
import { StoreFailure } from "../../src/store/store.ts";
import { createWorld, eventually, EVERY_PLATFORM, scenario } from "./world.ts";

const DAY = 86_400_000;

// These move the clock of the whole process, so they run one at a time.
describe.each(EVERY_PLATFORM)("%s", (platform) => {
  test("the weekly club meets once a week, through restarts and downtime", async () => {
    const monday = Math.ceil(Date.now() / (7 * DAY)) * 7 * DAY + 4 * DAY;
    const setClock = (week: number, hours: number) =>
      vi.useFakeTimers({
        toFake: ["Date"],
        now: monday + week * 7 * DAY + hours * 3_600_000,
        shouldAdvanceTime: true,
      });
    onTestFinished(() => void vi.useRealTimers());
    setClock(0, -48);
    const world = await createWorld([platform], { env: { PARTY_IDLE_MINUTES: "100000" } });
    onTestFinished(() => world.close());
    const { chat, model, posted } = world;
    const spot = { channel: await chat.channel() };
    const openers = () => world.postsIn(spot).filter(isOpener);
    async function restartAt(week: number, hours: number) {
      await world.kill();
      setClock(week, hours);
      await world.start();
    }

    // Only Discord does not say where a person is.
    let answer = await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00");
    if (platform === "discord") {
      expect(answer.text).toContain("Which time zone");
      await chat.press(answer, "Set my time zone", "Sam", "Lisbon");
      answer = await posted(spot, /Schedule 1.*Europe\/Lisbon/);
    }
    expect(answer.onlyFor).toBeUndefined();
    expect(answer.text).toMatch(/Next: (Mon [^·]*09:00( · |\.)){3}[^]*will read this channel/);
    await world.answer(spot, "unschedule 1");
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC");

    await chat.say(spot, "Morgan", "I am at the dentist");
    const thread = await chat.say(spot, "Lee", "The cloud bill doubled");
    const reason = await chat.say({ ...spot, thread }, "Lee", "Nobody has used staging since May");
    await chat.say({ ...spot, thread }, "Sam", "Then we drop the staging cluster.");
    let quote = "we drop the staging cluster";
    model.script(
      ({ fields }) =>
        fields.includes("challenge") && { json: { nothing_agreed: false, id: 1, quote, challenge: 0 } },
    );
    model.script(({ speakers }) => speakers.length > 0 && `${speakers[0]} approves of this plan.`);
    await world.settled();

    await restartAt(0, 9);
    const first = await posted(spot, /least challenge[^]*> we drop the staging cluster/);
    const room = { ...spot, thread: first.id };
    // They all approve, so one is asked for the best objection, and the record makes nothing of their agreement.
    const objection = await model.waitFor(({ task }) => task.includes("best objection"));
    expect(objection.text).toMatch(/Message from Lee[^]*The cloud bill doubled[^]*since May/i);
    await world.settled();
    await chat.press(first, "End", "Sam");
    const record = await posted(room, ({ file }) => file?.name.endsWith(".md"));
    expect(record.file!.text).toContain("agreement among its voices proves nothing");
    await world.settled();
    // The web room is the chat service too, so it has every message.
    if (platform !== "web") expect(world.disk()).not.toMatch(/dentist/);

    await restartAt(0, 9 + 20 / 60);
    await world.settled();
    expect(openers()).toHaveLength(1);
    expect(world.postsIn(spot).flatMap(({ pings }) => pings)).toEqual(["Sam"]);

    await chat.remove(reason);
    await world.settled();
    expect(JSON.stringify(await world.roomAt(room))).not.toContain("since May");

    await restartAt(1, 8 + 55 / 60);
    await eventually(() => chat.say(spot, "Lee", "OK, refunds need no approval now"));
    await world.settled();
    quote = "refunds need no approval";
    await restartAt(1, 9 + 10 / 60);
    expect((await posted(spot, /> refunds need no approval/)).text).toMatch(/was due on Mon .*09:00/);
    const turn = await model.waitFor(({ speakers, text }) => speakers.length > 0 && text.includes(quote));
    expect(turn.text).toMatch(/<memory>[^]*we drop the staging cluster/);
    await world.settled();
    expect(openers()).toHaveLength(2);
    const next = new Date(monday + 14 * DAY).getUTCDate();
    expect((await world.answer(spot, "schedules")).text).toMatch(new RegExp(`next on Mon ${next} .*, 09:00`));
    expect(world.faults()).toEqual([]);
  });
});

const isOpener = ({ buttons }) => buttons.includes("More") || buttons.includes("Reopen");

scenario(
  "a meeting that meets a full disk opens once there is space",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC : the week's risks");
    const { rooms } = world.services();
    const append = vi.spyOn(rooms, "append").mockRejectedValueOnce(new StoreFailure("The disk is full."));
    await world.answer(spot, "run 1");
    await world.posted(spot, ({ speaker }) => speaker !== "Party");
    await world.settled();
    expect(append.mock.settledResults[0].type).toBe("rejected");
    expect(world.postsIn(spot).filter(isOpener)).toHaveLength(1);
    expect(world.postsIn(spot).filter(({ text }) => text.includes("disk is full"))).toEqual([]);
  },
  { on: ["slack"] },
);

scenario(
  "the club takes up what was agreed with a party, and forgetting it leaves no copy",
  async (world) => {
    const { chat, model } = world;
    const spot = { channel: await chat.channel() };
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC");
    await world.say(
      spot,
      "Lee",
      "@Party team: we will give refunds without approval, since support is swamped",
    );
    const quote = "we will give refunds without approval";
    model.script(({ fields }) => fields.includes("challenge") && { json: { id: 0, quote, challenge: 0 } });
    await world.answer(spot, "run 1");
    const opener = await world.posted(spot, /least challenge[^]*> we will give refunds/);
    const room = { ...spot, thread: opener.id };
    expect((await world.posted(room, /second look/)).pings).toEqual(["Lee"]);
    await model.waitFor(({ text }) => /Was it too fast[^]*support is swamped/.test(text));
    await world.settled();

    const { place } = (await world.roomAt(room))!;
    const taken = (await world.services().memory.list(place)).find(({ type }) => type === "taken-up")!;
    await world.answer(spot, `forget ${taken.id}`, "Morgan");
    await world.settled();
    expect(JSON.stringify((await world.roomAt(room))!.talk)).not.toContain(quote);
  },
  { on: ["web"] },
);
