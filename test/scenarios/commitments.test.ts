import { expect } from "vitest";
import { CHAT_SERVICES, scenario } from "./world.ts";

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
