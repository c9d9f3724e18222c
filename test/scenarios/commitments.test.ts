import { expect } from "vitest";
import { CHAT_SERVICES, idOf, scenario } from "./world.ts";

scenario(
  "an action item goes to anyone in the channel, who is told, and its buttons change it",
  async (world) => {
    const { chat, posted } = world;
    const channel = await chat.channel();
    const elsewhere = { channel: await chat.channel() };
    await chat.say(elsewhere, "Priya Nair", "hello");
    await chat.say(elsewhere, "Morgan", "hello");

    const named = await world.answer({ channel }, "action Priya should write the migration by tomorrow");
    expect(named).toMatchObject({
      text: expect.stringContaining("write the migration (Priya Nair, due"),
      pings: ["Priya Nair"],
    });
    expect(named.onlyFor).toBeUndefined();
    if (chat.platform === "discord") {
      await chat.press(named, "Set my time zone", "Sam", "Asia/Tokyo");
      await posted({ channel }, /Sam changed the date/);
    }
    await chat.press(named, "Change owner", "Sam", "Morgan");
    expect((await posted({ channel }, /changed the owner.*\(Morgan, due/)).pings).toEqual(["Morgan"]);
    await chat.press(named, "Undo", "Sam");
    await posted({ channel }, /Sam took back 1 action item/);

    const message = await world.say({ channel }, "Sam", "@Party action <@Lee> call the bank");
    expect((await posted({ channel }, /call the bank \(Lee\)/)).pings).toEqual(["Lee"]);
    await chat.edit(message, "@Party action <@Morgan> call the insurer");
    expect((await posted({ channel }, /After that edit.*call the insurer \(Morgan\)/)).pings).toEqual([
      "Morgan",
    ]);
    await chat.remove(message);
    await posted({ channel }, /held 1 action item/);
    await world.settled();
    expect(await world.stored()).not.toMatch(/migration|bank|insurer/);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "plain words are noted in one line, follow their edits, and stay undone",
  async (world) => {
    const { chat, model } = world;
    const SENTENCE = "OK, let's go with Postgres, I'll own the migraton by Sunday 23:59";
    model.script(({ text, fields, speakers }) => {
      if (speakers.length > 0) return text.includes("go with") && "**PASS**";
      if (!fields.includes("takeaways")) return false;
      const sources = [idOf(text, "go with")];
      const [decisions, actions] = ["The database is settled", "Sam moves the data"].map((made) => [
        { text: made, sources },
      ]);
      return { json: { takeaways: [], disagreements: [], decisions, actions } };
    });
    model.read(({ text }) => {
      const [, choice, work] = /go with (\w+), I'll own (.*)\n<\/message>\s*$/.exec(text) ?? [];
      // A model leaves out what it is shown as noted.
      const commands = /<noted>\n#/.test(text) ? [] : [`decide Use ${choice}`, `action Sam: own ${work}`];
      return Boolean(choice) && { json: { to: "personas", commands } };
    });
    const room = await world.open("--party installed --mode session which database?");
    async function postsAfter(act: () => Promise<unknown>) {
      const before = world.postsIn(room).length;
      await act();
      await world.settled();
      return world.postsIn(room).slice(before);
    }
    const list = async (verb: string) => (await world.answer({ channel: room.channel }, verb)).text;

    let id = "";
    const noted = await postsAfter(async () => (id = await chat.say(room, "Sam", `@Party ${SENTENCE}`)));
    expect(noted.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Sam decided: Use Postgres\. .*own the migraton \(Sam, due Sun [^\n]*$/),
    ]);
    const mended = `@Party ${SENTENCE.replace("migraton", "migration")}`;
    const calls = model.requests.length;
    expect(await postsAfter(() => chat.edit(id, mended))).toEqual([]);
    expect([model.requests.length, await list("actions")]).toEqual([
      calls,
      expect.stringContaining("the migration (Sam, due Sun"),
    ]);
    expect(await postsAfter(() => chat.edit(id, mended.replace("Postgres", "MySQL")))).toMatchObject([
      { text: "After that edit I have: Use MySQL." },
    ]);
    const [record] = await postsAfter(() => chat.say(room, "Sam", "@Party end"));
    expect(record.text.match(/^- .*/gm)).toEqual([
      expect.stringContaining("Use MySQL"),
      expect.stringContaining("own the migration"),
    ]);

    await postsAfter(() => chat.press(noted[0], "Undo", "Sam"));
    await world.say(room, "Sam", "@Mary anything else?");
    const [again] = await postsAfter(() => chat.say(room, "Sam", "@Party end"));
    expect(again.file!.text).toContain("Nobody decided anything");
    expect([await list("decisions"), await list("actions")]).toEqual([
      expect.stringContaining("no decisions"),
      expect.stringContaining("no open"),
    ]);
  },
  { on: ["slack"] },
);
