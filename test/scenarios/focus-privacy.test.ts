import { join } from "node:path";
import { expect, test } from "vitest";
import { askIn } from "../cli/ask-in.ts";
import { folderFor } from "../cli/command.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { csvOf, customers, PERSONAL } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { scenario, type World } from "./world.ts";

const TABLE = [{ name: "customers.csv", bytes: csvOf(customers(30)) }];
const NOTES_TEXT = "Interview 1\nKWAME runs a bakery.\n\nInterview 2\nilse and 王伟 want invoices.";
const NOTES = [{ name: "odile.md", bytes: NOTES_TEXT }];
const OF_THE_NOTES = /kwame|ilse|王伟|odile|bakery/i;

const sent = ({ model }: Pick<World, "model">) => model.requests.map(({ text }) => text).join();

/** The data folder, with the web room's files decoded. */
const stored = (world: World) =>
  world.disk().replace(/"base64":"([^"]+)"/g, (_, bytes) => Buffer.from(bytes, "base64").toString());

scenario(
  "a table attached after the question is counted, and nobody in it is sent or stored",
  async (world) => {
    const { model, say, posted } = world;
    cutAs(world, ["Everyone", []]);
    const holds = (heading: string) => (heading === "Plan holder" ? "names" : "traits");
    model.script(({ fields, task }) => {
      const columns = [...task.matchAll(/^\d+\. (.+)/gm)].map(([, heading]) => ({
        heading,
        holds: holds(heading),
      }));
      return fields.includes("columns") && { json: { columns } };
    });
    const rows = customers(30).map((row, at) => [...row, at ? ["kwame", "ilse"][at % 2] : "Plan holder"]);
    const room = await world.open("focus should we raise prices?");
    const id = await say(room, "Sam", "here", { files: [{ name: "crm.csv", bytes: csvOf(rows) }] });
    await posted(room, /Left out.*Plan holder/);
    expect(model.requests[0].text).toContain("Plan holder");
    expect(model.requests[0].text).not.toMatch(/enterprise|raise prices/i);

    await world.chat.edit(id, "here they are");
    await world.settled();
    await say(room, "Sam", "@Party end");
    await say(room, "Sam", "more of them", { files: TABLE });
    await say(room, "Sam", "@Briony and these?", { files: TABLE });
    await say(room, "Sam", "@Party switch anti-consensus-club");
    await say(room, "Sam", "and these?", { files: [...TABLE, { name: "pay.js", bytes: "charge(card)" }] });
    expect(sent(world)).toContain("charge(card)");
    expect(sent(world).match(/<attachment name="customers.csv">\nA profile/g)).not.toBeNull();
    for (const text of [sent(world), stored(world), world.describe()]) {
      expect(text).not.toMatch(PERSONAL);
      expect(text).not.toMatch(/kwame|ilse/);
    }
  },
);

scenario(
  "a table from earlier in the thread is counted, and later rooms there do not read it whole",
  async (world) => {
    const { chat, say, posted } = world;
    cutAs(world, ["Everyone", []]);
    const channel = await chat.channel();
    const room = { channel, thread: await chat.say({ channel }, "Lee", "our list", { files: TABLE }) };
    await say(room, "Sam", "@Party focus would you pay?");
    await posted(room, /30 rows in 1 segment/);
    await say(room, "Sam", "@Party end");
    const { rooms } = world.services();
    await rooms.drop((await world.roomAt(room))!.key);
    await say(room, "Sam", "@Party with Vex: thoughts?");
    await posted(room, /meant for a focus group/);
    await posted(room, ({ speaker }) => speaker === "Vex");
    expect(sent(world) + stored(world)).not.toMatch(PERSONAL);
  },
  { on: ["slack", "web"] },
);

scenario(
  "a focus group that takes a room over is not given the files that it held whole",
  async (world) => {
    cutAs(world, ["Everyone", []]);
    const room = await world.open("with Vex: who are these?", { files: TABLE });
    const before = world.model.requests.length;
    await world.say(room, "Sam", "@Party focus would you pay?");
    await world.say(room, "Sam", "", { files: TABLE });
    await world.posted(room, /30 rows in 1 segment/);
    for (const { text } of world.model.requests.slice(before)) expect(text).not.toMatch(PERSONAL);
  },
  { on: ["slack"] },
);

scenario(
  "a table whose headings the model cannot check is left out, and the host says so",
  async (world) => {
    world.model.script(({ fields }) => fields.includes("columns") && { json: { columns: [] } });
    const room = await world.open("focus would you pay?", { files: TABLE });
    await world.posted(room, /could not check its headings/);
    expect(sent(world) + stored(world)).not.toMatch(/A profile of|1216\.25/);
  },
  { on: ["slack"] },
);

scenario("notes wait for their sender's yes, and what is then sent is what was shown", async (world) => {
  const { chat, posted } = world;
  cutAs(world);
  const room = await world.open("focus");
  const id = await world.say(room, "Sam", "would you pay?", { files: NOTES });
  const shown = (await posted(room, ({ file }) => file)).file!.text;
  const asking = await posted(room, /seen nothing of your notes/);
  await chat.edit(id, "would you pay more?");
  await chat.press(asking, "Yes, send it", "Lee");
  await posted({ channel: room.channel }, /Only whoever attached/);
  await world.restart();
  await world.settled();
  expect(world.model.requests).toEqual([]);

  await chat.press(asking, "Yes, send it", "Sam");
  await posted(room, ({ speaker }) => speaker === "Arden");
  expect(shown).toContain("KWAME runs a bakery");
  expect(/<attachment [^>]+>\n([^]*)\n<\/attachment>/.exec(world.model.requests[0].text)![1]).toBe(shown);
  expect(sent(world)).not.toContain("odile");
});

const WAYS_OUT: Record<string, (world: World, room: Awaited<ReturnType<World["open"]>>) => Promise<unknown>> =
  {
    "a no": async ({ chat, posted }, room) =>
      chat.press(await posted(room, /seen nothing/), "No, drop it", "Lee"),
    End: ({ say }, room) => say(room, "Sam", "@Party end"),
    async "End after a switch"({ say }, room) {
      await say(room, "Sam", "@Party switch anti-consensus-club");
      await say(room, "Sam", "What do the notes say?");
      await say(room, "Sam", "@Party end");
    },
  };

for (const [way, leave] of Object.entries(WAYS_OUT))
  scenario(
    `${way} drops the notes, which no prompt has held`,
    async (world) => {
      const room = await world.open("focus would you pay?", { files: NOTES });
      expect(stored(world)).toContain("bakery");
      await leave(world, room);
      await world.settled();
      await world.say(room, "Sam", "@Party send notes");
      expect(sent(world)).not.toMatch(OF_THE_NOTES);
      expect(stored(world)).not.toMatch(/kwame|bakery/i);
    },
    { on: ["web"] },
  );

scenario(
  "a no takes the preview back even if its message has been edited",
  async (world) => {
    const room = await world.open("focus");
    const id = await world.say(room, "Sam", "would you pay?", { files: NOTES });
    const asking = await world.posted(room, /seen nothing/);
    await world.chat.edit(id, "what would make you leave?");
    await world.settled();
    await world.chat.press(asking, "No, drop it", "Sam");
    await world.settled();
    expect(stored(world)).not.toMatch(/kwame|bakery/i);
  },
  { on: ["web"] },
);

scenario(
  "--yes does not stand for a yes in chat, and an idle room drops its notes",
  async (world) => {
    const room = await world.begin("focus --yes would you pay?", { files: NOTES });
    await world.posted(room, ({ file }) => file?.name.endsWith(".md"));
    expect(sent(world)).not.toMatch(OF_THE_NOTES);
    expect(stored(world)).not.toMatch(/kwame|bakery/i);
  },
  { on: ["slack"], env: { PARTY_IDLE_MINUTES: "0.01" } },
);

test("a terminal prints the notes and sends nothing, until it is given --yes", async (context) => {
  const model = await startFakeModel();
  context.onTestFinished(() => model.close());
  cutAs({ model });
  const folder = folderFor(context, { "notes.md": NOTES_TEXT });
  const options = { file: [join(folder, "notes.md")] };
  const shown = await askIn(folder, model.env, ["focus", "would you pay?"], options);
  expect(shown).toMatchObject({ status: 1, output: expect.stringMatching(/KWAME runs a bakery[^]*--yes/) });
  expect(model.requests).toEqual([]);

  const approved = await askIn(folder, model.env, ["focus", "would you pay?", "--yes"], options);
  expect(approved.status).toBe(0);
  expect(sent({ model })).toContain("KWAME runs a bakery");
});
