import { beforeEach, expect, test } from "vitest";
import { iso, restoreClockAfterEach, setClock } from "../schedule/clock.ts";
import { CHANNEL, handDrivenBot } from "../schedule/hand-driven-bot.ts";

// A Wednesday. Sam is in Berlin, and for Lee in Tokyo it is Thursday already.
beforeEach(() => setClock("2027-01-06T22:30Z"));
restoreClockAfterEach();

async function channel(settings?: Record<string, string>) {
  const bot = await handDrivenBot(settings);
  const last = () => bot.posts.at(-1)!;
  async function inRoom(text: string, name = "Sam") {
    const message = await bot.say(name, text, "T");
    await bot.workRoom("T");
    return message;
  }
  async function record() {
    const { place, opened } = (await bot.room("T"))!;
    const { decisions, actions } = (await bot.services.records.get(place, opened.at))!.data as any;
    return [...decisions, ...actions].map(({ text, owner, due }) =>
      [text, owner?.name, due].filter(Boolean).join("|"),
    );
  }
  const scriptRecord = (more: (idOf: (words: string) => number) => object) =>
    bot.model.script(({ fields, text }) => {
      const idOf = (words: string) => Number(new RegExp(`id="(\\d+)".*\\n.*${words}`).exec(text)?.[1]);
      const empty = { takeaways: [], decisions: [], actions: [], disagreements: [] };
      return fields.includes("takeaways") && { json: { ...empty, ...more(idOf) } };
    });
  return { ...bot, last, inRoom, record, scriptRecord };
}

test("the record's model is shown each message under its author's own date", async () => {
  const bot = await channel();
  await bot.inRoom("@Party with Vex which queue?");
  await bot.inRoom("@Vex I will try it tomorrow", "Lee");
  await bot.inRoom("@Party end");
  const { text } = bot.model.requests.find(({ fields }) => fields.includes("takeaways"))!;
  expect(text).toMatch(/\[Wed, 06 Jan 2027\][^]*which queue[^]*\[Thu, 07 Jan 2027\]\n.*\n.*tomorrow/);
});

test("owners and dates are read as people write them, with no call", async () => {
  const bot = await channel();
  for (const [name, typed, shown] of [
    ["Sam", "fix the alert by tomorrow", "fix the alert (Sam, due Thu 7 Jan 2027)"],
    ["Lee", "fix the alert by tomorrow", "fix the alert (Lee, due Fri 8 Jan 2027)"],
    ["Sam", "Morgan to call the bank", "call the bank (Morgan)"],
    ["Sam", "Morgan should write to legal by 15 Jan", "write to legal (Morgan, due Fri 15 Jan 2027)"],
    ["Sam", "@Lee, book a room", "book a room (Lee)"],
    ["Sam", "Lee：迁移数据库 by 周五", "迁移数据库 (Lee, due Fri 8 Jan 2027)"],
    ["Sam", "Talk to support", "Talk to support (Sam)"],
    ["Sam", "fix bug: login", "fix bug: login (Sam)"],
    ["Sam", "Lee books a room for us", "books a room for us (Lee)"],
    ["Sam", "Book a room for Lee", "Book a room for Lee (Sam)"],
    ["Sam", "I will deploy by Friday 17:00", "comes on Fri 8 Jan 2027, 17:00 (Europe/Berlin)"],
  ]) {
    expect(await bot.command(`action ${typed}`, name)).toBe("");
    expect(bot.last().text).toContain(shown);
    expect(bot.last().notify?.name).toBe(/\((Lee|Morgan)/.exec(name === "Sam" ? shown : "")?.[1]);
  }
  expect(bot.model.requests).toEqual([]);
  for (const [typed, answer] of [
    ["action", "Say what will be done"],
    ["decide", "Say what was decided"],
    ["action Pat should fix it", "cannot find Pat"],
    ["action Talk to support", "already noted, as `7`"],
    ["decide MySQL instead of #99", "has the number 99"],
    ["assign 99 Lee", "has the number 99"],
    ["due 1 yesterday", "has passed"],
    ["due", "Say which action item"],
  ])
    expect(await bot.command(typed)).toContain(answer);
});

test("the model restates a time that the parser cannot read, and the parser checks it", async () => {
  const bot = await channel();
  let json = {};
  bot.model.script(({ fields }) => fields.join() === "when,words" && { json });
  json = { when: "2027-01-08", words: "周五前" };
  await bot.command("action 周五前完成迁移", "Lee");
  expect(bot.last().text).toContain("完成迁移 (Lee, due Fri 8 Jan 2027)");
  expect(bot.model.requests[0].text).toContain("Thu, 07 Jan 2027 07:30");
  await bot.command("action sort the alerts by team");
  expect(bot.last().text).toContain("sort the alerts by team (Sam)");
  json = { when: "2020-01-08", words: "" };
  expect(await bot.command("due 1 Ende der Woche")).toContain("has passed");
  json = { when: "whenever", words: "" };
  expect(await bot.command("due 1 Ende der Woche")).toContain('cannot read "Ende der Woche"');
  json = { when: "every Friday at 10:00", words: "" };
  await bot.command("schedule anti-consensus-club 每周五上午10点", "Lee");
  expect(bot.last().text).toContain("every Friday at 10:00 (Asia/Tokyo)");

  const offline = await channel({ ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" });
  expect(await offline.command("schedule anti-consensus-club 每周五上午10点 : pricing")).toContain(
    "每周五上午10点",
  );
  expect(await offline.command("schedule anti-consensus-club Fridays at 10:00")).toContain(
    "Put a topic after a colon",
  );
  expect([offline.posts, offline.model.requests]).toEqual([[], []]);
});

test("a new date or owner gets a new reminder, and a replaced decision is back after Undo", async () => {
  const bot = await channel();
  await bot.command("action fix the alert by Friday 17:00");
  setClock((await bot.workReminders())!);
  await bot.workReminders();
  expect(bot.last().text).toContain("is due");
  await bot.command("assign 1 Lee");
  await bot.command("due 1 15 Jan");
  expect(bot.last()).toMatchObject({
    text: expect.stringContaining("due Fri 15 Jan"),
    notify: { name: "Lee" },
  });
  expect(iso((await bot.workReminders())!)).toBe("2027-01-15T00:00");
  await bot.command("due 1 none");
  expect(await bot.workReminders()).toBeUndefined();

  await bot.command("decide we use Postgres");
  await bot.command("decide we use MySQL instead of #2");
  expect(await bot.command("decisions")).toMatch(
    /^1 decision.*\n- `3` we use MySQL \(Sam, Fri 8 Jan 2027\)$/,
  );
  await bot.command("undo");
  expect(await bot.command("decisions")).toMatch(/^1 decision.*\n- `2` we use Postgres/);
});

test("the record lists each once, as it is now, and drops what people took back", async () => {
  const bot = await channel();
  await bot.inRoom("@Party --mode session: which database?");
  await bot.inRoom("Postgres it is, and I will tell legal");
  await bot.inRoom("@Party decide we use Postgres");
  await bot.inRoom("@Party decide we ship in March");
  const action = await bot.inRoom("@Party action Lee: wrte the migration by Friday");
  await bot.inRoom("March is off");
  bot.scriptRecord((idOf) => ({
    decisions: [{ text: "Postgres", sources: [idOf("Postgres it is")], noted: 1 }],
    actions: [{ text: "Tell legal", sources: [idOf("Postgres it is")], owner: "Sam" }],
    overruled: [
      { noted: 1, source: idOf("which database") },
      { noted: 2, source: idOf("March is off") },
    ],
  }));
  await bot.inRoom("@Party end");
  expect(bot.posts.map(({ text }) => text).join("\n")).toMatch(/took back 1 decision.*\n- we ship in March/);
  expect(await bot.record()).toEqual([
    "we use Postgres",
    "wrte the migration|Lee|2027-01-08",
    "Tell legal|Sam",
  ]);

  await bot.command("due 3 15 Jan");
  await bot.command("assign 4 Morgan");
  const [calls, posts] = [bot.model.requests.length, bot.posts.length];
  await bot.inbox.receive({ ...action, type: "edit", text: action.text.replace("wrte", "write") });
  await bot.workRoom("T");
  expect([bot.model.requests.length, bot.posts.length]).toEqual([calls, posts]);
  const changed = ["we use Postgres", "write the migration|Lee|2027-01-15", "Tell legal|Morgan"];
  expect(await bot.record()).toEqual(changed);
  await bot.inRoom("@Mary anything else?");
  await bot.inRoom("@Party end");
  expect(await bot.record()).toEqual(changed);
});

test("an edit can turn a decision into an action item", async () => {
  const bot = await channel();
  const made = await bot.say("Sam", "@Party decide fix the alert");
  await bot.inbox.receive({ ...made, type: "edit", text: "@Party action Lee: fix the alert" });
  expect(bot.last()).toMatchObject({ notify: { name: "Lee" } });
  expect(await bot.services.memory.list(CHANNEL)).toMatchObject([{ type: "action", text: "fix the alert" }]);
});

test("with memory off only the record has it, and it follows its message", async () => {
  const bot = await channel();
  await bot.services.memory.setOn(CHANNEL, false);
  expect(await bot.command("decide we use Postgres")).toContain("Memory is off");
  bot.scriptRecord(() => ({}));
  await bot.inRoom("@Party --mode session: which database?");
  const made = await bot.inRoom("@Party decide we use Postgres");
  await bot.services.memory.setOn(CHANNEL, true);
  await bot.inRoom("@Party end");
  expect(await bot.record()).toEqual(["we use Postgres"]);
  await bot.inbox.receive({ ...made, type: "edit", text: "@Party decide we use MySQL" });
  await bot.workRoom("T");
  expect(await bot.record()).toEqual(["we use MySQL"]);
  expect(await bot.command("decisions")).toContain("no decisions");
});
