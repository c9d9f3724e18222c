import fc from "fast-check";
import { expect, test } from "vitest";
import { intentOf } from "../../../src/features/agent/intent.ts";
import { methodOf } from "../../../src/features/agent/method.ts";
import { documentOf, readDocument, readTalk } from "../../../src/features/agent/reply.ts";
import { catalog } from "../../debate/table.ts";

function read(text: string, { name = "Mary", midSkill = false } = {}) {
  const intent = intentOf(text, catalog.findPersona(name)!, midSkill);
  return typeof intent === "object" ? intent.code : intent;
}

test.each([
  ["@Mary", "menu"],
  ["Mary", "menu"],
  ["Hi @mary!", "menu"],
  ["@Mary, what can you do?", "menu"],
  ["@Mary let's brainstorm", "BS"],
  ["Hey Mary, let’s do some brainstorming about names", "BS"],
  ["@Mary can you help me write a product brief for the app?", "PB"],
  ["market research on dog food", "MR"],
  ["let's document the project", "DP"],
  ["@Mary bs", "BS"],
  ["ＷＢ", "WB"],
  ["TR: Postgres or SQLite", "TR"],
  ["that's enough", undefined],
  ["@Mary is brainstorming a waste of time?", undefined],
  ["market research on dog food?", undefined],
  ["market research says we are late", undefined],
  ["let's research this", undefined],
  ["let's work on pricing", undefined],
  ["dr Patel says no", undefined],
  ["Maryland is our largest market", undefined],
])("%s -> %s", (text, intent) => expect(read(text)).toBe(intent));

test("mid-skill, an answer that names an item does not start it", () => {
  const mid = (text: string) => read(text, { midSkill: true });
  expect(["market research", "hello", "help"].map(mid)).toEqual([undefined, undefined, undefined]);
  expect(mid("@Mary finish, please")).toBe("finish");
  expect(["MR", "let's do market research", "menu"].map(mid)).toEqual(["MR", "MR", "menu"]);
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
      for (const text of [code, description, `let's do the ${skill}`])
        expect(read(text, { name })).toBe(code);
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
