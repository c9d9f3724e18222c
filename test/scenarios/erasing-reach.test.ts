// How far an erasure reaches: to every copy of the words, and to nothing else.
import { expect, vi } from "vitest";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { scriptParrot } from "../core/erasure/parrot.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { holdBack } from "../fakes/model/model.ts";
import { cardFor } from "../features/create/revisions.ts";
import { cutAs } from "../features/focus/script.ts";
import { eventually, scenario, type World } from "./world.ts";

const PARTY = "--party installed --mode session";
const ONE = { on: ["slack" as const] };

async function expectGone(world: World, word: string) {
  await eventually(async () => expect((await world.stored()).includes(word)).toBe(false));
  await world.settled();
  expect(await world.stored()).not.toContain(word);
}

scenario(
  "an edit leaves what personas said of the message's file",
  async (world) => {
    const room = await world.open("with Vex: hello");
    const files = [{ name: "log.txt", bytes: "invoices vanish weekly" }];
    world.model.script(({ speakers }) => speakers.length > 0 && "So invoices vanish weekly, zqotter.");
    const id = await world.say(room, "Sam", "@Vex read this, zqotter", { files });
    await world.chat.edit(id, "@Vex read this");
    await expectGone(world, "zqotter");
    expect(await world.stored()).toContain("So invoices vanish weekly, […].");
  },
  ONE,
);

scenario(
  "a typo that turns a decision round does not leave the old one standing",
  async (world) => {
    scriptParrot(world.model);
    const room = await world.open(`${PARTY} which cache?`);
    const id = await world.say(room, "Sam", "We decide to now use Redis");
    await world.say(room, "Sam", "@Party end");
    const nothing = {
      title: "Caches",
      takeaways: [],
      decisions: [],
      actions: [],
      disagreements: [],
      voices: [],
    };
    world.model.script(({ fields }) => fields.includes("takeaways") && { json: nothing });
    await world.chat.edit(id, "We decide to not use Redis");
    await expectGone(world, "now use");
    expect((await world.answer({ channel: room.channel }, "memory")).text).toContain("not use Redis");
  },
  ONE,
);

scenario(
  "a review outlasts a typo beside its code, and follows every other edit, also one that is undone",
  async (world) => {
    const { chat, model } = world;
    model.script(
      ({ fields }) => fields.includes("findings") && { json: { findings: [], rulings: [], say: "Fine." } },
    );
    const asking = (words: string, amount: number) =>
      `${words}\n\`\`\`\n--- a/pay.js\n+++ b/pay.js\n@@ -1 +1 @@\n-charge(1);\n+charge(${amount});\n\`\`\``;
    const room = await world.open("code-review-crew");
    const reviews = () => world.postsIn(room).filter(({ text }) => /Review: /.test(text)).length;
    const id = await world.say(room, "Sam", asking("safe to mrege?", 2));
    await chat.edit(id, asking("safe to merge?", 2));
    await expectGone(world, "mrege");
    expect(reviews()).toBe(1);
    for (const [index, amount] of [3, 2, 3].entries()) {
      await chat.edit(id, asking("safe to merge?", amount));
      await eventually(() => expect(reviews()).toBe(index + 2));
      await world.settled();
    }
  },
  ONE,
);

scenario(
  "deleted notes leave the cards of the focus group that was made from them",
  async (world) => {
    scriptParrot(world.model);
    cutAs(world);
    const personas = [cardFor("a buyer", { talks: "always brings up the zqbakery" })];
    world.model.script(({ fields }) => fields.includes("personas") && { json: { personas } });
    const room = await world.open("focus");
    const files = [
      { name: "notes.md", bytes: "Interview 1\nruns a zqbakery.\n\nInterview 2\nwants invoices." },
    ];
    const id = await world.say(room, "Sam", "would you pay?", { files });
    await world.chat.press(await world.posted(room, /seen nothing of your notes/), "Yes, send it", "Sam");
    await world.posted(room, /Noted zqbakery/);
    await world.settled();
    await world.chat.remove(id);
    await expectGone(world, "zqbakery");
    await world.say(room, "Sam", "@Arden and now?");
    expect(world.turnsIn(room).at(-1)).toMatchObject({ speaker: "Arden", text: "Noted ." });
  },
  ONE,
);

scenario(
  "a fact that is deleted while another room's call holds it does not come back in the reply",
  async (world) => {
    scriptParrot(world.model);
    const spot = { channel: await world.chat.channel() };
    const fact = await world.say(spot, "Sam", "@Party remember the key is zqhunter");
    const hold = holdBack();
    world.model.once({ text: "It is zqhunter.", hold }, ({ speakers }) => speakers.length > 0);
    const room = await world.begin("with Vex: what is the key?", spot);
    await eventually(() => expect(world.model.requests.at(-1)?.text).toContain("zqhunter"));
    await world.chat.remove(fact);
    await eventually(async () => expect((await world.roomAt(room))?.revisedAt).toBeGreaterThan(0));
    hold.release();
    await world.settled();
    expect(world.turnsIn(room).map(({ text }) => text)).toEqual(["Noted ."]);
  },
  ONE,
);

scenario(
  "a room that opens in the middle of an erasure does not keep the words",
  async (world) => {
    scriptParrot(world.model);
    const spot = { channel: await world.chat.channel() };
    const fact = await world.say(spot, "Sam", "@Party remember the key is zqhunter");
    world.model.once("The key is zqhunter.", ({ speakers }) => speakers.length > 0);
    // By this call, the erasure has been through every room, and has yet to save the channel's memory.
    let goOn;
    const halfway = new Promise<void>((resolve) => (goOn = resolve));
    const paused = vi.spyOn(world.services().store, "oweScrub").mockReturnValueOnce(halfway);
    await world.chat.remove(fact);
    await eventually(() => expect(paused).toHaveBeenCalled());
    const room = await world.begin("with Vex: what is the key?", spot);
    await world.posted(room, /is zqhunter/);
    goOn();
    await expectGone(world, "zqhunter");
  },
  ONE,
);

scenario(
  "a deleted thread takes what a slash command remembered in it, and a private one all that it held",
  async (world) => {
    const chat = world.chat as FakeDiscord;
    const open = await world.open(`${PARTY} hello`);
    const { channel } = open;
    const hidden = { channel, thread: chat.privateThread(channel) };
    await world.answer({ channel }, "remember the kept fact");
    for (const thread of [open, hidden]) {
      const before = world.postsIn({ channel }).length;
      await chat.command(thread, "Sam", "remember the zqotter");
      await world.posted({ channel }, /Remembered/, before);
      await chat.destroy(thread);
      await expectGone(world, "zqotter");
    }
    expect(await world.stored()).not.toContain(hidden.thread);
    expect(await world.stored()).toContain("the kept fact");
  },
  { on: ["discord"] },
);

scenario(
  "a person's scheduled topic leaves the web room's posts, also when their words are followed through several rooms",
  async (world) => {
    scriptParrot(world.model);
    const spot = { channel: await world.chat.channel() };
    await world.answer(spot, "remember the key is zqotter", "Lee");
    await world.say(await world.open(`${PARTY} what is the key?`, spot), "Sam", "@Party end");
    await world.answer(spot, "schedule installed every Friday at 09:00 UTC : the zqmerger", "Lee");
    await world.answer(spot, "run 1");
    await world.posted(spot, /Noted.*zqmerger/);
    await world.settled();
    await erasePerson(world.services(), "as-Lee");
    await expectGone(world, "zqmerger");
  },
  { on: ["web"] },
);
