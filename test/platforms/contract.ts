// What the core relies on from every adapter, checked through the platform's real client library.
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { Place } from "../../src/base/place.ts";
import { Problem } from "../../src/base/problem.ts";
import { DeliveryError, type Incoming, type Platform, type Post } from "../../src/core/room/platform.ts";
import { retro } from "../../src/features/retro/index.ts";
import type { FakeChat } from "../fakes/chat.ts";

type Of<T extends Incoming["type"]> = Extract<Incoming, { type: T }>;

const VEX = { code: "sec-hawk", name: "Vex", icon: "🦉" };

export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 20_000, interval: 2 });

/** An inbox that keeps what it is given. */
export function recordingInbox() {
  const received: Incoming[] = [];
  const all = <T extends Incoming["type"]>(type: T) =>
    received.filter((event): event is Of<T> => event.type === type);
  return {
    received,
    all,
    receive: async (event: Incoming) => void received.push(event),
    suggest: async () => [],
    /** Waits for an event that has these fields. */
    find: <T extends Incoming["type"]>(type: T, fields: object = {}) =>
      eventually(() => {
        const found = all(type).find((event) => expect.objectContaining(fields).asymmetricMatch(event));
        if (!found)
          throw new Error(`No ${type} with ${JSON.stringify(fields)} in ${JSON.stringify(received)}`);
        return found;
      }),
  };
}

/** `setUp` gives a fresh fake and an adapter that points at it and has not been started. Unless it is
 * `remote`, the adapter is its own chat service, with no network, shortcut or direct messages. */
export function adapterContract(
  name: string,
  setUp: () => Promise<{ fake: FakeChat; platform: Platform }>,
  { remote = true } = {},
) {
  describe(`the ${name} adapter keeps the contract`, () => {
    const inbox = recordingInbox();
    let fake: FakeChat;
    let platform: Platform;
    let count = 0;

    const post = (text: string, more: Partial<Post> = {}): Post => ({ key: `key-${++count}`, text, ...more });
    const seen = (id: string) => fake.posts.find((each) => each.id === id)!;
    const postsIn = ({ channel }: { channel: string }) =>
      fake.posts.filter((each) => each.channel === channel);

    async function hear(...args: Parameters<FakeChat["say"]>) {
      return inbox.find("message", { id: await fake.say(...args) });
    }

    /** A new channel, with a thread under Sam's message that Lee has replied in. */
    async function newThread(options?: Parameters<FakeChat["channel"]>[0]) {
      const root = await hear({ channel: await fake.channel(options) }, "Sam", "first");
      const place: Place = { ...root.place, thread: await platform.openThread(root.place, root.id, "Topic") };
      return { root, place, reply: await hear(place, "Lee", "second") };
    }

    beforeAll(async () => {
      ({ fake, platform } = await setUp());
      await platform.start(inbox);
    });
    afterEach(() => expect(fake.violations.splice(0)).toEqual([]));
    afterAll(async () => {
      await platform.stop();
      await fake.close();
    });

    test("says that it is connected", async () => {
      expect(platform.connected()).toBe(true);
      await inbox.find("connected", { platform: platform.name });
    });

    test("places a message in its channel, and a reply in its thread", async () => {
      const { root, place, reply } = await newThread();
      expect(root).toMatchObject({ text: "first", author: { name: "Sam" }, mentions: [], uploads: [] });
      expect(root.place).toEqual({
        platform: platform.name,
        workspace: place.workspace,
        channel: place.channel,
      });
      expect(root.author.bot).toBeFalsy();
      expect(root.link).toMatch(/^https?:\/\//);
      expect(reply.place).toEqual(place);
      expect(reply.at).toBeGreaterThanOrEqual(root.at);
      expect(await platform.openThread(root.place, root.id, "Again")).toBe(place.thread);
    });

    test("reads text as it was typed, with mentions by name", async () => {
      const spot = { channel: await fake.channel() };
      const code = "```ts\n  if (a < b && c > d) go('&lt;');\n```";
      const heard = await hear(spot, "Sam", `@Party ask <@Lee> about https://example.com/?a=1&b=2\n${code}`);
      expect(heard.text).toBe(`@Party ask @Lee about https://example.com/?a=1&b=2\n${code}`);
      expect(heard.mentions).toEqual(["Lee"]);
    });

    test("keeps a channel's messages in order, and marks other bots", async () => {
      const spot = { channel: await fake.channel() };
      const ids = [];
      for (const person of ["Sam", "Morgan", "Lee"]) ids.push(await fake.say(spot, person, "hello <@Sam>"));
      const alert = await hear(spot, "Pager", "Disk is full", { bot: true });
      expect(alert).toMatchObject({ author: { name: "Pager", bot: true }, text: "Disk is full" });
      const heard = inbox.all("message").filter(({ place }) => place.channel === spot.channel);
      expect(heard.map(({ id }) => id)).toEqual([...ids, alert.id]);
    });

    if (remote)
      test("gives a repeated event the same id", async () => {
        const { place, reply } = await newThread();
        await fake.redeliver(reply.id);
        const last = await hear(place, "Sam", "third");
        const inThread = inbox.all("message").filter((each) => each.place.thread === place.thread);
        expect(new Set(inThread.map(({ id }) => id))).toEqual(new Set([reply.id, last.id]));
      });

    test("fetches an upload when asked, up to a limit", async () => {
      const files = [{ name: "notes.txt", bytes: "naïve" }];
      const [upload] = (await hear({ channel: await fake.channel() }, "Sam", "see", { files })).uploads;
      expect(upload).toMatchObject({ name: "notes.txt", size: 6 });
      expect(new TextDecoder().decode(await upload!.read(6))).toBe("naïve");
      await expect(upload!.read(5)).rejects.toBeInstanceOf(Problem);
    });

    test("posts as the host and as a persona, and does not hear itself", async () => {
      const { place, reply } = await newThread();
      const text = "**No.** Use `a < b && c`:\n\n- one\n- two\n\n```ts\nconst x: Array<T> = a & b;\n```";
      const host = await platform.post(place, post("Welcome"));
      const turn = await platform.post(place, post(text, { speaker: VEX }));
      expect(seen(host.id)).toMatchObject({ speaker: "Party", text: "Welcome", thread: place.thread });
      expect(seen(turn.id)).toMatchObject({
        speaker: "Vex",
        text,
        channel: place.channel,
        thread: place.thread,
      });
      expect(seen(turn.id).icon).toBeTruthy();
      expect(turn.link).toMatch(/^https?:\/\//);
      const last = await hear(place, "Sam", "third");
      expect(inbox.all("message").filter((each) => each.place.thread === place.thread)).toEqual([
        reply,
        last,
      ]);
    });

    test("accepts the longest text that it says fits", async () => {
      const { place } = await newThread();
      let text = "";
      for (let step = 2 ** 16; step >= 1; step /= 2) {
        const longer = text + "a & b <c> ".repeat(step);
        if (platform.fits(longer)) text = longer;
      }
      expect(platform.fits(`${text}a & b <c> `)).toBe(false);
      expect(text.length).toBeGreaterThan(1000);
      const { id } = await platform.post(place, post(text, { speaker: VEX }));
      expect(seen(id).text.trim()).toBe(text.trim());
    });

    test("lets no text ping or unfurl, and notifies only the person named", async () => {
      const { root, place, reply } = await newThread();
      const lee = reply.author.id;
      const text = `@everyone @here <!channel> <@${lee}> \`<@${lee}>\` https://example.com/?secret=1`;
      const turn = await platform.post(place, post(text, { speaker: VEX }));
      expect(seen(turn.id)).toMatchObject({ pings: [], unfurls: false });
      const reminder = await platform.post(place, post(text, { notify: root.author }));
      expect(seen(reminder.id)).toMatchObject({ pings: ["Sam"], unfurls: false });
    });

    test.each(["a thread", "an opener"])(
      "updates the host's post in %s, and nobody is notified",
      async (where) => {
        const { root, place, reply } = await newThread();
        const at = where === "a thread" ? place : root.place;
        const first = post("Working", { buttons: [{ label: "Stop", command: "stop" }] });
        const { id } = await platform.post(at, first);
        const room = { ...at, thread: at.thread ?? (await platform.openThread(at, id, "Room")) };
        const text = `Done @everyone <!channel> <@${reply.author.id}> https://example.com/`;
        await platform.update(at, id, { text, buttons: [{ label: "Again", command: `again ${id}` }] });
        await eventually(() => expect(seen(id).updates).toBe(1));
        expect(seen(id)).toMatchObject({
          speaker: "Party",
          text,
          buttons: ["Again"],
          pings: [],
          unfurls: false,
        });
        await fake.press(seen(id), "Again", "Sam");
        await inbox.find("command", { text: `again ${id}`, place: room });

        await platform.update(room, id, { text: "Over" });
        await eventually(() => expect(seen(id)).toMatchObject({ text: "Over", buttons: [], updates: 2 }));
        expect(postsIn(place)).toHaveLength(1);
        await fake.remove(id);
        await inbox.find("delete", { id });
        expect(inbox.all("edit").filter((edit) => edit.id === id)).toEqual([]);
        await expect(platform.update(at, id, { text: "Late" })).rejects.toMatchObject({ kind: "gone" });
      },
    );

    test("attaches a document", async () => {
      const { place } = await newThread();
      const document = { name: "record.md", text: "# Record\n\nnaïve <!channel>\n" };
      const { id } = await platform.post(place, post("", { documents: [document] }));
      expect(seen(id)).toMatchObject({ file: document, thread: place.thread, pings: [] });
    });

    test("turns a slash command into a command that can be answered privately, twice", async () => {
      const { root } = await newThread();
      await fake.command(root.place, "Sam", "team a < b & c");
      const command = await inbox.find("command", { text: "team a < b & c" });
      expect(command).toMatchObject({ place: root.place, author: { id: root.author.id, name: "Sam" } });
      await command.reply(post("One"));
      await command.reply(post("Two"));
      expect(postsIn(root.place)).toMatchObject([
        { text: "One", onlyFor: "Sam" },
        { text: "Two", onlyFor: "Sam" },
      ]);
    });

    test("turns buttons and their forms into commands in the same thread", async () => {
      const { place } = await newThread();
      const buttons = [
        { label: "More", command: "more please" },
        { label: "Add a note", command: "note", ask: "What went badly?" },
      ];
      const offer = seen((await platform.post(place, post("Next?", { buttons }))).id);
      expect(offer.buttons).toEqual(["More", "Add a note"]);
      await fake.press(offer, "More", "Lee");
      const more = await inbox.find("command", { text: "more please", place });
      await fake.press(offer, "Add a note", "Sam", "a < b\nand more");
      const note = await inbox.find("command", { text: "note a < b\nand more", place });
      expect([more.author.name, note.author.name]).toEqual(["Lee", "Sam"]);
      expect(note.id).not.toBe(more.id);

      await note.reply(post("Noted", { buttons: [{ label: "Undo", command: "undo" }] }));
      const answer = postsIn(place).at(-1)!;
      expect(answer).toMatchObject({ text: "Noted", onlyFor: "Sam", thread: place.thread });
      await fake.press(answer, "Undo", "Sam");
      await inbox.find("command", { text: "undo", place });
    });

    test("opens a form under its button's name, with its limit and a draft that no button could hold", async () => {
      const { place } = await newThread();
      const form = { label: "Add a note", command: "note", ask: "What went badly?", most: 2_000 };
      const offer = seen((await platform.post(place, post("Next?", { buttons: [form] }))).id);
      const opened = await fake.press(offer, "Add a note", "Sam", "first");
      expect(opened).toEqual({ title: "Add a note", label: "What went badly?", text: "", most: 2_000 });

      const draft = `a < b\n${'"x" '.repeat(600)}`;
      const note = await inbox.find("command", { text: "note first", place });
      await note.reply(post("Too long", { buttons: [{ ...form, draft }] }));
      expect((await fake.press(postsIn(place).at(-1)!, "Add a note", "Sam", "second"))?.text).toBe(draft);
      await inbox.find("command", { text: "note second", place });
    });

    test("takes a button on an opener as pressed in its room", async () => {
      const { root } = await newThread();
      const { id } = await platform.post(
        root.place,
        post("Room", { buttons: [{ label: "End", command: "end" }] }),
      );
      const thread = await platform.openThread(root.place, id, "Room");
      await fake.press(seen(id), "End", "Sam");
      await inbox.find("command", { text: "end", place: { ...root.place, thread } });
    });

    if (remote)
      test("turns the shortcut into a retro in that thread", async () => {
        const { place, reply } = await newThread();
        await fake.shortcut(reply.id, "Sam");
        await inbox.find("command", { text: "retro", place });
      });

    test("reports edits, and deletions of people's messages and of its own posts", async () => {
      const { place, reply } = await newThread();
      await fake.edit(reply.id, "second thoughts");
      await inbox.find("edit", { id: reply.id, text: "second thoughts", place });
      await fake.remove(reply.id);
      await inbox.find("delete", { id: reply.id, place });
      const { id } = await platform.post(place, post("Regret", { speaker: VEX }));
      await fake.remove(id);
      await inbox.find("delete", { id, place });
    });

    test.each(["thread", "channel"])("reports a deleted %s, and posts nothing more there", async (what) => {
      const { root, place } = await newThread();
      const destroyed = what === "thread" ? place : root.place;
      await fake.destroy(destroyed);
      await inbox.find("closed", { place: destroyed, reason: "deleted" });
      await expect(platform.post(place, post("Hello?", { speaker: VEX }))).rejects.toMatchObject({
        kind: "gone",
      });
      expect(postsIn(place)).toEqual([]);
    });

    test("reads all of a thread's history and a channel's, without its own posts", async () => {
      const { root, place, reply } = await newThread();
      const own = await platform.post(place, post("Mine", { speaker: VEX }));
      const later: string[] = [];
      for (let n = 0; n < 105; n++) later.push(await fake.say(place, "Sam", `line ${n}`));
      const top = await fake.say(root.place, "Lee", "elsewhere");
      const ids = async (...args: Parameters<Platform["history"]>) =>
        (await platform.history(...args)).map(({ id }) => id);
      expect(await ids(place)).toEqual([root.id, reply.id, ...later]);
      expect(await ids(place, { afterId: own.id })).toEqual(later);
      expect(await ids(root.place, { since: root.at })).toEqual([root.id, reply.id, ...later, top]);
      expect(await ids(root.place, { since: Date.now() + 60_000 })).toEqual([]);
    });

    if (remote)
      test("tries once, and says how a post failed", async () => {
        const { place } = await newThread();
        const send = () => platform.post(place, post("Once", { speaker: VEX })).catch((error) => error);
        fake.failNextPost("server-error");
        expect(await send()).toMatchObject({ kind: "unsure" });
        fake.failNextPost("rate-limit");
        const limited = await send();
        expect(limited).toBeInstanceOf(DeliveryError);
        expect(limited.kind).toBe("wait");
        expect(limited.retryAfterMs).toBeGreaterThan(0);
        expect(postsIn(place)).toEqual([]);
      });

    if (remote)
      test.each([
        ["a persona's turn", "Same words", { speaker: VEX }],
        ["the host's words", "Same words", {}],
        ["a document", "", { documents: [{ name: "record.md", text: "Same words" }] }],
        [
          "words with documents",
          "Same words",
          {
            documents: [
              { name: "a.md", text: "A" },
              { name: "b.md", text: "B" },
            ],
          },
        ],
      ])("finds %s whose answer was lost, and not an earlier one like it", async (_, text, more) => {
        const { place } = await newThread();
        const earlier = await platform.post(place, post(text, more));
        const lost = post(text, more);
        expect(await platform.findPost(place, lost, earlier.id)).toBeUndefined();
        fake.failNextPost("accept-then-drop");
        await expect(platform.post(place, lost)).rejects.toMatchObject({ kind: "unsure" });
        expect(postsIn(place)).toHaveLength(2);
        expect(await platform.findPost(place, lost, earlier.id)).toMatchObject({ id: postsIn(place)[1]!.id });
      });

    test("shows that it heard, and never fails at that", async () => {
      const { place, reply } = await newThread();
      await platform.acknowledge(place, reply.id);
      expect(fake.acknowledged).toContainEqual({ channel: place.channel, thread: place.thread });
      await fake.destroy({ channel: place.channel });
      await expect(platform.acknowledge(place, reply.id)).resolves.toBeUndefined();
    });

    test("knows a moderator", async () => {
      const { place, reply } = await newThread();
      const morgan = await hear(place, "Morgan", "hello");
      expect(await platform.isModerator(place, morgan.author)).toBe(true);
      expect(await platform.isModerator(place, reply.author)).toBe(false);
    });

    if (remote)
      test("holds a room in a direct message", async () => {
        const root = await hear({ channel: await fake.channel({ direct: "Sam" }) }, "Sam", "just us");
        expect(root.place.privacy).toBe("direct");
        const thread = root.place.thread ?? (await platform.openThread(root.place, root.id, "Topic"));
        const { id } = await platform.post({ ...root.place, thread }, post("Go on", { speaker: VEX }));
        expect(seen(id).channel).toBe(root.place.channel);
        expect(seen(id).text).toContain("Go on");
      });

    if (remote)
      test("comes back after a dropped connection, and what was said meanwhile can be read", async () => {
        const { place, reply } = await newThread();
        const before = inbox.all("connected").length;
        fake.dropConnection();
        const missed = await fake.say(place, "Sam", "anyone?");
        await eventually(() => expect(inbox.all("connected").length).toBeGreaterThan(before));
        expect(await platform.history(place, { afterId: reply.id })).toMatchObject([{ id: missed }]);
        await hear(place, "Sam", "back");
      });

    test("is no longer connected once stopped", async () => {
      await platform.stop();
      expect(platform.connected()).toBe(false);
    });
  });
}

export const shortcuts = [retro.shortcut!];
