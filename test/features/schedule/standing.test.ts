import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { Environment } from "../../../src/base/environment.ts";
import { DeliveryError } from "../../../src/core/room/platform.ts";
import { declaredSchedules } from "../../../src/features/schedule/schedule-file.ts";
import { declareSchedules } from "../../../src/features/schedule/schedules.ts";
import { iso, restoreClockAfterEach, setClock } from "./clock.ts";
import { CHANNEL, handDrivenBot } from "./hand-driven-bot.ts";

const CLUB = "schedule anti-consensus-club";
const MONDAYS = `${CLUB} every Monday at 09:00 UTC`;
const HOUR = 3_600_000;

beforeEach(() => setClock("2027-01-02T12:00Z"));
restoreClockAfterEach();

async function scheduled(command: string, settings?: Record<string, string>) {
  const bot = await handDrivenBot(settings);
  expect(await bot.command(command)).toBe("");
  /** Moves the clock to the next meeting and lets it happen. Resolves to the newest post. */
  async function meet() {
    setClock((await bot.workSchedule())!);
    await bot.workSchedule();
    return bot.posts.at(-1)!;
  }
  return { ...bot, meet };
}

test.each([
  ["Sundays at 02:30", "Europe/Berlin", 52, ["2027-03-28T01:00", "2027-10-31T00:30"]],
  ["every other Sunday at 01:30", "America/New_York", 26, ["2027-03-14T06:30", "2027-11-07T05:30"]],
  ["first Sunday of the month at 02:30", "Australia/Sydney", 12, ["2027-04-03T15:30", "2027-10-02T16:00"]],
])(
  "%s in %s meets once each time for a year, over both clock changes",
  async (when, zone, count, changes) => {
    const bot = await scheduled(`${CLUB} ${when} ${zone} : pricing`);
    for (let next = (await bot.workSchedule())!; next < Date.parse("2028-01-01");) {
      setClock(next);
      await bot.workSchedule();
      await bot.say("Lee", "I am here", bot.posts.at(-1)!.id);
      // The repeated hour, and then a clock that is put back.
      for (const shift of [HOUR, -HOUR, 0]) {
        setClock(bot.openers().at(-1)!.at + shift);
        next = (await bot.workSchedule())!;
      }
    }
    const days = bot
      .openers()
      .map(({ at }) => new Date(at).toLocaleDateString("en", { timeZone: zone, dateStyle: "full" }));
    expect(days).toHaveLength(count);
    expect(new Set(days.filter((day) => day.startsWith("Sunday"))).size).toBe(count);
    expect(bot.openers().map(({ at }) => iso(at))).toEqual(expect.arrayContaining(changes));
  },
);

test("after downtime only the latest meeting runs, and only if it is less than a day late", async () => {
  const bot = await scheduled(`${MONDAYS} : pricing`);
  setClock("2027-01-19T08:59Z");
  expect(iso((await bot.workSchedule())!)).toBe("2027-01-25T09:00");
  expect(bot.openers().map(({ text }) => text)).toEqual([
    expect.stringContaining("due on Mon 18 Jan 2027, 09:00"),
  ]);
  setClock("2027-01-26T09:01Z");
  expect(iso((await bot.workSchedule())!)).toBe("2027-02-01T09:00");
  expect(bot.openers()).toHaveLength(1);
});

test("a crash after the opener was posted repeats neither the post nor the reading", async () => {
  const bot = await scheduled(MONDAYS);
  bot.write("Sam", "Let's drop the staging cluster.");
  bot.model.script(() => ({
    json: { nothing_agreed: false, id: 0, quote: "drop the staging", challenge: 0 },
  }));
  const { platform } = bot;
  Object.assign(platform, { openThread: () => Promise.reject(new Error("crash")) });
  await expect(bot.meet()).rejects.toThrow("crash");
  platform.openThread = async (_, id) => id;
  await bot.workSchedule();
  expect(bot.openers()).toHaveLength(1);
  expect(bot.model.requests).toHaveLength(1);
  expect((await bot.room(bot.openers()[0].id))?.opened.origin).toBe("schedule");
});

test("it pauses after three meetings in a row that nobody joined", async () => {
  const bot = await scheduled(`${MONDAYS} : pricing`);
  await bot.meet();
  await bot.command("more", "Lee", (await bot.meet()).id);
  for (let week = 0; week < 3; week++) await bot.meet();
  expect((await bot.meet()).text).toMatch(/paused: nobody joined the last three.*unpause 1/);
  expect(bot.openers()).toHaveLength(5);
  expect(await bot.workSchedule()).toBeUndefined();

  setClock("2027-03-01T09:30Z");
  expect(await bot.command("unpause 1")).toContain("Mon 8 Mar 2027, 09:00");
  await bot.meet();
  expect(bot.openers()).toHaveLength(6);
});

test("a channel that is off is skipped in silence, and one that is deleted ends the schedule", async () => {
  const bot = await scheduled(`${MONDAYS} : pricing`);
  await bot.command("off", "Morgan");
  await bot.meet();
  expect(bot.posts).toHaveLength(1);
  await bot.command("on", "Morgan");
  bot.platform.post = () => Promise.reject(new DeliveryError("gone", "No such channel."));
  await bot.meet();
  expect(await bot.command("schedules")).toContain("Nothing is scheduled");
  expect(await bot.workSchedule()).toBeUndefined();
});

test("the allow-lists hold when it is due, not only when it was set", async () => {
  const bot = await scheduled(`${MONDAYS} : pricing`);
  const { access } = bot.services;
  access.allowsPlace = () => false;
  await bot.meet();
  expect(bot.posts).toHaveLength(1);
  Object.assign(access, { allowsPlace: () => true, allowsPerson: () => false });
  expect((await bot.meet()).text).toContain("Sam, who set it, may no longer");
});

test("it meets in the channel as that is now, which may have become shared", async () => {
  const bot = await scheduled(`${MONDAYS} : pricing`);
  bot.services.platformAt(CHANNEL).placeNow = async (place) => ({ ...place, shared: true });
  expect((await bot.room((await bot.meet()).id))?.place.shared).toBe(true);
});

test("only its maker or a moderator changes a schedule, and anyone may run it", async () => {
  const bot = await scheduled(`${MONDAYS}: pricing: per seat at 10:30?`);
  await bot.command(`${MONDAYS}: pricing: per seat at 10:30?`);
  expect(await bot.command("schedules")).toMatch(
    /^- `1` .*next on Mon 4 Jan 2027, 09:00 · "pricing: per seat at 10:30\?" · set by Sam$/,
  );
  for (const verb of ["pause", "unpause", "unschedule"])
    expect(await bot.command(`${verb} 1`, "Lee")).toContain("Only a moderator");
  await bot.command("run 1", "Lee");
  expect(iso((await bot.workSchedule())!)).toBe("2027-01-04T09:00");
  expect(bot.openers()).toHaveLength(1);
  await bot.command("pause 1");
  expect(await bot.workSchedule()).toBeUndefined();
  expect(await bot.command("unschedule 1", "Morgan")).toContain("has ended");
  expect(await bot.command("run 1")).toContain("Which schedule?");
  expect(await bot.command("schedule anti-consensus-clb every Friday at 10:00")).toContain("Did you mean");
  await bot.command("schedule slips every quarter, why?");
  expect(bot.openers()).toHaveLength(2);
});

describe("with no topic", () => {
  const picks = (quote: string) => ({ json: { nothing_agreed: false, id: 99, quote, challenge: 1 } });

  test("it takes up a real excerpt, links to it, and does not take it up again", async () => {
    const bot = await scheduled(MONDAYS);
    const plan = bot.write("Lee", "Costs are up. We will drop the  staging cluster.", { thread: "T" });
    bot.write("Sam", "Let's keep the merger secret", { thread: "P", privacy: "private-thread" });
    bot.write("Sam", "// let's not tell the bot");
    await bot.services.memory.add(CHANNEL, [
      { type: "decision", text: "Refunds need no approval", by: "Sam" },
    ]);
    bot.model.script(() => picks("We will drop the staging cluster."));

    const opener = await bot.meet();
    expect(opener.text).toContain(`(${plan.link})`);
    expect(opener.text).toContain("> We will drop the staging cluster.");
    expect(bot.model.requests[0].text).toContain("Refunds need no approval");
    expect(bot.model.requests[0].text).not.toMatch(/merger|tell the bot/);

    bot.write("Sam", "As agreed, we will drop the staging cluster.");
    expect((await bot.meet()).text).toContain("no new agreement");
    expect(bot.model.requests[1].task).toContain("We will drop the staging cluster.");
    expect(bot.model.requests[1].text).not.toContain("Costs are up");

    await bot.inbox.receive({ type: "delete", place: plan.place, id: plan.id });
    expect(JSON.stringify(await bot.services.memory.list(CHANNEL))).not.toContain("staging");
  });

  test("if the model misquotes, the message that it named is the excerpt", async () => {
    const bot = await scheduled(MONDAYS);
    bot.write("Sam", "Hola");
    bot.write("Sam", "Nos saltamos la revisión de seguridad");
    bot.model.script(() => ({ json: { ...picks("We will skip the review.").json, id: 1 } }));
    expect((await bot.meet()).text).toContain("> Nos saltamos la revisión de seguridad");
  });

  test.each([
    ["invents its quote", picks("We will sell the office.")],
    ["quotes one word", picks("skip")],
    ["is down", { error: { status: 400 } }],
  ])("if the model %s, code guesses nothing, and the week is read next time", async (_, reply) => {
    const bot = await scheduled(MONDAYS);
    bot.write("Sam", "Let's skip the security review");
    bot.model.script(() => reply);
    expect((await bot.meet()).text).toContain("could not meet");
    bot.model.script(() => picks("skip the security review"));
    expect((await bot.meet()).text).toContain("> skip the security review");
  });

  test("a quiet week costs one line and no call, and many of them pause it", async () => {
    const bot = await scheduled(MONDAYS);
    for (let week = 0; week < 7; week++) expect((await bot.meet()).text).toMatch(/^.*no new agreement.*$/);
    expect((await bot.meet()).text).toContain("paused");
    expect(bot.posts).toHaveLength(9);
    expect(bot.model.requests).toEqual([]);
  });

  test("at a spending cap it says so once, and moves on", async () => {
    const bot = await scheduled(MONDAYS, { PARTY_CAP_CHANNEL_DAY: "0.00001" });
    bot.write("Sam", "Let's drop the staging cluster.");
    expect((await bot.meet()).text).toMatch(/could not meet.*PARTY_/);
    expect(iso((await bot.workSchedule())!)).toBe("2027-01-11T09:00");
    expect([bot.posts.length, bot.model.requests.length]).toEqual([2, 0]);
  });
});

test("a party with a topic reads no messages, but knows the channel's decisions however much else it remembers", async () => {
  const bot = await scheduled(`${MONDAYS} : what did we agree too fast?`);
  const entries = (type: string, count: number) =>
    Array.from({ length: count }, (_, at) => ({ type, text: `Our ${type} number ${at} is about refunds` }));
  await bot.services.memory.add(CHANNEL, [
    ...entries("decision", 8),
    ...entries("action", 40),
    ...entries("fact", 40),
  ]);
  bot.write("Sam", "Let's skip the security review");
  await bot.workRoom((await bot.meet()).id);
  const [{ text }] = bot.model.requests;
  expect(text.match(/Our decision number/g)).toHaveLength(8);
  expect(text).not.toContain("security review");
});

test("a stored schedule that does not fit its schema is an error that names the field", async () => {
  const bot = await scheduled(MONDAYS);
  await bot.services.store.values.update<object>("schedule:slack/W/C/1", (now) => ({ ...now, next: "soon" }));
  await expect(bot.workSchedule()).rejects.toThrow(/does not fit its schema: next/);
});

test("the operator's file adds and removes its own schedules, and names a mistake", async () => {
  const bot = await scheduled(MONDAYS);
  const { store, library } = bot.services;
  async function declare(...lines: string[]) {
    const entry = (line: string) =>
      `[[schedules]]\r\nplatform = "slack"\r\nworkspace = "W"\r\nchannel = "C"\r\n${line}`;
    writeFileSync(join(bot.folder, "schedules.toml"), `\ufeff${lines.map(entry).join("\r\n")}`);
    const environment = new Environment({ PARTY_SCHEDULES: "schedules.toml" }, bot.folder);
    const declared = await declaredSchedules(
      environment,
      await library.catalog({}),
      bot.services.offeredParty,
    );
    await declareSchedules(store, declared, ["slack"]);
    return (await bot.command("schedules")).split("\n");
  }
  const retro = 'party = "retro"\nwhen = "every other Friday at 15:00 Europe/Berlin"';
  expect((await declare(retro))[1]).toMatch(/`2` \*\*Retro.*Fri 8 Jan 2027, 15:00 · set by the operator/);
  expect(await bot.command("unschedule 2", "Morgan")).toContain("operator's file");
  setClock("2027-01-08T14:10Z");
  expect(await declare(retro)).toHaveLength(2);
  await bot.workSchedule(2);
  expect((await bot.room(bot.openers()[0].id))?.setup.format).toBe("retro");

  await expect(declare(retro, 'party = "retro"\nwhen = "daily at 9am"')).rejects.toThrow(
    /schedule 2: .*time zone/,
  );
  await expect(declare(`${retro}\ntopik = "x"`)).rejects.toThrow(/schedule 1: .*topik/);
  await expect(declare("party = ")).rejects.toThrow(/schedules.toml:5: not valid TOML/);
  expect(await declare()).toEqual([expect.stringContaining("set by Sam")]);
});
