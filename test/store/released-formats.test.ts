import { readdirSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { botOnFormats, contentsOf } from "./released-bot.ts";
import { SEQUELS } from "./released-sequels.ts";
import { FIXTURES } from "./released.ts";

const fixtures = readdirSync(FIXTURES).flatMap((name) => /^(.*-formats)\.db\.br$/.exec(name)?.[1] ?? []);

// One bot serves all the rooms of a fixture. No test depends on another, but they run one at a time.
describe.each(fixtures)("the rooms in %s", (fixture) => {
  const names = Object.keys(contentsOf(fixture).rooms);
  let bot: Awaited<ReturnType<typeof botOnFormats>>;
  let postedAtStart: string[];

  beforeAll(async () => {
    bot = await botOnFormats(fixture);
    postedAtStart = names.filter((name) => bot.room(name).posts().length > 0);
  });
  afterEach(() => expect(bot.world.faults()).toEqual([]));
  afterAll(() => bot.close());

  test("stay at rest when woken, but for those that were cut off", () => {
    expect(postedAtStart).toEqual(names.filter((name) => name.endsWith("cut off")));
  });

  test("cost no call for finished work", () => {
    const asked = (field?: string) =>
      bot.callsAtStart
        .filter(({ fields }) => (field ? fields.includes(field) : fields.length === 0))
        .map(({ speakers }) => speakers.join() || "host")
        .sort();
    // In each room, the one who was cut off and then the round that follows.
    const calls = {
      chatAndFocus: asked(),
      review: asked("rulings"),
      checks: asked("checks"),
      grouping: asked("groups"),
      audit: asked("blockers"),
      meeting: asked("position"),
      clerk: asked("same_concerns"),
    };
    expect(calls).toEqual({
      chatAndFocus: ["Caspian", "Dana", "Level", "Level"],
      review: ["Yui"],
      checks: ["host"],
      // For the audit's blind round.
      grouping: ["host"],
      audit: ["Auberon", "Keystone", "Keystone", "Mordecai", "Nell"],
      // Sally stands in for Mary, whose failure the room had not yet been told of.
      meeting: ["John", "John", "Sally", "Winston"],
      clerk: ["host", "host"],
    });
    expect(bot.callsAtStart).toHaveLength(Object.values(calls).flat().length);
  });

  test.each(names.filter((name) => name.includes("ended") && !name.startsWith("create")))(
    "%s: its record is kept as it was posted",
    async (name) => {
      const room = bot.room(name);
      const posted = room
        .oldPosts()
        .flatMap(({ files = [] }) => files.filter((file) => /^\d/.test(file.name)));
      expect(posted).toHaveLength(2);
      expect(await room.recordFiles()).toEqual(posted);
    },
  );

  test.each(names)("%s: goes on from there", (name) => SEQUELS[name](bot.room(name)));
});
