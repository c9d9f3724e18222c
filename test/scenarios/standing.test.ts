import { expect } from "vitest";
import { holdBack } from "../fakes/model/model.ts";
import { eventually, scenario, speakersOf, voicesOf } from "./world.ts";

const OPENING =
  "Mary: Count the trials first.\n\nJohn: Ship it on Monday.\n\nWinston: Do not ship before the backup.";
const john = { by: "John", quote: "Ship it on Monday" };
const winston = { by: "Winston", quote: "before the backup" };
const crux = { kind: "crux", ...winston, text: "Whether the zebra data can be restored." };

scenario(
  "those who disagree answer each other, and checked lines lead the record",
  async (world) => {
    const { model } = world;
    const lines = [
      { kind: "check", by: "Mary", quote: "Ship it on Monday", text: "Misattributed." },
      { kind: "trial", by: "John", quote: "", text: "Unquoted." },
      crux,
    ];
    model.weigh(() => ({ json: { sides: [john, winston], undisputed: false, lines } }));
    model.once(OPENING);
    const room = await world.open("ship the importer?");
    expect(speakersOf(world.turnsIn(room))).toEqual(["Mary", "John", "Winston", "John", "Winston"]);
    expect(voicesOf(world)[1].task).toMatch(/^Speak as John, Winston\.[^]*Ship it on Monday[^]*the backup/);
    expect(model.weighings).toHaveLength(2);
    expect(room.opener.text).toMatch(/Where this stands[^]*It turns on: Whether the zebra/);

    // The host's call holds nobody up, and its failure leaves the lines as they were.
    const slow = holdBack();
    model.weigh(() => ({ hold: slow, error: { status: 403 } }));
    await world.chat.say(room, "Lee", "@Mary how many?");
    await eventually(() => expect(model.weighings).toHaveLength(3));
    await world.chat.say(room, "Lee", "@John and you?");
    await eventually(() => expect(world.turnsIn(room)).toHaveLength(7));
    slow.release();
    await world.settled();
    expect(world.postsIn(room).at(-1)!.speaker).toBe("John");

    await world.say(room, "Sam", "@Party end");
    const record = (await world.posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text;
    expect(/^## .*\n\n.*/m.exec(record)![0]).toMatch(
      /Where this stands\n\n- It turns on: Whether the zebra.*Winston/,
    );
    expect(record).not.toMatch(/Misattributed|Unquoted/);
  },
  { on: ["slack"] },
);

scenario(
  "nobody is made to argue, and the lines go with a deleted message",
  async (world) => {
    const { model } = world;
    model.weigh(() => ({ json: { sides: [], undisputed: true, lines: [] } }));
    await world.open("with Vex, Dana --mode subagent tea?");
    expect(voicesOf(world)).toHaveLength(2);

    model.weigh(({ text }) => ({
      json: { sides: [john, john], undisputed: false, lines: text.includes("striped") ? [crux] : [] },
    }));
    model.once(OPENING);
    const room = await world.open("ship the importer?");
    expect(world.turnsIn(room)).toHaveLength(3);
    const secret = await world.chat.say(room, "Lee", "our striped customer lost everything");
    await world.settled();
    const stored = async () =>
      JSON.stringify(await world.services().rooms.entries((await world.roomAt(room))!.key, 0));
    await eventually(async () => expect(await stored()).toContain("zebra"));
    await eventually(() => expect(room.opener.text).toContain("zebra"));
    const before = model.weighings.length;
    await world.chat.remove(secret);
    await eventually(() => expect(model.weighings).toHaveLength(before + 1));
    await world.settled();
    expect(await stored()).not.toContain("zebra");
    expect(room.opener.text).not.toContain("zebra");
  },
  { on: ["slack"] },
);

scenario(
  "one voice lays out the case, also when another is asked again, and an agreed club stages no quarrel",
  async (world) => {
    const { chat, model } = world;
    const asked = (words: string) =>
      voicesOf(world).flatMap(({ task, speakers }) => (task.includes(words) ? speakers : []));
    model.weigh(() => ({ json: { sides: [], undisputed: true, lines: [] } }));
    const mend = model.script(({ speakers }) => speakers[0] === "Killjoy" && { error: { status: 403 } });
    const room = await world.open("anti-consensus-club drop staging?");
    mend();
    await chat.press(await world.posted(room, /Killjoy could not answer/), "Try again", "Sam");
    await world.settled();
    expect(asked("lays out the whole case")).toEqual(["Level"]);
    expect(asked("from your own ground").sort()).toEqual(["Killjoy", "Killjoy", "Splinter", "Wildcard"]);
    expect(asked("without hearing yours")).toEqual([]);

    await world.open("team drop staging?");
    expect(voicesOf(world).at(-1)!.task).toMatch(/Mary lays out[^]*John, Sally, Winston, Amelia: add/);
  },
  { on: ["web"] },
);
