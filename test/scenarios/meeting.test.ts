import { expect } from "vitest";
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
  const trial = await posted(room, /trial[^]*Consensus · A: Yes/);
  for (const { text } of model.requests.filter(isOpinion))
    expect(text).not.toMatch(/predictable|So I say|<argument/);
  await world.restart();

  const deadlock = await posted(room, /Deadlock[^]*predictable[^]*Light users leave[^]*Item 3 waits/);
  await world.settled();
  // Two rounds of two, and the one turn that the restart cut off.
  expect(model.requests.filter(isOn("What do"))).toHaveLength(5);
  expect(model.requests.filter(isOn("At what"))).toHaveLength(0);
  expect(world.turnsIn(room)).toHaveLength(6);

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
      /Lee · B: No/,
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
