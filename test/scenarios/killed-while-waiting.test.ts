import { expect } from "vitest";
import { holdBack } from "../fakes/model/model.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { eventually, scenario } from "./world.ts";

scenario(
  "a kill is not held against a room that is only waiting for the platform",
  async (world) => {
    const room = await world.open("with Vex: hello");
    const slow = holdBack();
    let readings = 0;
    (world.chat as FakeSlack).knobs.before = (method) =>
      method === "conversations.replies" ? (readings++, slow) : undefined;
    await world.chat.press(room.opener, "End", "Sam");
    await eventually(() => expect(readings).toBe(1));
    await world.restart();
    expect(world.disk().match(/suspect:[^{]*/)?.[0]).toBeUndefined();
    slow.release();
    await world.posted(room, ({ file }) => file?.name.endsWith("record.md"));
  },
  { on: ["slack"], process: true },
);

scenario(
  "nor against an opening that is looking for its opener",
  async (world) => {
    const slow = holdBack();
    const asked: string[] = [];
    (world.chat as FakeSlack).knobs.before = (method) =>
      ["chat.postMessage", "conversations.history"].includes(method) ? (asked.push(method), slow) : undefined;
    await world.chat.command({ channel: await world.chat.channel() }, "Sam", "with Vex: hello");
    await eventually(() => expect(asked).toContain("chat.postMessage"));
    await world.restart();
    await eventually(() => expect(asked).toContain("conversations.history"));
    await world.restart();
    expect(world.disk().match(/suspect:[^{]*opening/)?.[0]).toBeUndefined();
    slow.release();
  },
  { on: ["slack"], process: true },
);
