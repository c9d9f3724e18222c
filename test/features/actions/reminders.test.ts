import { beforeEach, expect, test } from "vitest";
import { iso, restoreClockAfterEach, setClock } from "../schedule/clock.ts";
import { CHANNEL, handDrivenBot } from "../schedule/hand-driven-bot.ts";

beforeEach(() => setClock("2027-01-02T12:00Z"));
restoreClockAfterEach();

test("an action item from anywhere is reminded of once, on its owner's morning", async () => {
  const bot = await handDrivenBot();
  const owner = { id: "id-Lee", name: "Lee" };
  await bot.services.memory.add(CHANNEL, [
    { type: "action", text: "Fix the alert", owner, due: "2027-01-08" },
    { type: "action", text: "Done in time", owner, due: "2027-01-05" },
    { type: "action", text: "Long overdue when it was noted", owner, due: "2026-03-01" },
    { type: "action", text: "No date", owner },
  ]);
  expect(await bot.command("actions")).toMatch(/4 open.*\n- `3`.*overdue\*\*\n- `2`.*\n- `1`.*\n- `4`/);
  expect(await bot.command("done 2")).toContain("Done in time");
  expect(await bot.command("done 2")).toContain("No open action item");
  const due = (await bot.workReminders())!;
  expect(iso(due)).toBe("2027-01-08T00:00");

  setClock(due);
  const post = bot.platform.post.bind(bot.platform);
  bot.platform.post = (...what) => post(...what).then(() => Promise.reject(new Error("crash")));
  await expect(bot.workReminders()).rejects.toThrow("crash");
  expect(await bot.workReminders()).toBeUndefined();
  expect(bot.posts).toMatchObject([{ text: expect.stringContaining("Fix the alert"), notify: owner }]);
  bot.posts.length = 0;
  await bot.workReminders();
  expect(bot.posts).toEqual([]);
});

test("an item with a time of day is reminded of then, and not again when its words change", async () => {
  const bot = await handDrivenBot();
  const { memory } = bot.services;
  const remindAt = Date.parse("2027-01-04T15:30Z");
  const [item] = await memory.add(CHANNEL, [{ type: "action", text: "Fix it", due: "2027-01-04", remindAt }]);
  expect(await bot.workReminders()).toBe(remindAt);
  setClock(remindAt);
  await bot.workReminders();
  expect(bot.posts.splice(0)).toHaveLength(1);
  await memory.replace(CHANNEL, new Map([[item.id, { ...item, text: "Mend it" }]]));
  await bot.workReminders();
  expect(bot.posts).toEqual([]);
});
