import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { connectWebRoom } from "../../fakes/web.ts";
import { general, startWebRoom } from "./harness.ts";

const vex = { code: "vex", name: "Vex", icon: "🔒" };
const spot = { channel: "general" };

describe.concurrent("the web room", () => {
  test("makes /party a command with a private answer, and all else a message", async (context) => {
    const { chat, received, ask } = await startWebRoom(context);
    await chat.command(spot, "Sam", "list", [{ name: "a.txt", bytes: "héllo" }]);
    const id = await chat.say(spot, "Sam", "/partying with <@Lee>");
    const [, command, message] = received;
    expect(command).toMatchObject({ type: "command", text: "list", place: general, author: { name: "Sam" } });
    expect(Buffer.from(await command.uploads[0].read(100)).toString()).toBe("héllo");
    await expect(command.uploads[0].read(3)).rejects.toThrow("too large");
    expect(message).toMatchObject({ type: "message", id, text: "/partying with @Lee", mentions: ["Lee"] });
    expect(message.place).toEqual(general);

    await command.reply({ key: "k", text: "Three parties." });
    await vi.waitFor(() => expect(chat.posts).toMatchObject([{ text: "Three parties.", onlyFor: "Sam" }]));
    expect(await ask("GET", "/channels/general/threads")).toMatchObject([{ id }]);
  });

  test("keeps its token, its history and the person's name over a restart", async (context) => {
    const web = await startWebRoom(context);
    await web.ask("PUT", "/name", { name: "  Zoë\n" });
    const thread = await web.chat.say(spot, "Sam", "first");
    const before = new URL(web.platform.address());
    await web.platform.stop();
    await web.platform.post({ ...general, thread }, { key: "k", text: "while away", speaker: vex });
    web.platform = await web.start(0);

    expect(new URL(web.platform.address()).search).toBe(before.search);
    await web.chat.say({ ...spot, thread }, "Lee", "second");
    expect(web.chat.posts).toMatchObject([{ thread, speaker: "Vex", text: "while away" }]);
    const history = await web.platform.history({ ...general, thread });
    expect(history.map((message) => message.text)).toEqual(["first", "second"]);
    const { person } = await web.ask("GET", "/home");
    expect(person.name).toBe("Zoë");
    expect(await web.platform.isModerator(general, person)).toBe(true);
    expect(await web.platform.isModerator(general, history[0].author)).toBe(false);
  });

  test("erases edited and deleted words from the disk, titles and files too", async (context) => {
    const { chat, platform, dataDir, received } = await startWebRoom(context);
    const onDisk = (word) =>
      readdirSync(dataDir, { withFileTypes: true }).some(
        (file) => file.isFile() && readFileSync(join(dataDir, file.name)).includes(word),
      );
    const thread = await chat.say(spot, "Sam", "codename heron");
    await platform.openThread(general, thread, "codename heron");
    const reply = await chat.say({ ...spot, thread }, "Lee", "codename ibis", {
      files: [{ name: "egret.txt", bytes: "x" }],
    });
    await platform.openThread({ ...general, thread }, thread, "codename ibis");
    const other = await chat.say(spot, "Lee", "codename stork", {
      files: [{ name: "crane.txt", bytes: "x" }],
    });
    const words = ["heron", "ibis", "egret", "stork", "crane"];
    expect(words.filter(onDisk)).toEqual(words);

    await chat.edit(thread, "no name yet");
    await chat.remove(reply);
    await chat.destroy({ ...spot, thread: other });
    expect(words.filter(onDisk)).toEqual([]);
    expect(received.slice(-3).map(({ type }) => type)).toEqual(["edit", "delete", "closed"]);
  });

  test("tells the core that a deleted thread or channel is gone", async (context) => {
    const { chat, platform, store } = await startWebRoom(context);
    const channel = await chat.channel();
    const thread = await chat.say({ channel }, "Sam", "hello");
    await chat.destroy({ channel });
    for (const place of [{ channel }, { channel, thread }, { thread: "1" }]) {
      await expect(platform.post({ ...general, ...place }, { key: "k", text: "late" })).rejects.toMatchObject(
        { kind: "gone" },
      );
    }
    expect(await store.lists.names("web-thread:")).toEqual([]);
  });

  test("shows a tab that opens mid-turn the draft, until the post replaces it", async (context) => {
    const web = await startWebRoom(context);
    const place = { ...general, thread: await web.chat.say(spot, "Sam", "hello") };
    async function draftsOfNewTab() {
      const tab = connectWebRoom(() => web.platform.address());
      await tab.say(spot, "Lee", "here");
      await tab.close();
      return tab.drafts.map((draft) => draft.text);
    }
    web.platform.draft(place, vex, "Check");
    web.platform.draft(place, vex, "Check the");
    expect(await draftsOfNewTab()).toEqual(["Check the"]);
    await web.platform.post(place, { key: "k", text: "Check the token.", speaker: vex });
    expect(await draftsOfNewTab()).toEqual([]);
  });

  test("finds a post by its key, and drops a thread that has expired", async (context) => {
    const { chat, platform, store } = await startWebRoom(context);
    const place = { ...general, thread: await chat.say(spot, "Sam", "hello") };
    const [earlier, later] = ["a", "b"].map((key) => ({ key, text: "Same words" }));
    const { id } = await platform.post(place, earlier);
    expect(await platform.findPost(place, later, id)).toBeUndefined();
    const posted = await platform.post(place, later);
    expect(await platform.findPost(place, later, id)).toEqual(posted);
    await platform.expire(place);
    expect(await store.lists.names("web-thread:")).toEqual([]);
  });

  test("hands on any text unchanged and in order", async (context) => {
    const { chat, platform } = await startWebRoom(context);
    const texts = fc.sample(fc.string({ unit: "binary" }), 20).map((text) => `x${text}`);
    const thread = await chat.say(spot, "Sam", "first");
    for (const text of texts) await chat.say({ ...spot, thread }, "Sam", text);
    const history = await platform.history({ ...general, thread }, { afterId: thread });
    expect(history.map((message) => message.text)).toEqual(texts);
  });
});
