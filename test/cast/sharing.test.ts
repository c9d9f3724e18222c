import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MODES } from "../../src/cast/cast.ts";
import { exportParty } from "../../src/cast/export.ts";
import { importFile } from "../../src/cast/import.ts";
import { asLabel, LONGEST } from "../../src/cast/label.ts";
import { Library } from "../../src/cast/library.ts";
import { parseMemlog, writeMemlog } from "../../src/cast/memlog.ts";
import { catalogOf, folderOf, group, member, namesIn, table } from "./files.ts";

const catalog = await (await Library.open({ paths: [] })).catalog();
const imported = (text: string, name = "party.toml", allows?: (model: string) => boolean) =>
  importFile(Buffer.from(text), name, catalog, allows);

const awkward = fc.constantFrom('"""', "'''", "\\", "\r\n", "\n", "\t", "\x7f", "\x1b", "#", "]]", " ");
const text = fc.string({ unit: fc.oneof(fc.string({ unit: "grapheme", maxLength: 3 }), awkward) });
const label = (length?: number) => text.map((value) => asLabel(value, length));
const token = fc.oneof(label().filter(Boolean), fc.constantFrom("mary", "Vex", "pm", "a", "A"));
const persona = fc.record(
  {
    code: token,
    name: token,
    icon: label(LONGEST.icon),
    title: label(),
    persona: text,
    capabilities: text,
    model: token,
    probes: fc.array(text, { maxLength: 2 }),
    avatar: fc.constant("https://example.com/a.png"),
  },
  { requiredKeys: ["code", "name", "icon", "title", "persona"] },
);
const party = fc
  .record({
    id: token,
    name: token,
    aliases: fc.array(token, { maxLength: 2 }),
    scene: text,
    members: fc.uniqueArray(persona, { selector: ({ code }) => code, maxLength: 4 }),
    unresolved: fc.subarray(["nobody-we-know"]),
    memory: fc.boolean(),
    openCast: fc.boolean(),
    contrarian: fc.boolean(),
    mode: fc.constantFrom(...MODES, undefined),
    format: fc.constantFrom("review", undefined),
  })
  .filter(({ openCast, members, unresolved }) => openCast || members.length + unresolved.length > 0);

test("export then import gives the same party", () => {
  fc.assert(
    fc.property(party, (original) => {
      expect(imported(exportParty(original), "party.toml", () => true).parties).toEqual([original]);
    }),
  );
  for (const builtIn of catalog.parties) expect(imported(exportParty(builtIn)).parties).toEqual([builtIn]);
});

test("an export also loads as an operator's file", async () => {
  const mixed = { ...catalog.defaultParty, id: "mixed", aliases: [], members: catalog.personas.slice(3, 8) };
  expect((await catalogOf({ "mixed.toml": exportParty(mixed) })).findParty("mixed")).toEqual(mixed);
});

test("an import seats known personas, and changes them only for itself", () => {
  const { parties } = imported(
    member({ code: "pm", name: "Jack" }) + group({ id: "a", members: ["John", "Vex", "x"] }),
  );
  expect([namesIn(parties[0]), parties[0].unresolved]).toEqual([["Jack", "Vex"], ["x"]]);
  expect(catalog.findPersona("pm")?.name).toBe("John");
});

test("an import reads no file and picks no model that chat may not", () => {
  const persistent_facts = ["Prose.", `file:${join(folderOf({ "a.md": "PRIVATE" }), "a.md")}`];
  const file = table("workflow", { persistent_facts }) + table("agent", { persistent_facts, model: "dear" });
  const { personas, problems } = imported(file, "bmad-agent-analyst.toml");
  expect(personas).toMatchObject([
    { name: "Mary", persona: expect.stringMatching(/^Once[^]*Knows:\n- Prose\.$/) },
  ]);
  expect(personas[0].model).toBeUndefined();
  expect(problems.map(({ severity }) => severity)).toEqual(["warning", "warning", "warning"]);
});

test("an import that is empty or too big says so", () => {
  expect(imported("# Nothing").problems[0].message).toMatch(/defines no one/);
  expect(imported("#".repeat(2 ** 20 + 1)).problems[0].message).toMatch(/over 1 MB/);
});

test("a memlog is read with any header and any type, and written back the same", () => {
  const file = [
    "---",
    "topic: Tour: week 2 --- north",
    "mood: tired",
    "updated: 2026-03-04T05:06",
    "---",
    "",
    "- (decision by Mrs Hale) 不去北方了。",
    "- (by user) Asked twice.",
    "- (moment) (sic) it rained",
    "- (as agreed) no tag here",
    "",
  ].join("\n");
  const memlog = parseMemlog(`\ufeff${file.replaceAll("\n", "\r\n")}`);
  expect(memlog.header.topic).toBe("Tour: week 2 --- north");
  expect(memlog.entries).toEqual([
    { type: "decision", by: "Mrs Hale", text: "不去北方了。" },
    { by: "user", text: "Asked twice." },
    { type: "moment", text: "(sic) it rained" },
    { text: "(as agreed) no tag here" },
  ]);
  expect(writeMemlog(memlog, new Date(2026, 2, 4, 5, 6))).toBe(file);
});

test("no text can add an entry to a memlog or change its own", () => {
  const words = fc.string({ unit: fc.constantFrom("a", "\n- ", "(b) ", "---", " by ", ")"), minLength: 1 });
  fc.assert(
    fc.property(words, fc.option(words, { nil: undefined }), (body, by) => {
      const { entries } = parseMemlog(
        writeMemlog({ header: { topic: body }, entries: [{ text: body, by }] }, new Date(0)),
      );
      expect(entries.map((entry) => entry.text)).toEqual([body.replace(/\s+/g, " ").trim()]);
    }),
  );
});
