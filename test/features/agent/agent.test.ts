import { expect, test } from "vitest";
import type { Persona } from "../../../src/cast/cast.ts";
import type { NewEntry, Setup } from "../../../src/core/log/entry.ts";
import { agentFormat } from "../../../src/features/agent/agent.ts";
import { type Call, ModelError } from "../../../src/models/call.ts";
import { catalog, sam, tableFor } from "../../debate/table.ts";

const mary = catalog.findPersona("Mary")!;
const lee = { id: "U2", name: "Lee" };
const signal = (name: string, value?: string): NewEntry => ({ type: "signal", name, value });

/** An agent's room in which time stands still. The model gives `replies` in order, and then asks questions. */
function agentTable(agent: Persona = mary, more: Partial<Setup> = {}, webSearch = false) {
  const format = agentFormat({ catalogFor: async () => catalog, webSearch, idleMs: 1 });
  const untimed = { ...format, next: (room) => format.next(room).filter(({ at }) => at === undefined) };
  const table = tableFor(untimed, "code-review-crew", () => {}, { cast: [agent], ...more });
  const calls: Call[] = [];
  const replies: (string | Error)[] = [];
  table.models.write = async (call) => {
    calls.push(call);
    const reply = replies.shift() ?? "And then?";
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const documents = () => table.turns().flatMap((turn) => turn.documents ?? []);
  return { ...table, calls, replies, documents, task: () => calls.at(-1)!.prompt.task };
}

test("activation goes in order, and its steps are not taken twice", async () => {
  const agent = { ...mary, agent: { ...mary.agent!, prepend: ["FIRST $& step"], append: ["LATER step"] } };
  const table = agentTable(agent, { language: "Welsh" });
  await table.hear("@Mary let's brainstorm");
  expect(table.calls).toHaveLength(1);
  const inOrder = ["Speak as Mary.", "FIRST $& step", "one loud customer", "Good at", "Welsh", "by Sam"];
  const places = [...inOrder, "greet them", "LATER step", "How might we"].map((part) =>
    table.task().indexOf(part),
  );
  expect(places[0]).toBe(0);
  expect(places).toEqual(places.toSorted((a, b) => a - b));

  await table.hear("Churn.");
  expect(table.task()).toMatch(/Do not repeat them[^]+FIRST/);
  expect(table.task()).not.toContain("greet them");
});

test("a record made in mid-skill says that the document can still be written", async () => {
  const table = agentTable();
  await table.hear("@Mary how big is the market?");
  expect(table.formatReport()).toBeUndefined();
  await table.hear("@Mary let's brainstorm");
  expect(table.formatReport().caveats).toEqual([expect.stringContaining("@Party finish")]);
});

test("words that code cannot read are left to the agent, which starts only what is on its menu", async () => {
  const table = agentTable();
  table.replies.push('Gladly. <start item="rm -rf"/>', '<start item="pb"/>', '<start item="BS"/> Wer?');
  await table.hear("Mach was.");
  await table.hear("Schreiben wir einen Produktsteckbrief.");
  expect(table.calls).toHaveLength(3);
  expect(table.task()).toContain("The work in hand: Write a product brief");
  expect(table.turns().map(({ text }) => text)).toEqual(["Gladly.", "Wer?"]);
});

test.each([false, true])(
  "an item that is only mentioned is not started (unattended: %s)",
  async (unattended) => {
    const table = agentTable(mary, { unattended });
    table.replies.push("<unasked/>", "Then we are late.");
    await table.hear("market research says we are late");
    expect(table.turns().map(({ text, buttons }) => [text, buttons])).toEqual([
      ["Then we are late.", undefined],
    ]);
    expect([table.task().includes("The work in hand"), table.standing()]).toEqual([false, undefined]);
  },
);

test("the agent shows its menu to someone who asks what it can do, in any words", async () => {
  const table = agentTable();
  table.replies.push("Einiges. <menu/>");
  await table.hear("@Mary was kannst du?");
  expect(table.turns()).toMatchObject([
    { text: expect.stringMatching(/^Einiges.\s+- `BS`/), buttons: { length: 7 } },
  ]);
});

test("the agent writes when it has enough, in the document's language, and again on a change", async () => {
  const table = agentTable(mary, { language: "French", documentLanguage: "German" });
  await table.hear("PB");
  table.replies.push("I have enough. <write/>", "Mary: Here.\n\n# Brief\nSam: owner\n## Party\nMore");
  await table.hear("For nurses.");
  expect(table.task()).toMatch(/Write in French[^]+in German/);
  expect(table.calls.map(({ maxTokens }) => maxTokens)).toEqual([undefined, undefined, 16_000]);
  expect(table.turns().at(-1)?.text).toBe("Here.");
  expect(table.documents()).toEqual([{ name: "brief.md", text: "# Brief\nSam: owner\n## Party\nMore\n" }]);

  await table.hear("Why nurses?");
  expect(table.documents()).toHaveLength(1);
  table.replies.push("<write/>", "# Brief\nFor doctors");
  await table.hear("Make it doctors.");
  expect(table.documents()[1].text).toContain("For doctors");
  expect(table.notices()).toEqual([]);
});

test("a reply that runs on into a person's voice is cut there", async () => {
  const table = agentTable();
  table.replies.push("Who is it for?\n\nSam: Nurses.\n\nMary: Good.");
  await table.hear("PB");
  expect(table.turns().map(({ text }) => text)).toEqual(["Who is it for?"]);
});

test("a document that fails or is stopped loses nothing, and can be asked for again", async () => {
  const table = agentTable();
  await table.hear("PB");
  table.replies.push(new ModelError("cut-off", "Cut off."), "");
  await table.after(signal("finish"));
  await table.after(signal("finish"));
  await table.after(signal("finish"), signal("stop"));
  expect([table.calls.length, table.documents().length, table.standing()]).toEqual([3, 0, "failed"]);
  table.replies.push("# Brief");
  await table.after(signal("finish"));
  await table.after(signal("finish"));
  expect([table.documents().length, table.standing()]).toEqual([1, undefined]);
});

test("people who take turns to answer are heard, and so is one thumbs-up", async () => {
  const table = agentTable();
  await table.hear("BS");
  for (const author of [sam, lee, sam, lee]) await table.hear("An idea.", { author });
  expect(table.calls).toHaveLength(5);
  await table.hear("👍", { author: lee, to: "nobody" });
  expect(table.calls).toHaveLength(6);
  await table.hear("👍", { author: lee, to: "nobody" });
  await table.hear("Lee, lunch?", { to: "person" });
  await table.hear("Yes, at one.", { author: lee });
  expect(table.calls).toHaveLength(6);
});

test("a persona asked mid-skill speaks first, and the agent goes on with it", async () => {
  const vex = catalog.findPersona("Vex")!;
  const table = agentTable(mary, { cast: [mary, vex] });
  await table.hear("@Vex any risks?", { to: [vex.code] });
  await table.hear("PB");
  table.replies.push("Tokens leak.");
  await table.hear("@Vex and now?", { to: [vex.code] });
  expect(table.turns().map(({ speaker }) => speaker.name)).toEqual(["Vex", "Mary", "Vex", "Mary"]);
  expect(JSON.stringify(table.calls.at(-1)?.prompt.shared)).toContain("Tokens leak.");
});

test("another agent who is asked for an item of its own takes the lead, and old buttons give it back", async () => {
  const winston = catalog.findPersona("Winston")!;
  const table = agentTable(mary, { cast: [mary, winston] });
  await table.hear("@Mary");
  await table.hear("@Winston DR", { to: [winston.code] });
  await table.hear("Which queue to use.");
  expect(table.task()).toMatch(/^Speak as Winston[^]+Write a decision record/);
  const { command } = table.turns()[0].buttons![2];
  await table.after(signal("skill", command.replace("skill ", "")));
  expect(table.task()).toMatch(/^Speak as Mary[^]+Research a domain/);
  expect(table.calls).toHaveLength(4);
});

const CITING = "# Market\nLarge.\n\n**Sources**\n- [Census](https://example.com/)";

test.each([
  [true, CITING, undefined],
  [true, "# Market\nLarge.", /^No search result is cited/],
  [false, CITING, /^Web search is off/],
])("research with search %s says what was not checked", async (webSearch, document, caveat) => {
  const table = agentTable(mary, { unattended: true }, webSearch);
  table.replies.push(document);
  await table.hear("market research on dog food");
  expect(table.calls.map(({ research }) => research)).toEqual([true]);
  expect(table.task()).toContain("state your assumptions");
  expect(table.notices().map(({ text }) => text)).toEqual(caveat ? [expect.stringMatching(caveat)] : []);
});

test("an item whose skill is missing says so, spends nothing and leaves the agent free", async () => {
  const menu = [{ code: "X", description: "Absent", skill: "absent" }];
  const table = agentTable({ ...mary, agent: { prepend: [], append: [], menu } });
  await table.hear("X");
  expect(table.notices()[0].text).toMatch(/`absent` is not installed.*PARTY_PATH/);
  expect(table.calls).toEqual([]);
  await table.hear("What now?");
  expect([table.turns().length, table.notices().length]).toEqual([1, 1]);
});

test("a card's greeting is said as written, unless it must be put in another language", async () => {
  const card = { ...mary, agent: { prepend: [], append: [], menu: [], greeting: "Mind the step." } };
  const plain = agentTable(card);
  await plain.hear("@Mary");
  expect([plain.turns()[0].text, plain.calls.length]).toEqual(["Mind the step.", 0]);
  const french = agentTable(card, { language: "French" });
  await french.hear("@Mary");
  expect(french.task()).toMatch(/French[^]+Mind the step/);
});
