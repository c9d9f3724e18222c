import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/digest.ts";
import { erasePerson } from "../../../src/core/erasure/person.ts";
import { groupByWords } from "../../../src/features/retro/by-words.ts";
import { minutesOf } from "../../../src/features/retro/minutes.ts";
import { pointsOf } from "../../../src/features/retro/points.ts";
import { holdBack, type ModelRequest } from "../../fakes/model/model.ts";
import { iso, restoreClockAfterEach, setClock } from "../schedule/clock.ts";
import { CHANNEL, handDrivenBot } from "../schedule/hand-driven-bot.ts";

restoreClockAfterEach();

const SUBJECTS = ["deploys", "alerts", "reviews", "meetings", "onboarding"];
const isSorting = ({ fields }: ModelRequest) => fields.includes("themes");

/** Groups by subject, as a good model would. */
function bySubject(request: ModelRequest) {
  const notes = [...request.text.matchAll(/<note id="(\d+)">\n(.*)/g)];
  const about = (title: string) =>
    notes.filter(([, , text]) => text.includes(title)).map(([, id]) => Number(id));
  return (
    isSorting(request) && {
      json: { themes: SUBJECTS.map((title) => ({ title, column: "", notes: about(title) })) },
    }
  );
}

/** A retro in the thread `T`, which already holds `earlier`. */
async function retro(words = "", earlier: string[] = [], settings?: Record<string, string>) {
  const bot = await handDrivenBot(settings);
  bot.model.script(bySubject);
  const messages = earlier.map((text) => bot.write("Lee", text, { thread: "T" }));
  async function command(text: string, name = "Sam") {
    const answer = await bot.command(text, name, "T");
    await bot.workRoom("T");
    return answer;
  }
  const answer = await command(`retro ${words}`);
  const themes = async () =>
    minutesOf((await bot.room("T"))!).data.themes as { title: string; votes: number; notes: string[] }[];
  return { ...bot, messages, answer, command, themes, last: () => bot.posts.at(-1)!.text };
}

const many = (count: number) =>
  Array.from({ length: count }, (_, at) => `Our ${SUBJECTS[at % 5]} took ${at} hours`);

test("anonymous notes leave the same log whoever sent them, in whatever order", async () => {
  async function logOf(notes: string[][]) {
    setClock("2027-01-06T12:00Z");
    const bot = await retro();
    for (const [name, text] of notes)
      expect(await bot.command(`anonymous note ${text}`, name)).toContain("is in");
    const lines = await bot.services.store.lists.read("room:slack/W/C/T");
    expect(JSON.stringify(bot.posts)).not.toContain("deploys");
    // A step's id is random.
    return JSON.stringify(lines).replace(/"step:[\w-]+"/g, "0");
  }
  const log = await logOf([
    ["Ash", "deploys scare me"],
    ["Kim", "same"],
    ["Kim", "alerts lie"],
    ["Ash", "same"],
  ]);
  expect(log).toBe(
    await logOf([
      ["Bo", "same"],
      ["Bo", "alerts lie"],
      ["Jo", "same"],
      ["Jo", "deploys scare me"],
    ]),
  );
  expect(log.match(/"same"/g)).toHaveLength(2);
});

test("a persona who is asked during writing has not seen the hidden notes, and the others keep quiet", async () => {
  const bot = await retro();
  await bot.command("anonymous note deploys scare me");
  await bot.command("signed note alerts scare me");
  await bot.say("Lee", "what does everyone think of our reviews?", "T");
  await bot.say("Lee", "@Mary what counts as a note?", "T");
  await bot.command("more");
  expect(bot.model.requests.map(({ speakers }) => speakers)).toEqual([["Mary"]]);
  expect([...bot.model.requests, ...bot.model.readings].map(({ text }) => text).join()).not.toContain(
    "scare",
  );
  // Ending early loses none of them.
  expect((await bot.themes()).flatMap(({ notes }) => notes)).toEqual([
    "alerts scare me",
    "what does everyone think of our reviews?",
    "deploys scare me",
  ]);
});

test("a deadline that is days away holds the room open, and then closes writing", async () => {
  setClock("2027-01-06T12:00Z");
  const bot = await retro("sprint 42 until Monday 17:00", many(6));
  expect(bot.posts[1].text).toContain("Mon 11 Jan 2027, 17:00 (Europe/Berlin)");
  setClock("2027-01-10T12:00Z");
  const next = (await bot.workRoom("T"))!;
  expect(iso(next)).toBe("2027-01-11T16:00");
  setClock(next);
  expect(await bot.command("anonymous note too late")).toContain("writing is closed");
  expect(bot.last()).toContain("6 notes in 5 themes");
  await bot.command("deadline in 2 hours");
  setClock((await bot.workRoom("T"))!);
  await bot.workRoom("T");
  expect(bot.posts.some(({ text }) => text.startsWith("Nobody voted"))).toBe(true);
});

test("an unclear deadline is asked about, and words that are no date stay in the topic", async () => {
  const bot = await retro("sprint 42 until Friday at 5");
  expect(bot.answer).toContain("5am or 5pm");
  expect(await bot.command("retro --until whenever")).toContain("cannot read");
  await bot.command("retro why the outage lasted until launch");
  expect(bot.posts[0].text).toContain("until launch");
  expect(bot.posts[1].text).toContain("Incident post-mortem");
  expect(await bot.command("retro")).toContain("under way");
  await bot.command("next");
  expect(bot.last()).toContain("no notes yet");
  expect(await bot.command("anonymous note still open")).toContain("is in");
});

test("whatever numbers the model gives, each note is in exactly one theme", async () => {
  const bot = await retro("", many(6));
  const themes = [
    { title: "Twice", column: "try", notes: [1, 1, 2, 0, 7, -3, 2.5] },
    { title: "Again", column: "Nowhere", notes: [2, 3] },
    { title: "Invented", column: "", notes: [99] },
  ];
  bot.model.script((request) => isSorting(request) && { json: { themes } });
  await bot.command("close writing");
  const [a, b, c, ...rest] = many(6);
  expect(await bot.themes()).toMatchObject([
    { title: "Twice", column: "Try", notes: [a, b] },
    { title: "Again", column: undefined, notes: [c] },
    { title: "Other notes", notes: rest },
  ]);
  // Two people pressed the button together.
  expect(await bot.command("close writing", "Lee")).toContain("closed");
  expect(await bot.command("vote 1 2")).toContain("**Twice** and **Again**");
});

test("a note that is deleted during the vote goes, with the model's words, and the votes stay", async () => {
  const bot = await retro("", ["deploys need a secret handshake", ...many(6)]);
  await bot.command("next");
  await bot.command("vote 1");
  await bot.inbox.receive({ type: "delete", place: { ...CHANNEL, thread: "T" }, id: bot.messages[0].id });
  await bot.command("next");
  await bot.command("next");
  expect((await bot.themes())[0]).toMatchObject({ votes: 1, notes: [many(6)[0], many(6)[5]] });
  expect(JSON.stringify(await bot.services.store.lists.read("room:slack/W/C/T"))).not.toContain("handshake");
  expect(bot.last()).toContain("What will we change?");
});

test("a typed vote is not repeated in public, unless it takes one back", async () => {
  const bot = await retro("", many(6));
  await bot.command("next");
  const before = bot.posts.length;
  await bot.say("Lee", "@Party vote 1 2", "T");
  expect(bot.posts).toHaveLength(before);
  expect((await bot.themes()).map(({ votes }) => votes)).toEqual([1, 1, 0, 0, 0]);
  await bot.say("Lee", "@Party vote 2", "T");
  expect(bot.last()).toBe("Your vote for **alerts** is taken back.");
});

test("the proposals wait for a pause in the talk and hear it, and the record hears who took one", async () => {
  setClock("2027-01-06T12:00Z");
  const bot = await retro("", many(6));
  const isProposing = ({ fields }: ModelRequest) => fields.join() === "actions";
  bot.model.script((request) => isProposing(request) && { json: { actions: ["Name an owner"] } });
  await bot.command("next");
  await bot.command("next");
  setClock("2027-01-06T12:04Z");
  await bot.say("Lee", "Nobody owns staging", "T");
  const due = (await bot.workRoom("T"))!;
  expect([iso(due), bot.model.requests.filter(isProposing)]).toEqual(["2027-01-06T12:09", []]);
  setClock(due);
  await bot.workRoom("T");
  const [{ text }] = bot.model.requests.filter(isProposing);
  expect([text.includes("Nobody owns staging"), text.includes("<last-time>")]).toEqual([true, false]);

  expect(await bot.command("take action 1 due: Friday", "Lee")).toMatch(
    /^Lee took proposal 1: Name an owner \(Lee, due Fri 8 Jan 2027\)/,
  );
  await bot.command("end");
  expect(bot.model.requests.find(({ fields }) => fields.includes("takeaways"))?.text).toMatch(
    /<noted>\n.*by Lee.*Name an owner/,
  );
});

test("a deleted note's words leave an action item that a model proposed, but not one that a person typed", async () => {
  setClock("2027-01-06T12:00Z");
  const bot = await retro("", ["deploys need the zebra handshake", ...many(6)]);
  const actions = ["Retire the zebra handshake"];
  bot.model.script(({ fields }) => fields.join() === "actions" && { json: { actions } });
  for (const command of ["next", "next", "next", "take action 1 Friday"]) await bot.command(command);
  await bot.command("action document the zebra handshake due: Friday");
  await bot.inbox.receive({ type: "delete", place: { ...CHANNEL, thread: "T" }, id: bot.messages[0].id });
  await bot.command("end");
  const { place, opened } = (await bot.room("T"))!;
  expect((await bot.services.records.get(place, opened.at))!.data.actionItems).toMatchObject([
    { text: expect.stringMatching(/^Retire (?!.*zebra).*\[…\]/), owner: "Sam" },
    { text: "document the zebra handshake", owner: "Sam" },
  ]);
});

test("an action item needs an owner who is here and a clear date", async () => {
  setClock("2027-01-06T12:00Z");
  const bot = await retro("", many(2));
  expect(await bot.command("action fix the alert by 3/4")).toContain("Which is the month");
  expect(await bot.command("action Pat: fix the alert by Friday")).toContain("Whose is it?");
  await bot.command("action Lee to sort alerts by team by Friday");
  await bot.command("action talk to support in 90 minutes");
  expect(await bot.command("actions")).toMatch(
    /talk to support \(Sam, due Wed 6 Jan.*\n.*sort alerts by team \(Lee, due Fri 8 Jan/,
  );
  expect(iso((await bot.workReminders())!)).toBe("2027-01-06T13:30");
});

test("ten times the notes cost about ten times the tokens, and none is lost", async () => {
  async function tokensFor(count: number) {
    const bot = await retro("", many(count));
    await bot.command("next");
    await bot.command("next");
    const themes = await bot.themes();
    expect(themes.map(({ title }) => title).sort()).toEqual(SUBJECTS.toSorted());
    expect(themes.flatMap(({ notes }) => notes).sort()).toEqual(many(count).sort());
    expect(bot.posts.find(({ documents }) => documents)!.documents![0].text.match(/^- /gm)).toHaveLength(
      count,
    );
    return bot.model.requests.reduce((sum, { text }) => sum + text.length, 0);
  }
  expect(await tokensFor(2_000)).toBeLessThan(12 * (await tokensFor(200)));
});

test.each([
  ["fails", {}],
  ["is the offline voice", { PARTY_MODEL: "offline" }],
])("a retro reaches its action items when the model %s", async (_, settings) => {
  const bot = await retro("", many(1_200), settings);
  bot.model.script(() => ({ error: { status: 400 } }));
  await bot.command("next");
  expect(bot.posts.some(({ text }) => text.includes("by the words that they share"))).toBe(true);
  expect(bot.model.requests.filter(isSorting).length).toBeLessThan(8);
  await bot.command("next");
  const themes = await bot.themes();
  expect(themes.map(({ title }) => title.toLowerCase()).sort()).toEqual(SUBJECTS.toSorted());
  expect(themes.flatMap(({ notes }) => notes)).toHaveLength(1_200);
  await bot.command("next");
  expect(bot.last()).toContain("Add an action item");
});

test("grouping by words puts no text in two groups, and makes no empty one", () => {
  const text = fc
    .array(fc.oneof(fc.constantFrom(...SUBJECTS, "会議が多い"), fc.string()))
    .map((words) => words.join(" "));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 30, size: "max" }), (texts) => {
      const groups = groupByWords(texts, 8);
      const members = groups.flatMap((group) => group.members);
      expect(new Set(members).size).toBe(members.length);
      expect(members.every((at) => at in texts) && groups.every((group) => group.members.length > 0)).toBe(
        true,
      );
      expect(groups.length).toBeLessThanOrEqual(8);
    }),
  );
});

test("a switch of cast keeps the retro and its hidden notes", async () => {
  const bot = await retro();
  await bot.command("anonymous note deploys scare me");
  expect(await bot.command("meeting on pricing")).toContain("under way");
  await bot.command("switch anti-consensus-club");
  expect(bot.model.requests).toEqual([]);
  await bot.command("next");
  expect(bot.posts.flatMap(({ speaker }) => speaker?.name ?? []).sort()).toEqual([
    "Fern",
    "Killjoy",
    "Level",
    "Wildcard",
  ]);
  expect((await bot.themes())[0].notes).toEqual(["deploys scare me"]);
});

test("with nobody there, the topic and the files are the notes and it runs to its record", async () => {
  const bot = await retro("--non-interactive - deploys broke\n- alerts lied\n- deploys were slow");
  expect(await bot.themes()).toMatchObject([
    { notes: ["deploys broke", "deploys were slow"] },
    { notes: ["alerts lied"] },
  ]);
  expect(bot.posts.find(({ documents }) => documents)?.documents?.[0].text).toContain("alerts lied");
});

test.each([
  ["- slow deploys\n- loud alerts", ["slow deploys", "loud alerts"]],
  ["Went well: pairing\nWent badly: deploys", ["Went well: pairing", "Went badly: deploys"]],
  [
    "Went well:\n- pairing\n- CI: faster\nWent badly: deploys\n- alerts",
    ["Went well: pairing", "Went well: CI: faster", "Went badly: deploys", "alerts"],
  ],
  [
    "Went well:\n- pairing\nWhat I would rather not see again next sprint:\n- alerts",
    ["Went well: pairing", "What I would rather not see again next sprint:", "alerts"],
  ],
  ["Good:\n- pairing\nBad:\n1. deploys\n2. alerts", ["Good: pairing", "Bad: deploys", "Bad: alerts"]],
  ["Deploys are slow.\nI waited an hour.", ["Deploys are slow.\nI waited an hour."]],
])("%j makes these notes", (text, notes) => {
  expect(pointsOf(text).filter(Boolean)).toEqual(notes);
});

test("a signed note goes when its writer takes it back or is erased, with all that repeated it", async () => {
  const bot = await retro("", many(6));
  const stored = async () =>
    JSON.stringify([
      await bot.services.store.lists.read("room:slack/W/C/T"),
      await bot.services.memory.list(CHANNEL),
    ]);
  await bot.command("signed note deploys need a walrus", "Kim");
  const withdraw = `withdraw note ${sha256("deploys need a walrus").slice(0, 8)}`;
  expect(await bot.command(withdraw, "Lee")).toContain("not there");
  expect(await bot.command(withdraw, "Kim")).toContain("deploys need a walrus");
  expect(await stored()).not.toContain("walrus");

  await bot.command("signed note deploys need the zebra handshake", "Kim");
  const themes = [{ title: "Striped rituals", column: "", notes: [7] }];
  bot.model.script((request) => isSorting(request) && { json: { themes } });
  bot.model.script(({ speakers }) => speakers.length > 0 && "Why do deploys need the zebra handshake?");
  for (const command of ["next", "next", "next"]) await bot.command(command);
  expect(await stored()).toMatch(/zebra[^]*retro-themes/);
  await erasePerson(bot.services, "id-Kim");
  expect(await stored()).not.toMatch(/zebra|Striped|Kim/);
});

test("a vote that comes while the notes are grouped again keeps the themes as they are", async () => {
  const bot = await retro("", many(6));
  await bot.command("next");
  const before = await bot.themes();
  const gate = holdBack();
  const json = JSON.stringify({ themes: [{ title: "All", column: "", notes: [1, 2, 3, 4, 5, 6] }] });
  bot.model.script((request) => isSorting(request) && { chunks: ["", gate, json] });
  const regrouping = bot.command("regroup make it one");
  await bot.model.waitFor(({ text }) => text.includes("<advice>"));
  await bot.inbox.receive({ ...bot.write("Lee", "@Party vote 1", { thread: "T" }), type: "message" });
  gate.release();
  await regrouping;
  expect(bot.last()).toContain("Someone has voted");
  expect(await bot.themes()).toEqual(before.with(0, { ...before[0], votes: 1 }));
});

test("what the model failed at can be tried again, and a late note joins a theme without it", async () => {
  const bot = await retro("", many(10));
  const press = (label: string) =>
    bot.command(
      bot.posts.flatMap(({ buttons = [] }) => buttons).findLast((button) => button.label === label)!.command,
    );
  const failing = () => bot.model.script(() => ({ error: { status: 400 } }));
  let mend = failing();
  await bot.command("next");
  await bot.say("Lee", "Those alerts woke me", "T");
  await bot.workRoom("T");
  expect(bot.last()).toMatch(/1 late note joins \*\*\d. Alerts/);
  await press("Try again");
  expect(bot.last()).toContain("could not group the notes again");
  mend();
  await press("Try again");
  expect(bot.last()).toMatch(/^Grouped again: 11 notes in 5 themes.\n\n\*\*1. alerts/);

  await bot.command("next");
  mend = failing();
  await bot.command("next");
  expect(bot.last()).toContain("Add an action item");
  mend();
  bot.model.script(({ fields }) => fields.join() === "actions" && { json: { actions: ["Name an owner"] } });
  await press("Try again");
  expect(bot.last()).toContain("1. Name an owner");
});

test("with memory off, a proposal that is taken in plain words is still in the record", async () => {
  const bot = await retro("", many(6));
  await bot.command("memory off", "Morgan");
  expect(await bot.services.memory.isOn(CHANNEL)).toBe(false);
  bot.model.script(({ fields }) => fields.join() === "actions" && { json: { actions: ["Name an owner"] } });
  bot.model.read({ mine: { to: "host", commands: ["take action 1"] } });
  for (const command of ["next", "next", "next"]) await bot.command(command);
  await bot.say("Lee", "that one is mine", "T");
  await bot.workRoom("T");
  await bot.command("end");
  const record = bot.posts.at(-1)!.documents![0].text;
  expect([record.includes("Name an owner · Lee"), record.includes("nobody took")]).toEqual([true, false]);
});
