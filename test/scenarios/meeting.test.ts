import { expect } from "vitest";
import type { Room } from "../../src/core/log/room.ts";
import { stancesOn } from "../../src/features/meeting/choices.ts";
import type { Item } from "../../src/features/meeting/state.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import { holdBack, type ModelRequest } from "../fakes/model/model.ts";
import { eventually, scenario, type World } from "./world.ts";

const experts = ["Winston", "John"];
const agenda = {
  topic: "Team plan",
  goal: "Set a price",
  constraints: [],
  assumptions: [],
  unclear: [{ question: "What comes first?", answers: ["Growth", "Margin"] }],
  items: [
    { question: "What do we charge for?", options: ["Seats", "Usage"], experts, depends_on: [] },
    { question: "Is there a trial?", options: ["Yes", "No"], experts, depends_on: [] },
    { question: "At what price?", options: ["Low", "High"], experts, depends_on: [1] },
  ],
};

const isOpinion = ({ fields }: ModelRequest) => fields.includes("position");
const isOn = (question: string) => (request: ModelRequest) =>
  isOpinion(request) && request.task.includes(`Question: ${question}`);

/** John alone holds out for usage, until he hears of the contract. */
function scriptExperts({ model }: World) {
  model.script(({ fields }) => fields.includes("items") && { json: agenda });
  model.script((request) => {
    if (!isOpinion(request)) return false;
    const dissents =
      request.speakers[0] === "John" && isOn("What do")(request) && !request.task.includes("contract");
    const reasons = [dissents ? "Light users leave." : "It is predictable."];
    const opinion = { position: dissents ? "B" : "A", reasons, evidence: [], confidence: "high" };
    return { json: { ...opinion, concerns: [], questions: [], say: "So I say." } };
  });
}

scenario("a meeting from its first question to a decision, over a restart", async (world) => {
  const { model, chat, posted } = world;
  scriptExperts(world);
  const room = await world.open("meeting pricing: how do we price the team plan?");
  expect(model.requests[0]?.task).toContain('This kind of meeting is "Pricing"');
  await chat.press(await posted(room, /What comes first/), "Margin", "Sam");
  const proposed = await posted(room, /At what price.*after item 1/);
  expect(model.requests[1]?.text).toContain("What comes first? Margin");
  expect(model.requests).toHaveLength(2);

  model.once({ hold: holdBack() }, (request) => isOn("What do")(request) && request.speakers[0] === "John");
  await chat.press(proposed, "Start", "Lee");
  await eventually(() => expect(model.requests.some(({ task }) => task.includes("the clerk"))).toBe(true));
  for (const { text } of model.requests.filter(isOpinion))
    expect(text).not.toMatch(/predictable|So I say|<argument/);
  await world.restart();

  const deadlock = await posted(room, /Deadlock[^]*predictable[^]*Light users leave[^]*Item 3 waits/);
  const trial = await posted(room, /trial[^]*Consensus · A: Yes/);
  await world.settled();
  expect(proposed.buttons).toEqual([]);
  // Two rounds of two, and the one turn that the restart cut off.
  expect(model.requests.filter(isOn("What do"))).toHaveLength(5);
  expect(model.requests.filter(isOn("At what"))).toHaveLength(0);
  // Each expert posts once in a round, for both items.
  expect(world.turnsIn(room)).toHaveLength(4);

  await chat.press(deadlock, "Add a fact", "Sam", "The contract forbids metering.");
  await posted(room, /Consensus · A: Low/);
  expect(model.requests.find(isOn("At what"))?.task).toContain("What do we charge for? Seats");

  const { place } = (await world.roomAt(room))!;
  const decisions = async () =>
    (await world.services().memory.list(place)).filter(({ type }) => type === "decision");
  expect(await decisions()).toEqual([]);
  await chat.press(trial, "Accept", "Lee");
  await posted(room, /Lee accepted A: Yes for item 2/);

  await chat.press(room.opener, "End", "Sam");
  const keepsake = await posted(room, keepsakeIn);
  const record = await posted(room, ({ file }) => file?.name.endsWith(".md"));
  expect(record.file?.text).toMatch(
    /one model[^]*\| John \| B \| B \| A \|[^]*John moved from B to A in round 3/,
  );
  expect(keepsakeIn(keepsake)?.text).toContain("<svg");
  expect(await decisions()).toMatchObject([{ text: "Is there a trial? Yes", by: "Lee" }]);
});

scenario(
  "people steer a meeting in words, and a malformed opinion is repaired once",
  async (world) => {
    const { model, posted } = world;
    scriptExperts(world);
    const items = [{ ...agenda.items[1], experts: [...experts, "Mary"] }];
    model.script(({ fields }) => fields.includes("items") && { json: { ...agenda, unclear: [], items } });
    const isMary = (request: ModelRequest) => isOpinion(request) && request.speakers[0] === "Mary";
    model.script((request) => isMary(request) && { json: { position: "maybe" } });

    const room = await world.open("meeting");
    await posted(room, /What is this meeting to decide/);
    expect(model.requests).toEqual([]);
    const request = await world.say(room, "Sam", "whether to offer a trial");
    expect((await world.answer(room, "accept")).text).toMatch(/has not started/);
    model.read({ yes: { to: "host", commands: ["next"] } });
    await world.say(room, "Sam", "yes");
    await posted(room, /Partial agreement[^]*Mary gave no usable answer/);
    expect(model.requests.filter(isMary)).toHaveLength(2);

    expect((await world.answer(room, "position 1 F")).text).toMatch(/A or B/);
    expect((await world.answer(room, "position b trials cost us support time", "Lee")).text).toMatch(
      /Lee backs B: No/,
    );
    await world.say(room, "Sam", "@Party more");
    await posted(room, /Lee: “trials cost us support time”/);
    expect((await world.answer(room, "accept B")).text).toMatch(/Sam accepted B: No/);
    expect((await world.answer(room, "accept A", "Lee")).text).toMatch(/already accepted/);

    await world.chat.remove(request);
    await posted(room, /agenda is withdrawn/);
    await eventually(() => expect(world.disk().includes("It is predictable")).toBe(false));
  },
  { on: ["slack"] },
);

scenario(
  "people who have not read the manual change an answer, take sides and decide",
  async (world) => {
    const { model, chat, posted } = world;
    scriptExperts(world);
    const items = [
      { question: "How do we build it?", options: ["Services", "A monolith"], experts, depends_on: [] },
      agenda.items[1],
    ];
    model.script(({ fields }) => fields.includes("items") && { json: { ...agenda, items } });
    const room = await world.open("meeting: how do we build it?");
    const hostsLast = () => world.postsIn(room).findLast(({ speaker }) => speaker === "Party")!;

    // The last answer counts, whether the chair is still drafting or has finished.
    const question = await posted(room, /What comes first/);
    const drafting = holdBack();
    model.once({ hold: drafting, json: { ...agenda, items } }, ({ fields }) => fields.includes("items"));
    await chat.press(question, "Margin", "Sam");
    await model.waitFor(({ task }) => task.includes("What comes first? Margin"));
    await chat.press(question, "Growth", "Lee");
    await posted(room, /Lee answered: Growth/);
    drafting.release();
    const outdated = await posted(room, /Your answers:.*Growth/);
    await chat.press(question, "Margin", "Morgan");
    const proposed = await posted(room, /Your answers:.*Margin/);
    expect(model.requests.at(-1)!.text).not.toContain("What comes first? Growth");
    await world.settled();
    expect([outdated.buttons, world.postsIn(room).filter(({ text }) => /Topic/.test(text)).length]).toEqual([
      [],
      2,
    ]);
    await chat.press(proposed, "Start", "Sam");
    await world.settled();
    for (const { text } of model.requests.filter(isOpinion))
      expect(text).toMatch(/^(?![^]*Growth)[^]*Margin/);
    const [build, trial] = [
      await posted(room, /build it[^]*Consensus/),
      await posted(room, /trial[^]*Consensus/),
    ];

    // "a" is no letter here. The host asks if it cannot read the words, and otherwise shows what it read.
    await world.say(room, "Morgan", "@Party position a monolith is simpler");
    expect(hostsLast().buttons).toContain("I back 1B: A monolith");
    await chat.press(hostsLast(), "I back 1B: A monolith", "Morgan");
    const dissent = await posted(room, /Morgan backs B: A monolith\s+\**Now: Partial agreement/);
    model.read({
      "a monolith is cheaper": { to: "host", commands: ["position 1 B: it costs less"] },
      "rather not": { to: "host", commands: ["position 2 B: dislikes trials"] },
    });
    await world.say(room, "Lee", "@Party position a monolith is cheaper");
    expect(hostsLast().text).toMatch(/Lee backs B: A monolith/);
    expect([dissent.buttons, build.text]).toEqual([
      ["Another round"],
      expect.stringContaining("Now: Partial"),
    ]);

    // A press that changes no verdict adds no post.
    const count = world.postsIn(room).filter(({ onlyFor }) => !onlyFor).length;
    await chat.press(trial, "I back A: Yes", "Morgan");
    await world.settled();
    expect(trial.text).toContain("Morgan backs A: Yes");
    expect(world.postsIn(room).filter(({ onlyFor }) => !onlyFor)).toHaveLength(count);

    // More goes to the item that people dispute, and their own words go with it.
    const asked = model.requests.length;
    await world.say(room, "Sam", "more");
    const round = model.requests.slice(asked).filter(({ speakers }) => speakers.length > 0);
    expect(round.map(isOn("How do we build"))).toEqual([true, true]);
    expect(round[0].task).toMatch(/option B. a monolith is simpler[^]*option B. a monolith is cheaper/);
    expect([hostsLast().text, build.buttons]).toEqual([expect.stringContaining("Partial agreement"), []]);

    // A side goes with the words that it was read from.
    for (const takeBack of [
      (id: string) => chat.remove(id),
      (id: string) => chat.edit(id, "Forget it, anything will do"),
    ]) {
      const id = await world.say(room, "Lee", "I would rather not");
      expect(trial.text).toContain("Lee backs B");
      await takeBack(id);
      await world.settled();
      expect(trial.text).not.toMatch(/Lee backs|Partial/);
    }
    // One that was typed follows its message, whether or not that says why.
    const typed = await world.say(room, "Lee", "@Party position 2 B");
    const edit = async (id: string, text: string) => {
      const before = world.postsIn(room).length;
      await chat.edit(id, text);
      await world.settled();
      const { signals, talk } = (await world.roomAt(room))!;
      const { option, why } =
        stancesOn({ signals, talk } as Room, { number: 2 } as Item).find(({ name }) => name === "Lee") ?? {};
      return [
        option,
        why,
        ...world
          .postsIn(room)
          .slice(before)
          .map((post) => post.text),
      ];
    };
    const told = (words: string) => expect.stringContaining(words);
    for (const [words, ...result] of [
      ["2 A", "A", "", told("Lee backs A: Yes")],
      ["2 A: zqtrials sell", "A", "zqtrials sell"],
      ["B: trials cost us", "B", "trials cost us", told("Lee backs B: No")],
      ["2 F", undefined, undefined, told("A or B")],
      ["2 A: fine", "A", "fine", told("Lee backs A: Yes")],
      ["I would rather not", "B", "I would rather not", told("Lee backs B: No")],
    ])
      expect(await edit(typed, `@Party position ${words}`)).toEqual(result);
    const plain = await world.say(room, "Lee", "I would rather not");
    expect(await edit(plain, "@Party position 2 B: dear")).toEqual(["B", "dear", told("Lee backs B")]);
    const later = await world.say(room, "Lee", "@Party position 2 B: no trials");
    expect(await edit(typed, "@Party position 2 A")).toEqual(["B", "no trials"]);
    // A reason that an edit gave for one side is not that of the next.
    const bare = await world.say(room, "Lee", "@Party position 2 A");
    await edit(bare, "@Party position 2 A: trials sell");
    const changed = await world.say(room, "Lee", "@Party position 2 B");
    expect(await edit(bare, "@Party position 2 A: trials sell well")).toEqual(["B", ""]);
    for (const id of [changed, bare, later, plain, typed]) await chat.remove(id);
    await world.settled();
    expect(trial.text).not.toContain("Lee backs");
    expect(await world.stored()).not.toContain("zqtrials");

    await world.say(room, "Sam", "I would rather not have a trial at all");
    expect(hostsLast().text).toMatch(/Sam backs B: No/);
    await world.say(room, "Sam", "@Party accept option B");
    await chat.press(hostsLast(), "Accept 1B: A monolith", "Sam");
    await posted(room, /Sam accepted B: A monolith for item 1/);
    await world.say(room, "Lee", "accept option A");
    expect(hostsLast().text).toMatch(/Lee accepted A: Yes for item 2/);
    expect((await world.answer(room, "next")).text).toMatch(/Every item has its verdict/);

    await chat.press(room.opener, "End", "Sam");
    const record = (await posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text;
    expect(record).toMatch(
      /Sam accepted B: A monolith \(Partial agreement[^]*I would rather not have a trial/,
    );
  },
  { on: ["web"] },
);

scenario(
  "a meeting with no topic is not named after the usual party",
  async (world) => {
    await world.open("meeting");
    expect(await world.stored()).toMatch(/"web-thread:.*"title":"Meeting"/);
  },
  { on: ["web"] },
);
