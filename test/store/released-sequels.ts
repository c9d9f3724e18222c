// How each room of a `-formats` fixture is carried to its end, and what must still be in effect there.
// The checks look for the words of people and of the scripted model, and for few of the host's.
import { expect } from "vitest";
import { voicesOf } from "../scenarios/world.ts";
import { DECISION, diffWith, INJECTION, LEAK, PROMISE } from "./formats-model.ts";
import type { StoredRoom } from "./released-bot.ts";

type Sequels = Record<string, (room: StoredRoom) => Promise<void>>;

function holds(text: string | undefined, ...parts: (string | RegExp)[]) {
  for (const part of parts) expect(text).toMatch(part);
}

async function goesOnWithThePlan(room: StoredRoom) {
  const earlier = room.oldPosts().find(({ speaker }) => speaker === "Winston")!.text;
  await room.say("Sam", "@Vex what is left?");
  expect(room.speakers()).toEqual(["Vex"]);
  const [prompt] = room.prompts();
  holds(prompt, earlier, "55 thousand", DECISION, PROMISE);
  expect(prompt).not.toMatch(/40 thousand|7291/);
  expect(JSON.stringify(voicesOf(room.world).at(-1)!.body)).not.toContain("image/png");
  holds(await room.told("memory"), "marmalade", "Kingfisher");
  holds(await room.end(), "Move to Postgres", /Write the migration plan.*Lee/);
}

const chat: Sequels = {
  "chat, edited": goesOnWithThePlan,
  async "chat, reopened"(room) {
    await goesOnWithThePlan(room);
    holds(room.prompts()[0], "what about backups?");
  },
  async "chat, ended"(room) {
    holds(await room.told("schedules"), /Monday.*Europe\/Lisbon.*the week's risks/);
    holds(await room.told("memory"), "Move to Postgres");
    await room.world.open("where were we?", { channel: room.spot.channel });
    holds(room.prompts()[0], "Kingfisher", "marmalade", "Move to Postgres");
  },
  async "chat, summarised"(room) {
    await room.say("Sam", "@Dana and then?");
    holds(room.prompts()[0], "the ship left Lisbon", "day 9.");
    expect(room.prompts()[0]).not.toContain("day 1.");
    holds(await room.end(), "Dana");
  },
  async "chat, ended with a walk-on"(room) {
    holds(await room.told("memory"), /Long John.*The tide waits/);
    await room.press("Keep them");
    const again = await room.world.open("dockside: and now?", { channel: room.spot.channel });
    holds(again.opener.text, "Long John");
  },
  async "chat, cut off"(room) {
    expect(room.speakers()).toContain("Level");
    holds(await room.end(), room.oldPosts().find(({ speaker }) => speaker === "Dana")!.text);
  },
};

const review: Sequels = {
  async "review, reported"(room) {
    await room.attach("and now?", diffWith(INJECTION));
    holds(room.shown(), "1 fixed, 1 still open, 0 new");
    holds(await room.end(), INJECTION.claim, /Fixed[^]*The password is logged/);
  },
  async "review, reviewed again"(room) {
    await room.attach("and now?", diffWith());
    holds(room.shown(), "1 fixed, 0 still open, 0 new", LEAK.claim);
    holds(await room.end(), /Fixed[^]*The password is logged/);
  },
  async "review, ended"(room) {
    await room.say("Sam", "@Dana what is left?");
    expect(room.speakers()).toEqual(["Dana"]);
    holds(await room.end(), LEAK.claim, /Fixed[^]*SQL injection/);
  },
  async "review, cut off"(room) {
    holds(room.shown(), /SQL injection by id[^]*Vex and Grumbal/);
    holds(await room.end(), INJECTION.claim);
  },
};

const NOTES = [
  "Pairing helped",
  "Deploys broke twice",
  "The coffee ran out",
  "Nobody dares to refuse a deploy",
];

async function takeActionAndEnd(room: StoredRoom, ...more: (string | RegExp)[]) {
  await room.press("I'll take 2", "Sam", "in 2 weeks");
  holds(await room.end(), ...NOTES, /Freeze Fridays.*Sam/, ...more);
}

const retro: Sequels = {
  async "retro, writing"(room) {
    await room.press("Close writing");
    holds(room.shown(), ...NOTES);
    await room.press(/Pairing/);
    await room.press("Close voting");
    await room.press("Propose actions");
    await takeActionAndEnd(room, /Pairing.*1 vote/);
    expect(JSON.stringify(room.posts())).not.toContain("Morgan");
  },
  async "retro, voting"(room) {
    // Lee's vote for it was taken back, so this one is its first.
    await room.press(/Pairing/, "Morgan");
    await room.press("Close voting");
    await room.press("Propose actions");
    await takeActionAndEnd(room, /Risky deploys.*2 votes/, /Pairing.*1 vote/);
  },
  async "retro, probing"(room) {
    await room.press("Propose actions");
    expect(room.prompts()).toEqual([]);
    holds(room.askedFor("actions"), "no staging server");
    await takeActionAndEnd(room, /Risky deploys.*2 votes/);
  },
  async "retro, acting"(room) {
    await room.say("Sam", "@Party take action 1 in 2 weeks");
    holds(room.shown(), /Lee.*already/);
    await takeActionAndEnd(room, /rollback button.*Lee/, /order a staging server.*Sam/);
  },
  async "retro, ended"(room) {
    holds(await room.told("actions"), /rollback button.*Lee/, /order a staging server.*Sam/);
    holds(await room.told("memory"), "Risky deploys");
  },
};

/** John gives way, which lets the item that waited go ahead. */
async function settleAndEnd(room: StoredRoom) {
  await room.say("Sam", "@Party reopen 1 The contract forbids metering.", "@Party accept 1 A");
  const record = await room.end();
  holds(
    record,
    /Sam accepted A/,
    /John moved from B to A/,
    "A: Low",
    "Pay what you like",
    "Sally",
    "Ask five customers",
  );
  return record;
}

const meeting: Sequels = {
  async "meeting, asking"(room) {
    // With the answer that the release took, this is the last one.
    await room.press("Finance");
    holds(room.askedFor("items"), "What comes first? Margin", "Who buys? Finance");
    await room.press("Start");
    await room.say("Sam", "@Party position 1 B");
    // The answer to the agenda's question is no reason for it.
    expect(await settleAndEnd(room)).not.toMatch(/Sam[^\n]*What comes first\? Margin/);
  },
  async "meeting, in German"(room) {
    await room.press("Los");
    holds(room.shown(), "Patt");
    await settleAndEnd(room);
  },
  async "meeting, deadlocked"(room) {
    holds(await settleAndEnd(room), /Lee accepted A/, "small teams would overpay");
    holds(room.prompts()[0], "Half of our users log in monthly.");
    expect(room.prompts().join()).not.toContain("Question: Is there a trial?");
  },
  async "meeting, overruled"(room) {
    await room.say("Sam", "@Party reopen 3");
    holds(room.prompts()[0], "What do we charge for? Usage", "Pay what you like");
    holds(await room.end(), /Sam accepted B/, /Lee accepted A/, /John moved from B to A/);
  },
  async "meeting, item passed over"(room) {
    await room.say("Sam", "@Party accept 3");
    expect(room.prompts()).toEqual([]);
    holds(await room.end(), "Deadlock", "Light users leave.", /Sam accepted A/, "A: Low");
  },
  async "meeting, ended"(room) {
    holds(await room.told("memory"), "Is there a trial? Yes", "What do we charge for? Usage");
  },
  async "meeting, cut off"(room) {
    holds(room.shown(), /Deadlock[^]*Light users leave/);
    await settleAndEnd(room);
  },
};

const FOUND = [/pay\.js:2.*A retry charges twice/, /not found.*It runs its input/];

async function settleRefundsAndEnd(room: StoredRoom, ...more: (string | RegExp)[]) {
  await room.say("Sam", "@Party steer Finance owns them.");
  holds(room.file(/^final/), ...FOUND, "Bill each order once.", "Refunds are left out.", ...more);
  expect(room.file(/^final/)).not.toContain("No name is given.");
  holds(await room.end(), "A retry charges twice.");
}

const audit: Sequels = {
  async "audit, briefed"(room) {
    await room.press("Just the result");
    holds(room.prompts()[0], "Retry an order.", "Mind the retries.");
    await settleRefundsAndEnd(room);
  },
  async "audit, paused"(room) {
    await settleRefundsAndEnd(room, "A hiccup");
    holds(room.prompts()[0], "Nobody owns refunds.");
  },
  async "audit, deadlocked"(room) {
    await settleRefundsAndEnd(room, "A hiccup");
    holds(room.prompts()[0], "Look at refunds.", "No name is given.");
  },
  async "audit, vetoed"(room) {
    await room.press("Second veto round");
    holds(room.file(/^final/), ...FOUND, "Refund in a day.", "No name is given.", "vetoed by Nell");
    holds(await room.end(), "Nobody owns refunds.");
  },
  async "audit, ended"(room) {
    await room.say("Sam", "@Nell why?");
    expect(room.speakers()).toEqual(["Nell"]);
    holds(await room.end(), "Refund in a day.", "Nobody owns refunds.");
  },
  async "audit, by outside agents"(room) {
    await room.press("Another round");
    expect(room.speakers().sort()).toEqual(["Ada", "Bo"]);
    holds(room.file(/^final/), "Consensus", "2 rounds");
    holds(await room.end(), "Ada", "Bo");
  },
  async "audit, cut off"(room) {
    holds(room.shown(), /Nobody owns refunds[^]*No name is given/);
    await settleRefundsAndEnd(room);
  },
};

/** The record sets every answer to a question in one row. */
function holdsAnswers(record: string, question: string, answers: { text: string }[]) {
  expect(answers).toHaveLength(2);
  holds(
    record.split("\n").find((line) => line.startsWith(`| ${question}`)),
    ...answers.map(({ text }) => text),
  );
}
const turnsOf = <Post extends { speaker: string }>(posts: Post[]) =>
  posts.filter(({ speaker }) => speaker !== "Party");

const focus: Sequels = {
  async "focus, on a table"(room) {
    await room.say("Sam", "Would a discount help?");
    const record = await room.end();
    holdsAnswers(record, "What would make you leave?", turnsOf(room.oldPosts()).slice(2, 4));
    holdsAnswers(record, "Would a discount help?", turnsOf(room.posts()));
    holds(record, /Big Buyers.*10 rows/, /Free Riders.*30 rows/);
  },
  async "focus, on notes"(room) {
    await room.say("Sam", "Would a discount help?");
    holds(room.prompts()[0], "audits matter more than price");
    const record = await room.end();
    holdsAnswers(record, "Would a discount help?", turnsOf(room.posts()));
    holds(record, /Big Buyers.*1 section/);
  },
  async "focus, ended"(room) {
    await room.press("Keep them");
    holds(await room.told("list"), /Briony.*Caspian/);
  },
  async "focus, cut off"(room) {
    expect(room.speakers()).toEqual(["Caspian"]);
    holdsAnswers(await room.end(), "would you pay for SSO?", turnsOf([...room.oldPosts(), ...room.posts()]));
  },
};

async function writeUpAndEnd(room: StoredRoom) {
  await room.press("Write it up");
  holds(room.file(/^ideas/), "Lengthen the trial.");
  holds(await room.end(), "ideas-less-churn.md");
}

async function reviseAndEnd(room: StoredRoom) {
  await room.say("Sam", "@Mary Add a fourth idea");
  holds(room.prompts()[0], "Lengthen the trial.");
  holds(room.file(/^ideas/), "Call every leaver.");
  holds(await room.end(), "ideas-less-churn.md");
}

const agent: Sequels = {
  async "agent, at its menu"(room) {
    await room.press("Brainstorm ideas");
    await writeUpAndEnd(room);
  },
  async "agent, mid-skill"(room) {
    await writeUpAndEnd(room);
    const visitor = room.oldPosts().find(({ speaker }) => speaker === "Vex")!;
    holds(room.prompts()[0], "Teams leave after the trial.", visitor.text, "How might we");
    expect(room.speakers()).toEqual(["Mary"]);
  },
  "agent, written up": reviseAndEnd,
  "agent, ended": reviseAndEnd,
};

async function exported(room: StoredRoom, party: string) {
  await room.command(`export ${party}`);
  return (await room.world.posted({ channel: room.spot.channel }, ({ file }) => file)).file!.text;
}

const create: Sequels = {
  async "create, revised"(room) {
    // The button that the release posted carries the draft's number.
    await room.press("Save for this channel");
    const party = await exported(room, "compliance-panel");
    holds(party, "what Vera asks", "what Otto asks", "bmad-agent-architect", "memory = true");
    expect(party).not.toContain("Ivo");
  },
  async "create, editing"(room) {
    await room.say("Sam", "add a regulator");
    holds(room.shown(), "Regina", "Killjoy");
    await room.press(/^Save/);
    holds(await room.told("list"), /Killjoy.*Regina/);
  },
  async "create, ended"(room) {
    await room.press("Try it", "Lee", "may we keep logs for ever?");
    expect(room.speakers()).toEqual(expect.arrayContaining(["Vera", "Otto", "Winston"]));
    holds(room.prompts()[0], "what Otto asks");
  },
};

export const SEQUELS = { ...chat, ...review, ...retro, ...meeting, ...audit, ...focus, ...agent, ...create };
