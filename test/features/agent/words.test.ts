import fc from "fast-check";
import { expect, test } from "vitest";
import { intentOf, itemNamedIn } from "../../../src/features/agent/intent.ts";
import { methodOf } from "../../../src/features/agent/method.ts";
import { documentOf, readDocument, readTalk } from "../../../src/features/agent/reply.ts";
import { catalog } from "../../debate/table.ts";

/** A code in brackets is only tried, and the agent may turn it down. */
function read(text: string, { name = "Mary", midSkill = false } = {}) {
  const agent = catalog.findPersona(name)!;
  const intent = intentOf(text, agent, midSkill);
  if (intent) return typeof intent === "object" ? intent.code : intent;
  const named = midSkill ? undefined : itemNamedIn(text, agent);
  return named && `(${named.code})`;
}

test.each([
  ["@Mary", "menu"],
  ["Mary", "menu"],
  ["@Mary bs", "BS"],
  ["ＷＢ", "WB"],
  ["@Mary market research", "MR"],
  ["@Mary let's brainstorm", "(BS)"],
  ["@Mary lass uns brainstormen", "(BS)"],
  ["Mary, let’s do some brainstorming about names", "(BS)"],
  ["market research on dog food", "(MR)"],
  ["TR: Postgres or SQLite", "(TR)"],
  ["Hi @mary!", undefined],
  ["that's enough", undefined],
  ["@Mary is brainstorming a waste of time?", undefined],
  ["let's research this", undefined],
  ["we are late, or so says the market research", undefined],
  ["dr Patel says no", undefined],
  ["Maryland is our largest market", undefined],
])("%s -> %s", (text, intent) => expect(read(text)).toBe(intent));

test("mid-skill, an answer that names an item does not start it", () => {
  const mid = (text: string) => read(text, { midSkill: true });
  expect(["market research", "hello", "help"].map(mid)).toEqual([undefined, undefined, undefined]);
  expect(["MR", "@Mary finish", "menu"].map(mid)).toEqual(["MR", "finish", "menu"]);
});

test("every built-in menu item has a skill that needs no shell, and is picked by its code and its words", async () => {
  const agents = catalog.personas.filter(({ agent }) => agent);
  expect(agents).toHaveLength(5);
  for (const { name, agent } of agents) {
    expect(agent!.menu.length).toBeGreaterThanOrEqual(2);
    for (const { code, description, skill } of agent!.menu) {
      const method = await methodOf({ title: description, skill }, catalog);
      expect(method?.text, skill).toMatch(/## Ask, in this order[^]+## Push back[^]+## The document/);
      expect(method?.command).toBeUndefined();
      expect(method?.isResearch).toBe(skill!.endsWith("-research"));
      const ways = [code, description, `let's do the ${skill}`];
      expect(ways.map((text) => read(text, { name }))).toEqual([code, code, `(${code})`]);
    }
  }
});

test.each([
  ["```bash\n$ make report\n```", "make report"],
  ["First run `uv run scripts/resolve.py --key workflow`.", "uv run scripts/resolve.py --key workflow"],
  ["Execute scripts/count.sh and read the total.", "scripts/count.sh"],
  ["Run the workshop, and ask whether they use `git` or Node.js.", undefined],
])("the command in %j", async (prompt, command) => {
  expect((await methodOf({ title: "Any", prompt }, catalog))?.command).toBe(command);
});

test("no draft shows any part of a mark or of the document", () => {
  const drafts = (text: string, reader: typeof readTalk) =>
    Array.from(text, (_, end) => reader(text.slice(0, end + 1), false).words.trim());
  for (const draft of drafts('Right. <write/><start item="BS"/>', readTalk))
    expect("Right.").toContain(draft);
  for (const draft of drafts("Done.\n\n# Title\nBody", readDocument)) expect("Done.").toContain(draft);
});

test.each([
  ["Done.\n\n# Plan\n\n```sh\n# a comment\n```", "Done.", "# Plan\n\n```sh\n# a comment\n```"],
  ["Done.\n```markdown\n# Plan\n```js\nx\n```\n```", "Done.", "# Plan\n```js\nx\n```"],
  ["## Plan\nNo title.", "", "## Plan\nNo title."],
])("the note and the document in %j", (text, words, document) => {
  const reply = readDocument(text, true);
  expect([reply.words.trim(), reply.document]).toEqual([words, document]);
});

test("a document is named after its title, safely", () => {
  const nameOf = (title: string, work = "Write a brief") => documentOf(`# ${title}\nText`, work).name;
  expect(nameOf("Brief: ../../Étude 2")).toBe("brief-étude-2.md");
  expect(nameOf("NUL")).toBe("write-a-brief.md");
  expect(nameOf("../..", "🎉")).toBe("document.md");
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: "grapheme", maxLength: 9 }), fc.constant("/.")),
  });
  fc.assert(
    fc.property(text, text, (title, work) => {
      expect(nameOf(title, work)).toMatch(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}-]{0,49}\.md$/u);
    }),
  );
});
