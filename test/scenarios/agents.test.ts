import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { startFakeModel } from "../fakes/model/model.ts";
import { BIN, eventually, partyFiles, scenario, speakersOf, voicesOf, type World } from "./world.ts";

const DOCUMENT = "Three ideas stand out.\n\n# Ideas: less churn\n\nSam: owns the first test.";
const writesDocuments = ({ model }: Pick<World, "model">) =>
  model.script(({ task }) => task.includes("Write the document now") && DOCUMENT);

async function call(world: World, words: string) {
  const channel = await world.chat.channel();
  const spot = { channel, thread: await world.chat.say({ channel }, "Sam", words) };
  const first = await world.posted(spot, ({ speaker }) => speaker !== "Party");
  await world.settled();
  return { spot, first };
}

scenario("Mary greets, guides, hears a party out, and attaches the document", async (world) => {
  writesDocuments(world);
  const { spot, first } = await call(world, "@Mary");
  expect(first.buttons).toHaveLength(7);
  expect(first.text).toContain("`BS` Brainstorm ideas");

  await world.chat.press(first, "Brainstorm ideas", "Sam");
  await world.posted(spot, ({ buttons }) => buttons.includes("Write it up"));
  await world.say(spot, "Sam", "Teams leave after the trial.");
  expect(voicesOf(world).map(({ task }) => task.includes("How might we"))).toEqual([false, true, true]);

  world.model.script(({ speakers }) => speakers.join() === "Vex" && "Trials leak tokens.");
  await world.say(spot, "Sam", "@Party code-review-crew --mode subagent");
  const turns = world.turnsIn(spot);
  expect(new Set(speakersOf(turns)).size).toBe(6);
  expect(turns.at(-1)?.speaker).toBe("Mary");
  expect(voicesOf(world).at(-1)?.text).toMatch(/Trials leak tokens[^]+How might we/);

  await world.chat.press(turns.at(-1)!, "Write it up", "Sam");
  const { file } = await world.posted(spot, (post) => post.file);
  expect(file).toEqual({
    name: "ideas-less-churn.md",
    text: "# Ideas: less churn\n\nSam: owns the first test.\n",
  });

  await world.say(spot, "Sam", "Who owns it?");
  expect(voicesOf(world).at(-1)?.speakers).toEqual(["Mary"]);
  expect(voicesOf(world).at(-1)?.text).toContain("owns the first test");
});

scenario(
  "a question and a request each cost one call, and a skill outlasts a pause and a restart",
  async (world) => {
    writesDocuments(world);
    const asked = await call(world, "@Mary how big is the market?");
    expect(world.postsIn(asked.spot).map(({ buttons }) => buttons)).toEqual([[]]);
    const { spot } = await call(world, "@Mary let's brainstorm");
    expect(world.model.requests.map(({ task }) => task.includes("How might we"))).toEqual([false, true]);

    await world.restart({ PARTY_IDLE_MINUTES: "0.002" });
    await world.say(spot, "Sam", "Churn.");
    await world.posted(spot, /not written up yet/);
    await eventually(async () => expect((await world.roomAt(spot))?.status).toBe("ended"));
    await world.say(spot, "Sam", "@Mary finish");
    await world.posted(spot, ({ file }) => file);
  },
  { on: ["slack"] },
);

scenario(
  "in a party's room, an agent who is asked for a skill starts it",
  async (world) => {
    const { model } = world;
    writesDocuments(world);
    const room = await world.open("team: why do teams leave after the trial?");
    const formatNow = async () => (await world.roomAt(room))?.setup.format;
    async function callsFor(text: string) {
      const before = voicesOf(world).length;
      await world.say(room, "Lee", text);
      return voicesOf(world)
        .slice(before)
        .map(({ task }) => task.includes("The work in hand"));
    }

    expect(await callsFor("@Mary how big is the market?")).toEqual([false]);
    model.once("<unasked/>", ({ task }) => task.includes("The work in hand"));
    expect(await callsFor("@Mary market research says we are late")).toEqual([true, false]);
    expect(await formatNow()).toBe("chat");

    expect(await callsFor("@Mary let's brainstorm")).toEqual([true]);
    expect(voicesOf(world).at(-1)!.text).toMatch(/why do teams leave[^]*How might we/);
    await world.posted(room, /Mary leads this thread now/);
    expect(await callsFor("Onboarding is slow.")).toEqual([true]);
    await world.chat.press(world.turnsIn(room).at(-1)!, "Write it up", "Sam");
    await world.posted(room, ({ file }) => file);
    await world.say(room, "Sam", "@Party switch team");
    expect(await formatNow()).toBe("chat");

    model.once('<start item="PRD"/>', ({ speakers }) => speakers.join() === "John");
    expect(await callsFor("@John schreiben wir die Anforderungen auf")).toEqual([false, true]);
    expect(world.turnsIn(room).at(-1)).toMatchObject({ speaker: "John", buttons: ["Write it up"] });
    expect(world.postsIn(room).filter(({ text }) => /<start|<unasked/.test(text))).toEqual([]);
  },
  { on: ["web"] },
);

const folder = partyFiles({
  "party.toml": '[workflow]\non_complete = "Remind them to tell finance."',
  "bmad-agent-analyst.toml":
    '[[agent.menu]]\ncode = "TD"\ndescription = "Weigh up a tender"\nprompt = "List what we must prove."',
});
mkdirSync(join(folder, "stock-take"));
writeFileSync(
  join(folder, "stock-take", "SKILL.md"),
  "\ufeff---\r\nname: stock-take\r\ndescription: Counts stock.\r\n---\r\nRun `python3 count.py`, then ask about gaps.",
);
afterAll(() => rmSync(folder, { recursive: true }));

scenario(
  "a team's own prompt and skill run, and one that needs a shell says so",
  async (world) => {
    writesDocuments(world);
    const channel = await world.chat.channel();
    expect((await world.answer({ channel }, "skills")).text).toContain("`stock-take` Counts stock.");
    expect((await world.answer({ channel }, "skill stok-take")).text).toContain("Did you mean `stock-take`?");
    expect((await world.answer({ channel }, "finish")).text).toContain("No skill is under way");
    expect(world.model.requests).toEqual([]);

    const room = await world.open("skill stock-take with Amelia: the Leeds depot");
    await world.posted(room, /`python3 count.py`. Nothing is run/);
    expect(speakersOf(world.turnsIn(room))).toEqual(["Amelia"]);
    expect(voicesOf(world)[0].text).toMatch(/Leeds depot[^]+ask about gaps[^]+you have neither/);

    const { spot } = await call(world, "@Party Mary td");
    world.model.read({ "that's enough": { to: "host", commands: ["finish"] } });
    await world.say(spot, "Sam", "that's enough");
    await world.posted(spot, ({ file }) => file);
    expect(voicesOf(world).at(-1)?.task).toMatch(/what we must prove[^]+tell finance/);
  },
  { env: { PARTY_PATH: folder } },
);

test.concurrent("in the terminal an agent states its assumptions and writes the document", async () => {
  const model = await startFakeModel();
  const cwd = mkdtempSync(join(tmpdir(), "partyline-"));
  try {
    writesDocuments({ model });
    const env = { ...model.env, PARTY_DATA_DIR: join(cwd, "data") };
    const words = ["ask", "Mary", "let's brainstorm about churn", "--out", "out"];
    const run = promisify(execFile)(process.execPath, [BIN, ...words], { cwd, env });
    run.child.stdin?.end();
    expect((await run).stdout).toContain("Three ideas stand out.");
    expect(readFileSync(join(cwd, "out", "ideas-less-churn.md"), "utf8")).toContain("# Ideas");
    const voices = model.requests.filter(({ speakers }) => speakers.length > 0);
    expect(voices.map(({ task }) => task.includes("state your assumptions"))).toEqual([true]);
  } finally {
    await model.close();
    rmSync(cwd, { recursive: true });
  }
});
