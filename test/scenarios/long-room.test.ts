import { expect, vi } from "vitest";
import { Rooms } from "../../src/core/log/rooms.ts";
import { transcriptOf } from "../../src/core/steps/transcript.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import { idOf, scenario, voicesOf } from "./world.ts";

scenario(
  "a long room drops what it has summarised, and is whole again for a reply, an erasure and the record",
  async (world) => {
    const { chat, model } = world;
    const { rooms, store } = world.services();
    const spot = await world.open("with Vex and Dana --mode subagent is a week enough?");
    const files = [{ name: "plan.txt", bytes: "The plan is called heron." }];
    await world.say(spot, "Sam", "@Vex read this", { files });
    const early = await world.say(spot, "Sam", "@Dana the code word is pelican");
    const earlyTurn = world.turnsIn(spot).at(-1)!;
    const slip = await world.say(spot, "Lee", "<@Sam> my password is walrus");
    const { key, opened } = (await world.roomAt(spot))!;
    const chatter = (n) => ({ type: "heard", author: opened.by, text: `Remark ${n}.`, to: "nobody" });
    await rooms.append(
      key,
      Array.from({ length: 340 }, (_, n) => chatter(n)),
      { wake: true },
    );
    await world.settled();

    const inMemory = async () => (await rooms.readRecent(key))!;
    const textInMemory = async () => {
      const room = await inMemory();
      return JSON.stringify([room, ...room.messages.values()]);
    };
    async function talkUntilAbridged() {
      await world.say(spot, "Sam", "@Vex and now?");
      await vi.waitFor(async () => expect((await inMemory()).abridged).toBeDefined(), 10_000);
      expect(await textInMemory()).not.toMatch(/Remark 1\.|code word/);
    }
    await talkUntilAbridged();

    // Talk goes on without the log being read again, and the prompt is that of the whole room.
    const wholeReads = vi.spyOn(store.lists, "readWithin");
    const turns = world.turnsIn(spot).length;
    await world.say(spot, "Sam", "@Vex one more thing");
    await world.say(spot, "Sam", "more");
    await world.say(spot, "Sam", "stop");
    expect(world.turnsIn(spot).length).toBeGreaterThan(turns + 1);
    expect(wholeReads.mock.calls.filter(([, { after }]) => after === 0)).toEqual([]);
    const [recent, whole] = [await inMemory(), (await new Rooms(store.lists).read(key))!];
    const options = { upTo: whole.seq, attachments: true, tokens: 100_000, sizes: new Map() };
    expect(transcriptOf(recent, options)).toEqual(transcriptOf(whole, options));
    expect(recent.talk.length + recent.abridged!.lines).toBe(whole.talk.length);
    expect(voicesOf(world).at(-1)!.text).toMatch(/is a week enough\?[^]*heron[^]*<summary>/);

    await world.say(spot, "Sam", "why do you say so?", { replyTo: earlyTurn.id });
    expect(world.turnsIn(spot).at(-1)!.speaker).toBe("Dana");
    const { seq } = whole.messages.get(earlyTurn.id)!;
    const asked = voicesOf(world).at(-1)!.text;
    expect(asked).toMatch(new RegExp(`id="${idOf(asked, "why do you say so?")}"[^>]*replies-to="${seq}"`));

    await talkUntilAbridged();
    await chat.redeliver(early);
    await world.settled();

    await talkUntilAbridged();
    expect(await world.stored()).toContain("walrus");
    await chat.remove(slip);
    await world.settled();
    expect(await world.stored()).not.toContain("walrus");

    await talkUntilAbridged();
    await chat.edit(early, "@Dana the code word is flamingo");
    await world.settled();
    expect(await world.stored()).not.toContain("pelican");

    await talkUntilAbridged();
    const before = model.requests.length;
    // As the idle deadline does, with no command that would have read the whole room first.
    await rooms.append(key, [{ type: "signal", name: "end", value: "full" }], { wake: true });
    await world.posted(spot, keepsakeIn);
    const minuted = model.requests.slice(before).filter(({ fields }) => fields.includes("takeaways"));
    expect(minuted[0].text.match(/the code word is flamingo/g)).toHaveLength(1);
    expect(new Set(minuted.flatMap(({ text }) => text.match(/Remark \d+\./g) ?? [])).size).toBe(340);
  },
  { on: ["discord"] },
);
