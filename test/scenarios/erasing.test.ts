import { expect, vi } from "vitest";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { StoreFailure } from "../../src/store/store.ts";
import { scriptParrot } from "../core/erasure/parrot.ts";
import type { Spot } from "../fakes/chat.ts";
import { CHAT_SERVICES, eventually, scenario, sighting, voicesOf, type World } from "./world.ts";

const PARTY = "--party installed --mode session";

async function end(world: World, room: Spot) {
  await world.say(room, "Sam", "@Party end");
  await eventually(async () => expect((await world.roomAt(room))?.status).toBe("ended"));
  await world.settled();
}

async function recordOf(world: World, spot: Spot) {
  const { place, opened } = (await world.roomAt(spot))!;
  return (await world.services().records.get(place, opened.at))!.markdown;
}

const memoryOf = async (world: World, { channel }: Spot) => (await world.answer({ channel }, "memory")).text;

/** Not on the disk, in the export or in the prompt of a room that opens now. */
async function expectGone(world: World, { channel }: Spot, word: string) {
  await eventually(async () => expect(sighting(await world.stored(), word)).toBeUndefined());
  await world.settled();
  expect(world.disk().match(word)).toBeNull();
  await world.open(`${PARTY} what now?`, { channel });
  expect(voicesOf(world).at(-1)!.text.match(word)).toBeNull();
}

async function decided(world: World, decision = "We decide on Postgres for the lodger") {
  scriptParrot(world.model);
  const room = await world.open(`${PARTY} which database?`);
  const decisionId = await world.say(room, "Sam", decision);
  const actionId = await world.say(room, "Lee", "I will write the migrtion");
  await end(world, room);
  return { room, decisionId, actionId };
}

scenario(
  "fixing a typo after End changes no decision or action, whatever the model then says",
  async (world) => {
    const { room, decisionId, actionId } = await decided(world);
    const before = await memoryOf(world, room);
    const posts = world.postsIn(room).length;
    await world.chat.edit(actionId, "I will write the migration");
    await eventually(async () => expect(await recordOf(world, room)).toContain("To do: write the migration"));
    await world.chat.edit(decisionId, "We decde on Postgres for the ledger");
    await eventually(async () =>
      expect(await recordOf(world, room)).toMatch(/people made\s+- .*Postgres for the ledger/),
    );
    await world.settled();
    const after = await memoryOf(world, room);
    expect(after).toMatch(
      /decision by Sam\) .*Postgres for the ledger[^]*action by Lee\) To do: write the migration/,
    );
    expect(after.match(/`\d+`/g)).toEqual(before.match(/`\d+`/g));
    expect(world.postsIn(room)).toHaveLength(posts);
  },
);

scenario("a decision follows an edit that changes it, and the host says when one goes", async (world) => {
  const { room, decisionId, actionId } = await decided(world);
  await world.chat.edit(decisionId, "We decide on SQLite after all");
  await eventually(async () => expect(await recordOf(world, room)).toContain("Decided: on SQLite after all"));
  expect(await memoryOf(world, room)).toMatch(/Decided: on SQLite/);
  await expectGone(world, room, "Postgres");

  await world.chat.edit(decisionId, "Never mind");
  await world.posted(room, /held 1 decision/);
  await world.chat.remove(actionId);
  await world.posted(room, /held 1 action item/);
  await world.settled();
  expect((await memoryOf(world, room)) + (await recordOf(world, room))).not.toMatch(/SQLite|migrtion/);
});

scenario("a secret edited out of a message is gone everywhere, and its decision stays", async (world) => {
  const { room, decisionId } = await decided(world, "We decide on Postgres. The password is zqhunter");
  const later = await world.open(`${PARTY} and the password?`, room);
  expect(world.turnsIn(later)[0].text).toContain("zqhunter");
  await world.chat.edit(decisionId, "We decide on Postgres.");
  await expectGone(world, room, "zqhunter");
  expect(await memoryOf(world, room)).toContain("on Postgres");
  expect(await recordOf(world, room)).toContain("Decided: on Postgres");
});

scenario(
  "a fact follows its message, and goes with it or its thread, also from rooms that recalled it",
  async (world) => {
    scriptParrot(world.model);
    const spot = { channel: await world.chat.channel() };
    const fact = await world.say(spot, "Sam", "@Party remember the key is zqhunter");
    await world.posted(spot, /Remembered/);
    const room = await world.open(`${PARTY} what is the key?`, spot);
    await end(world, room);
    expect(await recordOf(world, room)).toContain("zqhunter");
    await world.chat.edit(fact, "@Party remember the key is in zqvault");
    await expectGone(world, spot, "zqhunter");
    expect(await memoryOf(world, spot)).toContain("`1` (fact by Sam) the key is in zqvault");
    await world.chat.remove(fact);
    await expectGone(world, spot, "zqvault");

    const thread = { ...spot, thread: await world.say(spot, "Lee", "A thread of our own") };
    await world.answer(thread, "remember the zqotter");
    await world.chat.destroy(thread);
    await expectGone(world, spot, "zqotter");
  },
);

scenario(
  "deleting the host's echo of a command erases its words and files",
  async (world) => {
    scriptParrot(world.model);
    const room = await world.open(`${PARTY} hello`);
    await world.chat.command(room, "Sam", "my password is zqhunter", [{ name: "a.txt", bytes: "zqfile" }]);
    await world.posted(room, ({ speaker, text }) => speaker !== "Party" && text.includes("zqhunter"));
    await world.settled();
    await world.chat.remove((await world.posted(room, /Sam: my password/)).id);
    await expectGone(world, room, "zq[a-z]{3}");
  },
  { on: ["discord", "web"] },
);

scenario(
  "deleting a remark in an ended retro leaves the other notes, the votes and the actions",
  async (world) => {
    const { chat, model, posted } = world;
    const themes = [
      { title: "Pairing", column: "", notes: [1] },
      { title: "Deploys", column: "", notes: [2, 3] },
    ];
    model.script(({ fields }) => fields.includes("themes") && { json: { themes } });
    const room = await world.open("retro sprint 42");
    await world.say(room, "Sam", "Pairing helped");
    const note = await world.say(room, "Lee", "The zqdeploy broke twice");
    await chat.press(
      await world.postWith(room, "Anonymous note"),
      "Anonymous note",
      "Morgan",
      "Nobody dares to refuse",
    );
    await posted(room, /Your note is in/);
    await world.say(room, "Sam", "@Party next");
    await world.say(room, "Sam", "@Party vote 1");
    const remark = await world.say(room, "Lee", "<@Sam> lunch at the rollback zqcafe?");
    const action = await world.say(room, "Lee", "@Party action add a rollback button in 2 weeks");
    await end(world, room);

    await chat.remove(remark);
    await chat.remove(note);
    await chat.edit(action, "@Party action add an undo button in 3 weeks");
    await expectGone(world, room, "zq[a-z]{3}");
    await eventually(async () => expect(await recordOf(world, room)).toContain("add an undo button · Lee"));
    const record = await recordOf(world, room);
    for (const kept of ["Pairing helped", "Nobody dares to refuse", "1 vote"]) expect(record).toContain(kept);
    const due = /due (\d{4}-\d\d-\d\d)/.exec(record)![1];
    expect(Math.round((Date.parse(due) - Date.now()) / 86_400_000 / 7)).toBe(3);
    expect((await world.answer({ channel: room.channel }, "actions")).text).toContain(
      "add an undo button (Lee",
    );
    await chat.remove(action);
    await posted(room, /held 1 action item/);
  },
);

scenario(
  "what a schedule quoted or was given goes with its message or its person, even with memory off",
  async (world) => {
    const { chat, model } = world;
    scriptParrot(model);
    const quote = "we drop the zqstaging cluster";
    model.script(
      ({ fields }) =>
        fields.includes("challenge") && { json: { nothing_agreed: false, id: 0, quote, challenge: 0 } },
    );
    const spot = { channel: await chat.channel() };
    await world.answer(spot, "memory off", "Morgan");
    const agreed = await world.say(spot, "Lee", `Then ${quote}.`);
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC");
    await world.answer(spot, "schedule anti-consensus-club every Friday at 09:00 UTC : the zqmerger", "Lee");
    for (const [id, word] of [
      [1, "zqstaging"],
      [2, "zqmerger"],
    ] as const) {
      await world.answer(spot, `run ${id}`);
      const { thread } = await world.posted(
        spot,
        ({ speaker, text }) => speaker !== "Party" && text.includes(word),
      );
      await world.settled();
      await end(world, { ...spot, thread });
    }
    await chat.remove(agreed);
    await expectGone(world, spot, "zqstaging");
    const { store } = world.services();
    const { by } = (await store.values.get((await store.values.keys("schedule:"))[1])) as {
      by: { id: string };
    };
    await erasePerson(world.services(), by.id);
    await expectGone(world, spot, "zqmerger");
  },
);

scenario(
  "what was edited or deleted while the bot was down is noticed afterwards",
  async (world) => {
    const { chat } = world;
    const { room, decisionId } = await decided(world, "We decide on zqended");
    const spot = { channel: room.channel };
    const [gone, edited] = [
      await world.say(spot, "Sam", "@Party remember the zqfact"),
      await world.say(spot, "Sam", "@Party remember the zqold one"),
    ];
    await world.say(spot, "Sam", "@Party remember the kept fact");
    const first = await world.say(spot, "Sam", "@Party with Vex: the zqfirst");
    await world.posted({ ...spot, thread: first }, /Noted/);
    const opened = await world.open("with Dana: the zqopener", spot);
    await world.kill();
    for (const id of [decisionId, gone, first, opened.opener.id]) await chat.remove(id);
    await chat.edit(edited, "@Party remember the new one");
    await world.start();
    await expectGone(world, spot, "zq[a-z]{3}");
    expect(await memoryOf(world, spot)).toMatch(/write the migrtion[^]*the new one[^]*the kept fact/);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "forgetting a decision takes the party's note of it, and a later End does not bring it back",
  async (world) => {
    const { room } = await decided(world, "We decide on zqforget");
    const memory = await memoryOf(world, room);
    expect(memory).toMatch(/outcome.*zqforget/);
    await world.answer({ channel: room.channel }, `forget ${/`(\d+)` \(decision/.exec(memory)![1]}`);
    await world.open(`${PARTY} which database, again?`, room);
    expect(voicesOf(world).at(-1)!.text).not.toContain("zqforget");
    await world.say(room, "Sam", "@Party more");
    await end(world, room);
    expect(await recordOf(world, room)).not.toContain("Decided");
    expect(await memoryOf(world, room)).toMatch(/^(?![^]*\(decision)[^]*To do/);
  },
);

scenario(
  "a new record supersedes the old, unless the model is down; End can then be tried again",
  async (world) => {
    const { room } = await decided(world);
    let isDown = true;
    world.model.script(({ schema }) => isDown && schema && { error: { status: 403 } });
    await world.say(room, "Sam", "@Splinter Cancel all that");
    await world.say(room, "Sam", "We decide on SQLite");
    await end(world, room);
    const failed = await world.posted(room, /earlier one stands/);
    expect(await recordOf(world, room)).toContain("Decided: on Postgres");

    isDown = false;
    await world.chat.press(failed, "End", "Lee");
    await world.posted(room, /no longer remembers 1 decision and 1 action item[^]*Postgres[^]*migrtion/);
    await world.settled();
    expect((await memoryOf(world, room)).match(/(Decided|To do): \w+ \w+/g)).toEqual(["Decided: on SQLite"]);
    expect((await world.answer(room, "end")).text).toContain("has ended");
  },
);

scenario(
  "a meeting's Accept after End reaches the record, and outlasts edits to the request",
  async (world) => {
    const { chat, model, posted } = world;
    const item = {
      question: "What do we charge for?",
      options: ["Seats", "Usage"],
      experts: ["Winston", "John"],
      depends_on: [],
    };
    const agenda = { topic: "Plan", goal: "", constraints: [], assumptions: [], unclear: [], items: [item] };
    const lists = { reasons: ["Fair."], evidence: [], concerns: [], questions: [] };
    model.script(({ fields }) => fields.includes("items") && { json: agenda });
    model.script(
      ({ fields }) =>
        fields.includes("position") && { json: { position: "A", confidence: "high", say: "So.", ...lists } },
    );
    const channel = await chat.channel();
    const thread = await world.say({ channel }, "Sam", "@Party meeting which zqotter comes first?");
    const room = { channel, thread };
    await chat.edit(thread, "@Party meeting what do we chrage for?");
    const drafts = () => model.requests.filter(({ fields }) => fields.includes("items"));
    await eventually(() => expect(drafts().at(-1)!.text).toContain("chrage"));
    await world.settled();
    // None from the old words, while they were being erased.
    expect(drafts()).toHaveLength(2);
    await chat.press(await posted(room, ({ buttons }) => buttons.includes("Start")), "Start", "Sam");
    const verdict = await posted(room, /Consensus/);
    await end(world, room);
    await chat.press(verdict, verdict.buttons[0], "Lee");
    await posted(
      room,
      ({ file }) => file?.name.endsWith(".md") && /Lee accepted|ccepted by Lee/.test(file.text),
    );
    await world.settled();

    await chat.edit(thread, "@Party meeting what do we charge for?");
    await eventually(async () => expect(await world.stored()).not.toContain("chrage"));
    await world.settled();
    expect(await recordOf(world, room)).toMatch(/Lee[^]*Winston/);
    await chat.edit(thread, "@Party meeting how should the team plan be priced?");
    await eventually(async () => expect(await recordOf(world, room)).toMatch(/was edited[^]*Lee[^]*Winston/));
    expect(await world.stored()).not.toContain("charge");
    expect(await memoryOf(world, room)).toMatch(/decision by Lee.*Seats/);
  },
);

scenario(
  "a `remember` that is run again after a crash is stored once",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    const { store } = world.services();
    const real = { ...store.values };
    // It stops just before the message is marked as handled.
    const fail = () => Promise.reject(new StoreFailure("Killed."));
    store.values.set = (key, value) => (key.startsWith("handled:") ? fail() : real.set(key, value));
    store.values.delete = (key) => (key.startsWith("unhandled:") ? fail() : real.delete(key));
    await world.chat.say(spot, "Sam", "@Party remember we deploy on Tuesdays");
    await eventually(() => expect(world.logs.join()).toContain("Killed."));
    await world.restart();
    await world.posted(spot, /Remembered as `1`/);
    expect(await memoryOf(world, spot)).toContain("remembers 1 entry");
  },
  { on: CHAT_SERVICES },
);

scenario(
  "a record that has outlasted its transcript still follows a deletion",
  async (world) => {
    scriptParrot(world.model);
    const room = await world.open(`${PARTY} which database?`);
    const decision = await world.say(room, "Sam", "We decide on zqexpired");
    await world.say(room, "Lee", "I will write the migration");
    await world.say(room, "Sam", "@Party end");
    await eventually(async () => expect(await world.roomAt(room)).toBeUndefined());
    await world.chat.remove(decision);
    await world.posted(room, /held 1 decision/);
    await expectGone(world, room, "zqexpired");
    expect(await memoryOf(world, room)).toContain("write the migration");
  },
  { on: CHAT_SERVICES, env: { PARTY_TRANSCRIPT_DAYS: "0.000001" } },
);

scenario("a deleted channel leaves nothing behind", async (world) => {
  const { room } = await decided(world);
  await world.answer({ channel: room.channel }, "remember the zqfact");
  await world.chat.destroy({ channel: room.channel });
  await eventually(async () => expect(await world.stored()).not.toMatch(/zqfact|Postgres/));
});

scenario(
  "a proposal that someone took loses the words of a deleted note, and stays theirs",
  async (world) => {
    const { chat, model, posted } = world;
    model.script(
      ({ fields }) =>
        fields.includes("themes") && { json: { themes: [{ title: "Keys", column: "", notes: [1, 2] }] } },
    );
    model.script(({ fields }) => fields.join() === "actions" && { json: { actions: ["Rotate zqhunter"] } });
    const room = await world.open("retro sprint 43");
    const note = await world.say(room, "Sam", "The key zqhunter leaked");
    await world.say(room, "Lee", "Nobody noticed");
    await world.say(room, "Sam", "@Party next");
    await world.say(room, "Sam", "@Party next");
    await chat.press(await posted(room, /Rotate zqhunter/), "I'll take 1", "Lee", "in 2 weeks");
    await world.settled();
    await chat.remove(note);
    await expectGone(world, room, "zqhunter");
    expect((await world.answer({ channel: room.channel }, "actions")).text).toMatch(/Rotate .*…/);
  },
  { on: ["web"] },
);

scenario(
  "a scrub is owed before a deleted message leaves the store",
  async (world) => {
    const room = await world.open(`${PARTY} hello`);
    const message = await world.say(room, "Lee", "The zqsafe opens on Fridays");
    const { store } = world.services();
    const oweScrub = store.oweScrub.bind(store);
    const wasStored: boolean[] = [];
    vi.spyOn(store, "oweScrub").mockImplementation(async () => {
      await oweScrub();
      wasStored.push((await world.stored()).includes("zqsafe"));
    });
    await world.chat.remove(message);
    await world.settled();
    expect([wasStored, (await world.stored()).includes("zqsafe")]).toEqual([[true], false]);
  },
  { on: ["slack"] },
);
