import { expect } from "vitest";
import { erasureParts } from "../../src/app/stored-kinds.ts";
import { createInbox } from "../../src/core/commands/inbox.ts";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { holdBack } from "../fakes/model/model.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { csvOf, customers } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { CHAT_SERVICES, eventually, partyFiles, scenario, speakersOf, voicesOf } from "./world.ts";

scenario(
  "Try again repeats the request for those who failed, once, and not after the talk has moved on",
  async (world) => {
    const { chat, model } = world;
    const failVex = () => model.script(({ speakers }) => speakers[0] === "Vex" && { error: { status: 403 } });
    let mend = failVex();
    const room = await world.open("code-review-crew is rate limiting enough?");
    mend();
    const failed = { ...(await world.posted(room, /Vex could not answer/)) };
    const [calls, turns] = [voicesOf(world).length, world.turnsIn(room).length];
    await Promise.all([chat.press(failed, "Try again", "Sam"), chat.press(failed, "Try again", "Lee")]);
    await world.settled();
    expect(voicesOf(world).slice(calls)).toMatchObject([{ speakers: ["Vex"] }]);
    expect(speakersOf(world.turnsIn(room).slice(turns))).toEqual(["Vex"]);

    mend = failVex();
    await world.say(room, "Sam", "@Vex take that apart");
    mend();
    const second = world.postsIn(room).at(-1)!;
    expect(second.buttons).toEqual(["Try again"]);
    await world.say(room, "Sam", "@Dana what about you?");
    expect(second.buttons).toEqual([]);
    expect(await world.posted(room, /Vex could not answer[^]*Asked again/)).toMatchObject({ buttons: [] });
  },
  { on: ["web"] },
);

const codes = Array.from({ length: 24 }, (_, index) => `p${index}`);
const CROWD = `party_groups = [{ id = "crowd", members = ${JSON.stringify(codes)} }]
party_members = [${codes.map((code) => `{ code = "${code}", name = "${code} ${"la ".repeat(22)}" }`).join()}]`;

const AGENDA = {
  topic: "Plan",
  goal: "",
  constraints: [],
  assumptions: [],
  unclear: [],
  items: [{ question: "A trial?", options: ["Yes", "No"], experts: ["Winston", "John"], depends_on: [] }],
};

scenario(
  "Try again works in a meeting, a retro, an audit and a review",
  async (world) => {
    const { chat, model } = world;
    const down = () => model.script(() => ({ error: { status: 403 } }));
    /** Presses the newest Try again twice, once the model is back. */
    async function tryAgain(room, mend) {
      await world.settled();
      mend();
      const failed = world.postsIn(room).findLast(({ buttons }) => buttons?.includes("Try again"))!;
      const [pressed, before] = [{ ...failed }, world.postsIn(room).length];
      await Promise.all([chat.press(pressed, "Try again", "Sam"), chat.press(pressed, "Try again", "Sam")]);
      await world.settled();
      expect(failed).toMatchObject({ text: expect.stringContaining("Asked again"), buttons: [] });
      return world.postsIn(room).slice(before);
    }

    model.script(({ fields }) => fields.includes("items") && { json: AGENDA });
    const opinion = { position: "A", reasons: [], evidence: [], confidence: "high", say: "Yes." };
    model.script(
      ({ fields }) => fields.includes("position") && { json: { ...opinion, concerns: [], questions: [] } },
    );
    let mend = down();
    const meeting = await world.open("meeting a trial?");
    await tryAgain(meeting, () => {});
    expect(await tryAgain(meeting, mend)).toMatchObject([{ text: expect.stringContaining("A trial?") }]);
    mend = down();
    await world.say(meeting, "Sam", "@Party next");
    expect((await tryAgain(meeting, mend)).at(-1)?.text).toContain("Consensus");

    const retro = await world.open("retro sprint 42");
    await world.say(retro, "Sam", "Deploys were slow");
    mend = down();
    await world.say(retro, "Sam", "@Party next");
    expect(speakersOf(await tryAgain(retro, mend))).toEqual(expect.arrayContaining(["Mary", "Splinter"]));

    const audit = await world.open("audit --rounds 1 the payment plan");
    mend = down();
    await world.say(audit, "Sam", "@Party next");
    expect(speakersOf(await tryAgain(audit, mend))).toEqual(expect.arrayContaining(["Auberon", "Nell"]));

    mend = down();
    const review = await world.open("code-review-crew ```js\nconst total = price * 2;\n```");
    expect(speakersOf(await tryAgain(review, mend))).toContain("Vex");
  },
  { on: ["web"] },
);

scenario(
  "End takes the buttons that need an open room off every post, with one update each",
  async (world) => {
    const { chat, model } = world;
    const inThread = (room) => world.postsIn(room).filter((post) => post !== room.opener && !post.onlyFor);
    const buttonsIn = (room) => inThread(room).flatMap(({ buttons }) => buttons);
    async function buttonsAfterEnd(room) {
      const before = inThread(room).map((post) => ({ post, was: { ...post } }));
      await world.say(room, "Sam", "@Party end");
      for (const { post, was } of before) {
        expect(post.text).toBe(was.text);
        expect((post.updates ?? 0) - (was.updates ?? 0)).toBe(
          post.buttons.length < was.buttons.length ? 1 : 0,
        );
      }
      return buttonsIn(room);
    }
    async function buttonsAfterReopening(room) {
      await chat.press(room.opener, "Reopen", "Sam");
      await world.settled();
      return buttonsIn(room);
    }

    const retro = await world.open("retro sprint 42");
    await world.say(retro, "Sam", "@Party next");
    await world.posted(retro, /writing stays open/);
    expect(await buttonsAfterEnd(retro)).toEqual([]);
    expect(await buttonsAfterReopening(retro)).toEqual(["Signed note", "Anonymous note", "Close writing"]);

    cutAs(world, ["Everyone", []]);
    const table = { name: "customers.csv", bytes: csvOf(customers(12)) };
    const focus = await world.open("focus would you pay?", { files: [table] });
    await world.say(focus, "Sam", "", { files: [{ name: "notes.md", bytes: "One of them runs a bakery." }] });
    expect(buttonsIn(focus)).toHaveLength(3);
    expect(await buttonsAfterEnd(focus)).toEqual(["Keep them"]);
    expect(await buttonsAfterReopening(focus)).toEqual(["Keep them"]);

    for (const unclear of [[], [{ question: "For whom?", answers: ["All", "Some"] }]]) {
      model.script(({ fields }) => fields.includes("items") && { json: { ...AGENDA, unclear } });
      const meeting = await world.open("meeting: a trial?");
      expect(buttonsIn(meeting)).toContain(unclear.length > 0 ? "Some" : "Start");
      expect(await buttonsAfterEnd(meeting)).toEqual([]);
    }

    // Its result has a file after the words that carry the buttons.
    const audit = await world.open("audit --rounds 1 --steer auto the payment plan");
    const others = buttonsIn(audit).filter((label) => label !== "End");
    expect(buttonsIn(audit)).toContain("End");
    expect(await buttonsAfterEnd(audit)).toEqual(others);
  },
  { on: ["slack"] },
);

scenario(
  "help fits the place and the phase",
  async (world) => {
    const room = await world.open("with Dana, Vex ship it?");
    const helpIn = async (spot, words = "help") => (await world.answer(spot, words)).text;
    expect(await helpIn({ channel: room.channel })).toContain("opens a room");
    const inRoom = await helpIn(room);
    expect(inRoom).toMatch(/@Dana[^]*summon/);
    expect(inRoom).not.toMatch(/`vote|`import|`next|`resume/);
    expect((await world.answer(room, "who")).text).toMatch(/Mode `session`.*Memory o/);
    await world.say(room, "Sam", "@Party end");
    expect(await helpIn(room)).toContain("has ended");
    const retro = await world.open("retro sprint 42");
    expect(await helpIn(retro)).toMatch(/^This retro is taking notes(?![^]*`vote)/);
    await world.say(retro, "Sam", "- Deploys were slow\n- Pairing helped\n- Alerts woke me\n- Docs rot");
    await world.say(retro, "Sam", "@Party next");
    expect(await helpIn(retro)).toMatch(/^Voting is open[^]*Retros[^]*`vote[^]*In a room/);
    const review = await world.open("code-review-crew");
    expect(await helpIn(review)).toMatch(/^Paste a diff(?![^]*`post)[^]*`dismiss/);
    expect(await helpIn(room, "help all")).toMatch(/\*\*Retros\*\*, such as `retro sprint 42`\n- `retro/);
  },
  { on: ["web"] },
);

scenario(
  "the closing words are posted even if their files are refused",
  async (world) => {
    const room = await world.open("with Vex ship it?");
    (world.chat as FakeSlack).knobs.before = (method) =>
      method === "files.completeUploadExternal" ? "blocked_file_type" : undefined;
    await world.say(room, "Sam", "@Party end");
    expect(world.postsIn(room).filter(({ text }) => text.startsWith("**Record"))).toHaveLength(1);
    expect(world.postsIn(room).filter(({ file }) => file)).toEqual([]);
  },
  { on: ["slack"] },
);

scenario(
  "the opener's buttons follow the room, across a restart, and a double press is one",
  async (world) => {
    const { chat, model } = world;
    const room = await world.open("with Vex ship it?");
    const { opener } = room;
    const first = { ...opener };
    expect(opener.buttons).toEqual(["More", "End"]);
    async function press(...labels: string[]) {
      for (const label of labels) await chat.press(opener, label, "Lee");
      await world.settled();
    }

    const answer = holdBack();
    model.once({ chunks: [answer, "Once more."] });
    await chat.press(opener, "More", "Sam");
    await eventually(() => expect(voicesOf(world)).toHaveLength(2));
    await chat.press(opener, "More", "Sam");
    await eventually(() => expect(opener.buttons).toEqual(["More", "End", "Stop"]));
    expect(voicesOf(world)).toHaveLength(2);

    await press("Stop");
    answer.release();
    expect(opener).toMatchObject({ text: `${first.text}\n\nStopped by Lee.`, buttons: ["More", "End"] });
    const { updates } = opener;
    await world.restart();
    await world.settled();
    expect([opener.updates, voicesOf(world).length]).toEqual([updates, 2]);
    await press("End");
    expect(opener).toMatchObject({ text: `${first.text}\n\nEnded by Lee.`, buttons: ["Reopen"] });
    await press("Reopen");
    expect(opener).toMatchObject({ text: first.text, buttons: first.buttons, pings: [] });
    expect((await world.roomAt(room))!.status).toBe("open");
  },
);

scenario(
  "an update brings back no erased topic",
  async (world) => {
    const room = await world.open("with Vex shall we buy Zanzibar Holdings?");
    const sam = (await world.roomAt(room))!.opened.by.id;
    await erasePerson(erasureParts(world.services().store), sam);
    await world.say(room, "Lee", "@Party stop");
    expect(room.opener.text).toContain("Stopped by Lee");
    expect(room.opener.text).not.toMatch(/Zanzibar|Sam/);
    expect(await world.stored()).not.toContain("Zanzibar");
  },
  { on: ["slack"] },
);

scenario("a sign shows who is still thinking, until their turn", async (world) => {
  const { chat } = world;
  const answer = holdBack();
  world.model.script(({ speakers }) => speakers[0] === "Vex" && { chunks: [answer, "No."] });
  await world.begin("with Vex, Dana --mode subagent ship it?");
  await eventually(() =>
    chat.thinking
      ? expect(chat.thinking.at(-1)).toBe("Vex")
      : expect(chat.acknowledged.length).toBeGreaterThan(1),
  );
  answer.release();
  await world.settled();
  expect(chat.thinking?.at(-1) ?? "").toBe("");
});

scenario(
  "an opener that is too long for one post is still kept up to date",
  async (world) => {
    const room = await world.open(`crowd ${"ship it? ".repeat(60)}`);
    await world.chat.press(room.opener, "End", "Lee");
    await world.settled();
    expect(room.opener).toMatchObject({ text: expect.stringContaining("Ended by Lee"), buttons: ["Reopen"] });
    expect(world.postsIn(room)[1].text).toContain("These are AI");
  },
  { on: ["discord"], env: { PARTY_PATH: partyFiles({ "crowd.toml": CROWD }) } },
);

scenario(
  "a question after decide is no decision, a quiet room answers one, and the closing post links to it where that is free",
  async (world) => {
    const { model, chat } = world;
    model.read({
      "decide whether": { to: "personas", commands: [": whether to ship"] },
      "": { to: "personas" },
    });
    const room = await world.open("with Vex, Dana --mode subagent ship it?");
    const turnsAfter = async (text: string) => {
      const before = world.turnsIn(room).length;
      await world.say(room, "Sam", text);
      return world.turnsIn(room).length - before;
    };
    expect(await turnsAfter("@Party decide whether we ship on Friday")).toBeGreaterThan(0);
    expect(await turnsAfter("@Party decide we ship on Monday")).toBe(0);
    await world.say(room, "Sam", "@Party quiet");
    expect(await turnsAfter("just thinking aloud")).toBe(0);
    expect(await turnsAfter("what do you all think?")).toBeGreaterThan(0);

    const before = world.postsIn(room).length;
    await world.say(room, "Sam", "@Party end");
    const [closing, ...others] = world.postsIn(room).slice(before);
    expect([others, closing.unfurls, closing.files?.length]).toEqual([[], false, 2]);
    expect(closing.text).toMatch(chat.platform === "slack" ? /Monday \(Sam\)/ : /Monday \(\[Sam\]\(/);
    expect(closing.text).not.toContain("Friday");
  },
  { on: CHAT_SERVICES },
);

scenario(
  "an edit that arrives after a later one changes nothing",
  async (world) => {
    const { chat } = world;
    const room = await world.open("with Vex ship it?");
    const id = await world.say(room, "Sam", "@Vex the budget is 10");
    await chat.edit(id, "@Vex the budget is twenty");
    await world.settled();
    const { platformAt, rooms } = world.services();
    const { place, key } = (await world.roomAt(room))!;
    const older = (await platformAt(place).history(place)).find((message) => message.id === id)!;
    await chat.edit(id, "@Vex the budget is nothing at all");
    await world.settled();
    const inbox = createInbox(world.services(), platformAt(place), new AbortController().signal);
    await inbox.receive({ ...older, place, type: "edit" });
    expect((await rooms.read(key))!.messages.get(id)).toMatchObject({
      text: expect.stringContaining("nothing"),
    });
  },
  { on: CHAT_SERVICES },
);
