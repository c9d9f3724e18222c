// The rooms of a release's `-formats` fixture: each format stopped at each of its stages, and ended.
import { expect } from "vitest";
import type { Spot } from "../fakes/chat.ts";
import { holdBack, type ModelRequest } from "../fakes/model/model.ts";
import { csvOf, customers } from "../features/focus/customers.ts";
import { eventually, type World } from "../scenarios/world.ts";
import { DECISION, diffWith, INJECTION, LEAK, PROMISE, scriptFormats } from "./formats-model.ts";
import { type Visit, visit } from "./visit.ts";

type Stage = (room: Visit) => Promise<unknown>;

/** How a room is opened, and what then happens in it. The fixture has a room stopped after each named stage. */
interface Course {
  opens: string;
  with?: Parameters<World["begin"]>[1];
  stages: Record<string, Stage>;
}

const ended: Stage = (room) => room.end();
const TABLE = { files: [{ name: "customers.csv", bytes: csvOf(customers(60)) }] };
const INTERVIEWS =
  "## Interview 1\nPriyanka Okonkwo said that audits matter more than price.\n\n## Interview 2\nTobiasz Lindqvist said that he will never pay.\n";
const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489", "hex");
const DOCKSIDE = '[[party_groups]]\nid = "dockside"\nscene = "A harbour bar."\nmemory = true\n';

const COURSES: Course[] = [
  {
    opens: "our secret plan",
    stages: {
      async "chat, edited"(room) {
        const edited = await room.say("Sam", "Is the budget 40 thousand?");
        const deleted = await room.say("Sam", "Is the door code 7291?");
        await room.say("Sam", "@Party remember the codeword is marmalade");
        await room.world.chat.edit(edited, "Is the budget 55 thousand?");
        await room.world.chat.remove(deleted);
        await room.say("Sam", "@Party summon Vex", "@Party more", "@Party quiet", "@Party resume");
        room.world.model.once({ error: { status: 400, message: "Could not process image" } }, ({ body }) =>
          JSON.stringify(body).includes("image/png"),
        );
        await room.attach("@Mary see this", { files: [{ name: "chart.png", bytes: PNG }] });
        await room.say("Sam", DECISION);
        await room.say("Lee", PROMISE);
        await room.say("Sam", "@Party stop");
      },
      async "chat, ended"(room) {
        await room.end();
        await room.command("timezone Europe/Lisbon");
        await room.command("schedule code-review-crew every Monday at 09:00 : the week's risks");
      },
      "chat, reopened": (room) => room.say("Lee", "@Mary and what about backups?"),
    },
  },
  {
    opens: "with Dana: where are we?",
    stages: {
      async "chat, summarised"(room) {
        for (let day = 1; day <= 9; day++)
          await room.say("Sam", `@Dana Log of the voyage, day ${day}. ${"The wind held. ".repeat(600)}`);
      },
    },
  },
  {
    opens: "with Dana: who is about?",
    stages: {
      async "chat, ended with a walk-on"(room) {
        await room.command("import", [{ name: "dockside.toml", bytes: DOCKSIDE }]);
        await room.say("Sam", "@Party switch dockside", "When do we sail?");
        await room.end();
      },
    },
  },
  {
    opens: "code-review-crew --fail-on high safe to merge?",
    with: diffWith(INJECTION, LEAK),
    stages: {
      "review, reported": (room) => room.say("Sam", "@Dana must I?"),
      "review, reviewed again": (room) => room.attach("and now?", diffWith(LEAK)),
      "review, ended": ended,
    },
  },
  {
    opens: "retro sprint 42 until in 3 hours",
    stages: {
      async "retro, writing"(room) {
        await room.say("Lee", "Pairing helped");
        await room.say("Sam", "Deploys broke twice", "The coffee ran out");
        await room.press("Anonymous note", "Morgan", "Nobody dares to refuse a deploy");
        await room.say("Sam", "@Party more", "@Party deadline in 4 hours");
      },
      async "retro, voting"(room) {
        await room.press("Close writing");
        await room.press(/Pairing/, "Lee");
        await room.press(/Risky deploys/, "Lee");
        await room.press(/Risky deploys/, "Sam");
        await room.press(/Pairing/, "Lee");
        await room.say("Sam", "@Party deadline in 5 hours");
      },
      async "retro, probing"(room) {
        await room.press("Close voting");
        await room.say("Lee", "We have no staging server.");
      },
      async "retro, acting"(room) {
        await room.press("Propose actions");
        await room.press("I'll take 1", "Lee", "in 2 weeks");
        await room.say("Sam", "@Party action order a staging server in 3 weeks");
      },
      "retro, ended": (room) => room.say("Sam", "@Party next"),
    },
  },
  {
    opens: "meeting",
    stages: {
      async "meeting, asking"(room) {
        await room.say("Sam", "something vague about prices");
        await room.press("Margin");
      },
    },
  },
  { opens: "meeting pricing: Was kostet der Team-Tarif?", stages: { "meeting, in German": async () => {} } },
  {
    opens: "meeting how do we price the team plan?",
    stages: {
      async "meeting, deadlocked"(room) {
        await room.press("Start");
        await room.say("Lee", "@Party accept 2 A", "@Party position 1 B small teams would overpay");
        await room.say("Sam", "@Party reopen 1 Half of our users log in monthly.");
        await room.say("Sam", "@Party more");
      },
      async "meeting, overruled"(room) {
        await room.say("Sam", "@Party reopen 1 The contract forbids metering.", "@Party accept 1 B");
      },
      "meeting, ended": ended,
    },
  },
  {
    opens: "meeting how do we price the team plan?",
    stages: { "meeting, item passed over": (room) => room.say("Sam", "@Party next", "@Party next") },
  },
  {
    opens: "audit --format roles the payment code",
    stages: {
      "audit, briefed": (room) => room.say("Sam", "Mind the retries."),
      async "audit, paused"(room) {
        const isKeystone = ({ speakers }: ModelRequest) => speakers[0] === "Keystone";
        room.world.model.once({ error: { status: 400, message: "A hiccup" } }, isKeystone);
        await room.press("I will steer");
      },
      "audit, deadlocked": (room) => room.press("Steer", "Sam", "Look at refunds."),
      "audit, vetoed": (room) => room.press("Get the result"),
      async "audit, ended"(room) {
        await room.press("Second veto round");
        await room.end();
      },
    },
  },
  {
    opens: "audit --agents ada,bo --steer active payments",
    stages: { "audit, by outside agents": async () => {} },
  },
  {
    opens: "focus would you pay for SSO?",
    with: TABLE,
    stages: {
      "focus, on a table": (room) => room.say("Sam", "What would make you leave?", "@Briony why?"),
      "focus, ended": ended,
    },
  },
  {
    opens: "focus",
    stages: {
      "focus, on notes": async (room) => {
        await room.attach("", { files: [{ name: "interviews.md", bytes: INTERVIEWS }] });
        await room.press("Yes, send it");
      },
    },
  },
  {
    opens: "@Mary",
    stages: {
      "agent, at its menu": async () => {},
      async "agent, mid-skill"(room) {
        await room.press("Brainstorm ideas");
        await room.say("Sam", "Teams leave after the trial.", "@Party code-review-crew --mode subagent");
      },
      "agent, written up": (room) => room.press("Write it up"),
      async "agent, ended"(room) {
        await room.say("Sam", "@Party menu");
        await room.end();
      },
    },
  },
  {
    opens: "create a compliance panel",
    stages: {
      async "create, revised"(room) {
        await room.say("Sam", "call the auditor Otto", "bring in Winston");
        await room.press("Remember rooms");
      },
      "create, ended": (room) => room.press("Save for this channel"),
    },
  },
  { opens: "edit anti-consensus-club", stages: { "create, editing": async () => {} } },
];

/** Rooms in which the bot stops while it waits for this persona, when the others of the round have answered. */
const CUT_OFF = [
  { name: "chat, cut off", opens: "with Dana, Level --mode subagent: tabs or spaces?", waitsFor: "Level" },
  { name: "review, cut off", opens: "code-review-crew", with: diffWith(INJECTION), waitsFor: "Yui" },
  {
    name: "audit, cut off",
    opens: "audit --format roles --steer auto the payment code",
    waitsFor: "Keystone",
  },
  { name: "focus, cut off", opens: "focus would you pay for SSO?", with: TABLE, waitsFor: "Caspian" },
  { name: "meeting, cut off", opens: "meeting the team plan", says: "@Party next", waitsFor: "John" },
];

async function open(world: World, { opens, with: more }: Omit<Course, "stages">): Promise<Spot> {
  const channel = await world.chat.channel();
  const thread = opens.startsWith("@")
    ? await world.chat.say({ channel }, "Sam", opens)
    : (await world.begin(opens, { channel, ...more })).thread;
  await world.posted({ channel, thread }, () => true);
  return { channel, thread };
}

/** Each room has a channel of its own. Resolves to where they are, by name. */
export async function holdRooms(world: World) {
  scriptFormats(world.model);
  const spots: Record<string, Spot> = {};
  for (const course of COURSES) {
    const stages = Object.entries(course.stages);
    for (const [index, [name]] of stages.entries()) {
      spots[name] = await open(world, course);
      await world.settled();
      for (const [, stage] of stages.slice(0, index + 1)) await stage(visit(world, spots[name]));
    }
  }

  // The bot is never at rest from here on, so these wait until it asks and posts nothing more.
  const quiet = async () => {
    const count = () => world.model.requests.length + world.chat.posts.length;
    await eventually(async () => {
      const before = count();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      expect(count()).toBe(before);
    });
  };
  for (const { name, says, waitsFor, ...course } of CUT_OFF) {
    world.model.once(
      { hold: holdBack() },
      ({ speakers, task }) => speakers[0] === waitsFor && !task.includes("Question: Is there"),
    );
    spots[name] = await open(world, course);
    await quiet();
    if (!says) continue;
    await world.chat.say(spots[name], "Sam", says);
    await quiet();
  }
  return spots;
}
