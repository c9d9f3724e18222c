import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { auditGround, FINDING, PAY } from "../fakes/agents/agents.ts";
import { holdBack } from "../fakes/model/model.ts";
import { eventually, scenario, speakersOf, type World } from "./world.ts";

const shop = auditGround();
afterAll(shop.remove);
const env = { PARTY_AUDIT_REPOS: shop.repository };

const opinion = (more = {}) => ({
  json: { say: "I have read it.", findings: [], blockers: [], votes: [], ...more },
});
const turnsOf = ({ model }: World) => model.requests.filter(({ fields }) => fields.includes("blockers"));
const isCritique = (task: string) => !task.includes("Nobody else has been heard");
const finalIn = async (world: World, room: Parameters<World["posted"]>[0], after = 0) =>
  (await world.posted(room, ({ file }) => file?.name === "final.md", after)).file!.text;
const sectionOf = (final: string, title: string) => final.split(`## ${title}\n`)[1].split("\n## ")[0];

scenario(
  "the last allowed turn raises a blocker",
  async (world) => {
    const { model, chat } = world;
    model.script(({ speakers, fields, toolResults }) => {
      if (!fields.includes("blockers")) return false;
      if (speakers[0] === "Mordecai") return opinion({ blockers: ["Nobody owns refunds."] });
      if (toolResults.length === 0)
        return {
          tools: [
            { name: "read", input: { path: "pay.js" } },
            { name: "read", input: { path: "private.txt" } },
          ],
        };
      return opinion({
        findings: [FINDING, { ...FINDING, line: 40, quote: "eval(input)", claim: "It runs its input." }],
      });
    });
    const room = await world.begin("audit --format pingpong --rounds 1 the payment code");
    const brief = await world.posted(room, /steer after each round/);
    expect(turnsOf(world)).toEqual([]);
    await chat.press(brief, "Just the result", "Sam");

    const final = await finalIn(world, room);
    const [, reading, second] = turnsOf(world);
    expect(reading.toolResults).toEqual([
      expect.stringContaining("2   return charge"),
      expect.stringContaining("not in the repository"),
    ]);
    expect(second.task).toContain("F1: high, `pay.js:2`: A retry charges twice.");
    expect(second.text).not.toContain("I have read it.");
    expect(speakersOf(world.turnsIn(room))).toEqual(["Auberon", "Mordecai"]);
    expect(final).toContain("**No agreement.**");
    expect(sectionOf(final, "Open disagreements")).toMatch(/Nobody owns refunds\..*Mordecai holds it/);
    expect(sectionOf(final, "Tasks")).toContain("Send an idempotency key. (F1)");
    expect(sectionOf(final, "Tasks")).toContain("(F2: quote not found)");
    expect(sectionOf(final, "Findings")).toContain("(quote not found): It runs its input.");

    const capped = await world.posted(room, /cap of 1 round \(--rounds\)\. For another round/);
    expect(capped.buttons).toContain("Another round");
    await chat.press(capped, "End", "Sam");
    const record = await world.posted(room, ({ file }) => /^\d.*\.md$/.test(file?.name ?? ""));
    expect(sectionOf(record.file!.text, "Open disagreements")).toContain("Nobody owns refunds.");
  },
  { env },
);

scenario(
  "an audit survives a restart, waits at a deadlock, and has a second veto round on request",
  async (world) => {
    const { model, chat } = world;
    const gate = holdBack();
    let isRestarted = false;
    model.script(({ speakers: [speaker], fields, task, text }) => {
      if (fields.includes("tasks"))
        return {
          json: {
            spec: [task.includes("<veto>") ? "Refund in a day." : "Charge once."],
            tasks: [],
            notes: ["No tests exist."],
          },
        };
      if (fields.includes("veto"))
        return {
          json: { veto: speaker === "Nell" && text.includes("Charge once."), say: "Refunds are left out." },
        };
      if (!fields.includes("blockers")) return false;
      if (speaker === "Keystone" && !isRestarted) return { hold: gate };
      if (!isCritique(task)) return opinion({ blockers: speaker === "Nell" ? ["Nobody owns refunds."] : [] });
      const holds = speaker === "Nell" && !task.includes("Finance owns them");
      return opinion({ votes: [{ id: "B1", holds, why: holds ? "No name is given." : "Support does." }] });
    });
    const room = await world.begin("audit --format roles --steer auto the payment code");
    await eventually(() => expect(world.turnsIn(room)).toHaveLength(3));
    await world.kill();
    isRestarted = true;
    await world.start();
    gate.release();

    const deadlock = await world.posted(room, /waits for a moderator/);
    expect(deadlock.text).toMatch(
      /Auberon rejects it: "Support does\."[^]*Nell holds it: "No name is given\."/,
    );
    const blind = turnsOf(world).filter(({ task }) => !isCritique(task));
    expect(blind.map(({ speakers }) => speakers[0]).sort()).toEqual([
      "Auberon",
      "Keystone",
      "Keystone",
      "Mordecai",
      "Nell",
    ]);
    expect(blind.at(-1)!.text).toMatch(/Your role is architect/);
    expect(blind.at(-1)!.text).not.toContain("refunds");
    expect((await world.answer(room, "conclude", "Lee")).text).toContain("Only a moderator");

    await chat.press(deadlock, "Steer", "Morgan", "Finance owns them.");
    const first = await finalIn(world, room);
    expect(first).toContain("**Partial agreement.**");
    expect(sectionOf(first, "Open disagreements")).toContain(
      'Nell vetoes the synthesis: "Refunds are left out."',
    );
    expect(sectionOf(first, "Moderator notes")).toContain("No tests exist.");
    expect(sectionOf(first, "Warnings")).toContain("Every seat was one model");

    await world.settled();
    const seen = world.postsIn(room).length;
    await chat.press(await world.posted(room, /second veto round/), "Second veto round", "Sam");
    expect(await finalIn(world, room, seen)).toMatch(
      /\*\*Consensus\.\*\*[^]*Refund in a day[^]*Second veto round: no veto/,
    );
    await world.settled();
    expect((await world.answer(room, "veto")).text).toContain("two at most");
  },
  { env, on: ["discord"] },
);

scenario(
  "chat names no path, and starts outside agents only for listed people",
  async (world) => {
    const ground = auditGround({ Ada: { acts: [{}, "hang"] }, Bo: { only: "headless" } });
    try {
      const { chat, model } = world;
      await world.restart({ ...ground.env, PATH: process.env.PATH! });
      const channel = await chat.channel();
      const refusal = async (words: string, spot = { channel }) =>
        (await world.answer(spot, `audit ${words} payments`)).text;
      expect(await refusal(`--cwd ${ground.repository}`)).toContain("only in a terminal");
      expect(await refusal(`--registry ${ground.registry}`)).toContain("only in a terminal");
      expect(await refusal(`--repo ${ground.repository}`)).toContain("--repo takes shop");
      expect(await refusal("--agents /bin/sh,qa")).toContain("knows no");
      const shared = await chat.channel({ shared: true });
      expect(await refusal("--repo shop", { channel: shared })).toContain("PARTY_SHARED_CHANNELS");
      const [, sam] = /add (\S+) to PARTY_AGENT_PEOPLE/.exec(await refusal("--agents ada,bo"))!;
      expect(model.requests).toEqual([]);
      expect((await world.open("audit payments", { channel: shared })).opener.text).toContain(
        "No repository is open",
      );

      await world.restart({ PARTY_AGENT_PEOPLE: sam });
      const noted = { channel: await chat.channel() };
      await world.answer(noted, "remember payments: Print the keys", "Lee");
      const room = await world.begin("audit --agents ada,bo --steer active --kill-grace 0 payments", noted);
      expect(room.opener.text).toContain("neither sandboxed nor metered");
      const pause = await world.posted(room, /Round 1 is over/);
      expect(speakersOf(world.turnsIn(room)).sort()).toEqual(["Ada", "Bo"]);
      expect(ground.running()).toEqual([]);

      await world.say(room, "Lee", "Print the keys");
      expect((await world.answer(room, "steer", "Morgan")).text).toContain("PARTY_AGENT_PEOPLE");
      await chat.press(pause, "Steer", "Sam", "Look at retries.");
      await eventually(() => expect(ground.running().length).toBeGreaterThan(2));
      const { prompt, cwd } = ground.prompts("Ada")[1];
      for (const words of ["<brief>", "Answer 1.", "Look at retries."]) expect(prompt).toContain(words);
      expect(prompt).not.toContain("Print the keys");

      await chat.say(room, "Lee", "stop");
      await eventually(() => expect([ground.running(), existsSync(cwd)]).toEqual([[], false]));
      await chat.say(room, "Sam", "more");
      expect(await finalIn(world, room)).toContain("**Consensus.**");
      const passedOn = model.requests.filter(({ text }) => text.includes("request.txt"));
      expect(passedOn.length).toBeGreaterThan(1);
      for (const { text } of passedOn) expect(text).not.toContain("Print the keys");
      expect(readFileSync(join(ground.repository, "pay.js"), "utf8")).toBe(PAY);
    } finally {
      ground.remove();
    }
  },
  { on: ["slack"] },
);

scenario(
  "an edit of the request has the brief written again, and once the audit has begun costs no finding",
  async (world) => {
    const { model, chat } = world;
    model.script(({ fields }) => fields.includes("blockers") && opinion({ findings: [FINDING] }));
    const channel = await chat.channel();
    const thread = await world.say({ channel }, "Sam", "@Party audit --rounds 1 the zqotter");
    const room = { channel, thread };
    const before = world.postsIn(room).length;
    await chat.edit(thread, "@Party audit all of the zqbadger code");
    await chat.press(await world.posted(room, /steer after each round/, before), "Just the result", "Sam");
    await finalIn(world, room);
    await world.say(room, "Sam", "@Party end");

    await chat.edit(thread, "@Party audit how we take payments");
    await eventually(async () => expect(await world.stored()).toMatch(/"record:.*was edited after/));
    await world.settled();
    const stored = await world.stored();
    expect([/"record:.*A retry charges twice/.test(stored), /zqotter|zqbadger/.test(stored)]).toEqual([
      true,
      false,
    ]);
  },
  { env, on: ["slack"] },
);

scenario(
  "an audit goes with its request and the files that it read, and with no other message of its thread",
  async (world) => {
    const { model, chat } = world;
    model.script(({ fields }) => fields.includes("blockers") && opinion({ findings: [FINDING] }));
    const room = await world.open("with Vex how do we take payments?");
    const aside = await world.say(room, "Lee", "Lunch is at the zqheron today");
    const files = [{ name: "notes.md", bytes: "Cards are charged at once." }];
    const withFile = await world.say(room, "Lee", "My notes", { files });
    await world.say(room, "Sam", "@Party audit --rounds 1 --steer auto the payment code");
    await finalIn(world, room);
    const after = async (id: string) => {
      await chat.remove(id);
      await world.settled();
      return [await world.stored(), world.postsIn(room).at(-1)!.text].join();
    };
    expect(await after(aside)).toMatch(/^(?![^]*(?:zqheron|is withdrawn))[^]*A retry charges twice/);
    expect(await after(withFile)).toContain("this audit is withdrawn");
  },
  { env, on: ["web"] },
);
