import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PHRASES } from "../../../src/features/meeting/lines.ts";
import { meetingFormat } from "../../../src/features/meeting/meeting.ts";
import { ACCEPT, POSITION, REOPEN } from "../../../src/features/meeting/state.ts";
import { meetingTemplates } from "../../../src/features/meeting/templates.ts";
import { type Asked, catalog, sam, tableFor } from "../../debate/table.ts";

const NAMES = ["Winston", "Amelia", "John", "Mary"];
const POSITIONS = { "?": "UNSURE", "!": "BLOCK", "&": "PEOPLE", "+": "NEW" };
const item = (more = {}) => ({
  question: "Which store?",
  options: ["Postgres", "SQLite", "Files"],
  experts: NAMES.slice(0, 3),
  depends_on: [],
  ...more,
});

interface Twists {
  plan?: object;
  setup?: object;
  opinion?: (name: string, round: number, asked: Asked) => object | undefined;
  /** These steps never end. */
  isSlow?: (step: { key: string }) => boolean;
  host?: (asked: Asked) => object | undefined | false;
}

/** `rounds` has a word for each round and in it a sign for each expert; the last word repeats. */
function meeting(rounds: string, { plan, setup, opinion, host, isSlow }: Twists = {}) {
  const words = rounds.split(" ");
  const turns = new Map<string, number>();
  const items = [item({ experts: NAMES.slice(0, words[0]!.length) })];
  function script(asked: Asked) {
    const { name, task } = asked;
    if (!name) {
      const usual = task.includes("You chair")
        ? {
            topic: "Storage",
            goal: "Pick",
            constraints: [],
            unclear: [],
            assumptions: ["One region"],
            items,
            ...plan,
          }
        : { same_concerns: [], actions: ["Measure the load"] };
      return host?.(asked) || usual;
    }
    const turn = `${name} ${/^Question: .*/m.exec(task)?.[0]}`;
    const round = (turns.get(turn) ?? 0) + 1;
    turns.set(turn, round);
    const sign = (words[round - 1] ?? words.at(-1))![NAMES.indexOf(name)] ?? "A";
    const mark = `${NAMES.indexOf(name)}x${round}`;
    return {
      position: POSITIONS[sign] ?? sign,
      reasons: [`r${mark}`],
      evidence: [],
      confidence: "high",
      concerns: [`c${mark}`],
      questions: [],
      say: `said${mark}`,
      new_option: "A queue",
      ...opinion?.(name, round, asked),
    };
  }
  const format = meetingFormat({ catalogFor: async () => catalog });
  let isLate = false;
  const isDue = (step) => (isLate || step.at === undefined) && !isSlow?.(step);
  const untimed = { ...format, next: (room) => format.next(room).filter(isDue) };
  const table = tableFor(untimed, catalog.defaultParty.id, script, { unattended: true, ...setup });
  return {
    ...table,
    items: () => table.formatReport().data.items as any[],
    runTimers: () => ((isLate = true), table.after()),
    last: () => table.notices().at(-1)!,
  };
}

async function held(rounds: string, twists?: Twists) {
  const table = meeting(rounds, twists);
  await table.hear("Where do we keep the data?");
  return table;
}
const attended = { unattended: false };
const next = { type: "signal", name: "next" } as const;
const more = { type: "signal", name: "more" } as const;

test.each([
  ["AAA", "converged", "consensus", 1],
  ["ABC BBC BBB", "converged", "consensus", 3],
  ["A+B DDD", "converged", "consensus", 2],
  ["++ DE", "stalled", "deadlock", 2],
  ["AAB", "stalled", "partial", 2],
  ["AA?", "stalled", "partial", 2],
  ["AA-", "converged", "partial", 1],
  ["AAZ", "converged", "partial", 1],
  ["AAB AA-", "converged", "partial", 2],
  ["AABB", "stalled", "deadlock", 2],
  ["ABC BCA CAB", "out-of-rounds", "deadlock", 3],
  ["ABC AAB AA!", "out-of-rounds", "partial", 3],
  ["A??", "stalled", "insufficient", 1],
  ["A--", "stalled", "insufficient", 1],
  ["---", "stalled", "insufficient", 1],
  ["A&&", "stalled", "deadlock", 1],
  ["!!", "stalled", "deadlock", 2],
])("%s ends %s as %s after %i rounds", async (positions, state, verdict, rounds) => {
  const [result] = (await held(positions)).items();
  expect([result.state, result.verdict, result.rounds.length]).toEqual([state, verdict, rounds]);
});

test("no run with a standing dissent or a lost seat reads as consensus", async () => {
  const round = fc.string({
    unit: fc.constantFrom(..."AAAAAAAAB?!&+-".split("")),
    minLength: 3,
    maxLength: 3,
  });
  const seen = new Set<boolean>();
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 3 }), async (rounds) => {
      const table = await held(rounds.join(" "));
      const [{ verdict, rounds: played }] = table.items();
      const run = rounds.slice(0, played.length);
      const isUnanimous = /^([A-Z])\1\1$/.test(run.at(-1)!) && !run.join("").includes("-");
      const words = JSON.stringify([table.formatReport(), table.notices()]);
      expect([verdict === "consensus", /consensus/i.test(words)]).toEqual([isUnanimous, isUnanimous]);
      seen.add(isUnanimous);
    }),
    { numRuns: 150 },
  );
  expect(seen.size).toBe(2);
});

test("the first round is blind, and later rounds hide who argued what", async () => {
  const questions = { Winston: ["Amelia, how long?"], John: ["Who pays?"] };
  const table = await held("ABC", { opinion: (name) => ({ questions: questions[name] ?? [] }) });
  const prompts = table.asked.filter(({ name }) => name);
  for (const { text } of prompts.slice(0, 3)) {
    expect(text).toContain("A: Postgres\nB: SQLite");
    expect(text).not.toMatch(/\dx\d|<argument|strongest|Position:/);
  }
  const [winston, amelia] = prompts.slice(3).map(({ text }) => text);
  expect(winston!.match(/<argument>[^]*<\/argument>/)?.[0]).not.toMatch(/Amelia|John|r0x1/);
  expect(winston).toMatch(/r1x1/);
  expect(winston).not.toMatch(/said\d|\dx2|how long/);
  expect(amelia).toContain("Amelia, how long?");
  expect(amelia).toContain("Who pays?");
});

test("a blocker in the last allowed turn stays open, and the notice says how to go on", async () => {
  const table = await held("ABC AAB AA! AAA", { setup: attended });
  await table.after(next);
  expect(table.last().text).toMatch(/Open blocker \(John\): c2x3[^]*cap of 3 rounds.*@Party more/);
  expect(table.items()[0].open).toContainEqual({
    name: "John",
    text: "c2x3",
    blocker: true,
    position: "BLOCK",
  });
  const talked = table.turns().length;
  await table.after(more);
  expect(table.items()[0].verdict).toBe("consensus");
  expect(table.turns()).toHaveLength(talked + 3);
});

test("changes, corroboration and risks raised twice are in the record, whatever is said later", async () => {
  const blind = {
    Winston: "Backups are never tested",
    Amelia: "Nobody has tested the backups",
    John: "Cost",
  };
  const table = await held("AAB AAA", {
    opinion: (name, round) =>
      round === 1 ? { concerns: [blind[name]] } : { concerns: [], changed_because: "The load is too high" },
    host: ({ task }) =>
      task.includes("clerk") && { same_concerns: [{ ids: [1, 2] }], actions: ["Measure the load"] },
  });
  expect(table.items()[0]).toMatchObject({
    changes: [{ name: "John", round: 2, from: "B", to: "A", why: "The load is too high" }],
    corroborated_by: ["Winston", "Amelia"],
    independent_risks: [{ text: blind.Winston, names: ["Winston", "Amelia"] }],
    actions: ["Measure the load"],
  });
  expect(table.formatReport().movements?.[0]?.rows[2]).toEqual({ name: "John", positions: ["B", "A"] });
  expect(table.formatReport().caveats?.join(" ")).toMatch(/recommendation.*one model \(one-model\)/);
});

test("the same reason twice is no corroboration, and the clerk can match concerns that share no words", async () => {
  const table = await held("AAA", {
    opinion: () => ({ reasons: ["We already run it"] }),
    host: ({ task }) =>
      task.includes("clerk") && { same_concerns: [{ ids: [1, 3] }, { ids: [2, 9] }], actions: [] },
  });
  expect(table.items()[0].corroborated_by).toEqual([]);
  expect(table.items()[0].independent_risks).toEqual([{ text: "c0x1", names: ["Winston", "John"] }]);
});

test("shared words make no shared risk, and different words no corroboration, unless the clerk says so", async () => {
  const concerns = { Winston: ["The passwords are hashed"], Amelia: ["The passwords are not hashed"] };
  const table = await held("AA", {
    opinion: (name) => ({ concerns: concerns[name] }),
    host: ({ task }) =>
      task.includes("clerk") && { same_concerns: [], same_reasons: [{ ids: [1, 2] }], actions: [] },
  });
  expect(table.items()[0]).toMatchObject({ corroborated_by: [], independent_risks: [] });
});

test("a deadlock goes to the people in both sides' words", async () => {
  const table = await held("AB", { setup: attended });
  await table.hear("👍", { to: "nobody" });
  expect(table.last().text).toMatch(
    /Deadlock[^]*A: Postgres\*\*\n- Winston: “r0x2”[^]*B: SQLite\*\*\n- Amelia: “r1x2”/,
  );
  expect(table.last().buttons?.map(({ label }) => label)).toEqual([
    "Accept A",
    "Accept B",
    "I back A: Postgres",
    "I back B: SQLite",
    "I back C: Files",
    "Add a fact",
    "Another round",
  ]);
});

test("a fact that arrives during a round is heard in another, and a person's dissent counts", async () => {
  const table = meeting("AAA", {
    opinion(name, round) {
      if (name !== "John" || round > 1) return;
      table.append({ type: "heard", author: sam, text: "We have no DBA", to: "room" });
      table.append(POSITION.entry({ id: "U2", name: "Lee" }, { item: 1, option: "B" }));
    },
  });
  await table.hear("Where?");
  expect(table.asked.findLast(({ name }) => name)?.task).toMatch(/We have no DBA[^]*I back option B/);
  expect(table.items()[0]).toMatchObject({ verdict: "partial", rounds: { length: 2 } });
});

test("after an outage, more asks everyone again, still blind", async () => {
  const table = await held("--- AAA");
  expect(table.standing()).toBe("failed");
  await table.hear("what happened?");
  expect(table.turns()[0]?.text).toBe("Just talk.");
  await table.after(more);
  expect(table.asked.map(({ task }) => task).join()).not.toContain("<argument");
  expect([table.items()[0].verdict, table.standing()]).toEqual(["consensus", undefined]);
});

describe("an agenda of several items", () => {
  const items = [
    item({ depends_on: [1, 3, 7] }),
    item({ question: "Which host?" }),
    item({ question: "Which backup?", depends_on: [1] }),
  ];
  const questionsAsked = (asked: Asked[]) =>
    asked.flatMap(({ name, task }) => (name ? /^Question: Which (\w+)/m.exec(task)![1] : []));

  test("runs independent items side by side, and a dependent one on the result it needs", async () => {
    const table = await held("ABA AAA", { plan: { items } });
    const order = questionsAsked(table.asked).filter((_, index) => index % 3 === 0);
    expect(order).toEqual(["store", "host", "store", "host", "backup", "backup"]);
    expect(table.asked.at(-1)?.task).toContain("Take as given: Which store? Postgres");
    // One post for each expert and round, however many items they speak on.
    expect(table.turns()).toHaveLength(12);
    expect(table.turns()[1].text).toBe(
      "**1. Which store?**\n**B: SQLite**\nsaid1x1\n\n**2. Which host?**\n**B: SQLite**\nsaid1x1",
    );
  });

  test("a round waits for that of a slow item only so long", async () => {
    const table = meeting("AAA", {
      plan: { items: items.slice(0, 2) },
      isSlow: ({ key }) => key.includes("item-2"),
    });
    await table.hear("Where?");
    expect(table.turns()).toEqual([]);
    await table.runTimers();
    expect(table.turns()).toHaveLength(3);
    expect(table.last().text).toMatch(/Which store[^]*Consensus/);
  });

  test("says when people have overruled what an item was built on, until it is debated again", async () => {
    const table = await held("AAA", { plan: { items } });
    const caveats = () => table.formatReport().caveats?.join();
    await table.after(ACCEPT.entry(sam, { item: 1, option: "B" }));
    expect(caveats()).toContain("Item 3 was debated before item 1 was decided otherwise");
    await table.after(REOPEN.entry(sam, { item: 3 }));
    expect(table.asked.at(-1)?.task).toContain("Take as given: Which store? SQLite");
    expect(caveats()).not.toContain("decided otherwise");
  });

  test("holds a dependent item until people settle a deadlock", async () => {
    const table = await held("ABC", { plan: { items }, setup: attended });
    await table.after(next);
    expect(table.items()[2]).toMatchObject({ state: "unfinished", verdict: "insufficient" });
    await table.after(ACCEPT.entry(sam, { item: 1, option: "B" }));
    expect(table.asked.at(-1)?.task).toContain("Take as given: Which store? SQLite");
  });
});

test("the chair asks once, redrafts on request, and starts only when told", async () => {
  const unclear = [{ question: "How much data?", answers: ["1 GB", "1 TB"] }];
  const table = await held("AAA", { plan: { unclear }, setup: attended });
  expect(table.last().buttons?.map(({ label }) => label)).toEqual(["1 GB", "1 TB"]);
  await table.hear("About 2 GB");
  expect(table.last().text).toMatch(
    /One region[^]*Which store\?\*\* \(Winston, Amelia, John\)\n- A: Postgres/,
  );
  await table.hear("ok, but add Mongo");
  expect(table.asked.map(({ name }) => name)).toEqual(["", "", ""]);
  expect(table.asked[2]?.text).toMatch(/add Mongo[^]*<draft>/);
  await table.hear("👍", { to: "nobody" });
  expect(table.items()[0].verdict).toBe("consensus");
});

test("an expert who does not exist is replaced, and the record says so", async () => {
  const table = await held("AA", { plan: { items: [item({ experts: ["architect", "Zed"] })] } });
  expect(table.items()[0].experts).toHaveLength(2);
  expect(table.formatReport().caveats?.join()).toContain("Zed was asked for but is not available");
});

test.each([
  ["A-", "partial", ["Winston", "Amelia", "Mary"]],
  ["AA-", "partial", ["Winston", "Amelia", "John", "Mary"]],
  ["AA", "consensus", ["Winston", "Amelia"]],
  ["--", "insufficient", ["Winston", "Amelia"]],
])("with a stand-in on call, %s ends as %s", async (signs, verdict, asked) => {
  const items = [item({ experts: NAMES.slice(0, signs.length), stand_in: "Mary" })];
  const table = await held(signs, { plan: { items } });
  expect(table.asked.flatMap(({ name }) => name || [])).toEqual(asked);
  expect(table.asked.map(({ task }) => task).join()).not.toContain("<argument");
  expect(table.items()[0].verdict).toBe(verdict);
  expect(table.last().text.includes("Mary was brought in")).toBe(asked.includes("Mary"));
});

test("before they accept, people see the risks, the questions, the next steps and that it was one model", async () => {
  const table = await held("AAB", {
    setup: attended,
    opinion: (name) => ({ questions: name === "Amelia" ? ["How much data?", "Who pays?"] : [] }),
  });
  expect(table.asked[0].task).toMatch(/- Winston \(System Architect\): .*Blind spot/);
  await table.after(next);
  expect(table.last().text).toMatch(
    /one model[^]*\(Winston\): c0x2[^]*John, whose choice was B\): c2x2[^]*Amelia asks: How much data\?\n- The record has 1 more[^]*Measure the load/,
  );
});

test("the record leads with what was accepted, and says each thing once", async () => {
  const table = await held("AAA");
  const lead = () => table.formatReport().sections.find(({ inPost }) => inPost)?.points?.[0]?.text;
  expect(lead()).toBe("Which store? Consensus · A: Postgres · not accepted yet");
  await table.after(ACCEPT.entry(sam, { item: 1, option: "B" }));
  expect(lead()).toBe("Which store? Sam accepted B: SQLite (Consensus · A: Postgres)");
  const sections = JSON.stringify(table.formatReport().sections);
  for (const words of ["r0x1", "c0x1"]) expect(sections.split(words)).toHaveLength(2);
  expect(sections).not.toMatch(/"quote"|Positions by round/);
  expect(table.formatReport().name).toBe("Meeting");
});

test("the opinion table points to the risks for an expert whose concerns are all there", async () => {
  const table = await held("AAA", {
    opinion: (name) => (name === "John" ? { concerns: [] } : undefined),
  });
  const dropped = await held("ABA AAA", {
    opinion: (name) => ({ Winston: { concerns: ["Backups"] }, John: { concerns: [] } })[name],
  });
  const opinions = ({ formatReport }) =>
    formatReport().sections.find(({ title }) => /opinions/.test(title)).table;
  expect(opinions(table).header).not.toContain("Concerns");
  expect(opinions(dropped).rows.map((row) => row.at(-1))).toEqual(["See Risks.", "c1x1", ""]);
});

test("an agenda of bare items, and opinions with nothing said aloud, make a whole meeting", async () => {
  const table = await held("AAA", {
    host: ({ task }) => (task.includes("You chair") ? { items: [item()] } : {}),
    opinion: () => ({ say: undefined, concerns: [""] }),
  });
  expect(table.turns()[0]?.text).toBe("**A: Postgres**\nr0x1");
  expect(table.formatReport().data).toMatchObject({
    meeting: { topic: "Which store?" },
    items: [{ verdict: "consensus", open: [], independent_risks: [] }],
  });
});

test("filler in the language or in the reason for a change costs nothing", async () => {
  const table = await held("AB AA", { plan: { language: "ok" }, opinion: () => ({ changed_because: "ok" }) });
  expect(table.asked.map(({ task }) => task).join()).not.toContain("Translate");
  expect(table.items()[0].changes).toMatchObject([{ name: "Amelia", why: "r1x2" }]);
});

test("the record is in the people's language, but for a phrase that lost its placeholder", async () => {
  const german = { ...PHRASES.english, consensus: "Konsens", round: "Runde" };
  const table = await held("AAA", {
    plan: { language: "de" },
    host: ({ task }) => task.startsWith("Translate") && german,
  });
  expect(table.formatReport().sections[2]?.points?.[0]?.text).toBe("Konsens · A: Postgres");
  expect(table.formatReport().movements?.[0]?.rounds).toEqual(["Round 1"]);
});

test("a position's reason is the line that it names, and not whatever was said just before", async () => {
  const table = await held("AAA");
  const lee = { id: "U2", name: "Lee" };
  await table.after(
    { type: "heard", author: lee, text: "It is cheaper", to: "nobody", commandId: "c1" },
    { type: "heard", author: sam, text: "Back in a minute", to: "nobody" },
    POSITION.entry(sam, { item: 1, option: "B" }),
    POSITION.entry(lee, { item: 1, option: "B", reason: "c1" }),
  );
  expect(table.items()[0].sides[1].voices).toEqual([
    { name: "Sam", words: "" },
    { name: "Lee", words: "It is cheaper" },
  ]);
});

test("every template's experts exist", () => {
  expect(meetingTemplates()).toHaveLength(5);
  const experts = meetingTemplates().flatMap((template) => template.experts);
  expect(experts.filter((code) => !catalog.findPersona(code))).toEqual([]);
});
