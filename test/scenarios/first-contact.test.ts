// What the real services do that their documentation does not lead one to expect.
import { expect } from "vitest";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { scenario } from "./world.ts";

scenario(
  "the mention that invites the bot opens a room",
  async (world) => {
    const slack = world.chat as FakeSlack;
    const channel = await slack.channel({ private: true });
    slack.state.channels.get(channel)!.member = false;
    const thread = await slack.say({ channel }, "Sam", "@Party monolith or services?");
    await slack.inviteBy(thread);
    await world.settled();
    expect(world.turnsIn({ channel, thread })).not.toEqual([]);
  },
  { on: ["slack"] },
);

scenario(
  "whoever types /party keeps their topic and joins the thread",
  async (world) => {
    const discord = (world.chat as FakeDiscord).world;
    const room = await world.open("Monolith or services?");
    expect(room.opener.text).toContain("Monolith or services?");
    await world.say(room, "Sam", "@Party end");
    await world.chat.command(room, "Lee", "And the database?");
    await world.settled();
    const members = [...(discord.threadMembers.get(room.thread) ?? [])];
    expect(members.map((id) => discord.members.get(id)!.nick)).toEqual(["Sam", "Lee"]);
  },
  { on: ["discord"] },
);

scenario(
  "a room is told once that it waits for a rate limit, and `stop` ends the wait",
  async (world) => {
    const lift = world.model.script(
      ({ speakers }) => speakers.length > 0 && { error: { status: 429, headers: { "retry-after": "55" } } },
    );
    const room = await world.begin("--mode subagent Monolith or services?");
    await world.posted(room, /rate limit.*55 seconds/);
    await world.say(room, "Sam", "@Party stop");
    lift();
    await world.say(room, "Sam", "Which is cheaper to run?");
    expect(world.turnsIn(room)).not.toEqual([]);
    expect(world.postsIn(room).filter(({ text }) => text.includes("rate limit"))).toHaveLength(1);
  },
  { on: ["web"] },
);
