import fc from "fast-check";
import { expect, test } from "vitest";
import { foldName } from "../../../src/base/names.ts";
import { BLANK_PARTY } from "../../../src/cast/cast.ts";
import { exportParty } from "../../../src/cast/export.ts";
import { importFile } from "../../../src/cast/import.ts";
import { revise } from "../../../src/features/create/revise.ts";
import { catalog } from "../../debate/table.ts";
import { cardFor, revision } from "./revisions.ts";

const around = { catalog, people: [{ name: "Sam Jones" }], verbs: ["retro"] };
const personas = [cardFor("Vera")];

test("a new party takes the name of no other party, and of no command", () => {
  for (const [name, id] of [
    ["Code Review Crew", "code-review-crew-2"],
    ["Retro", "retro-2"],
  ]) {
    const { party, warnings } = revise(BLANK_PARTY, revision({ name, personas }), around);
    expect(party.id).toBe(id);
    expect(warnings).toEqual([expect.stringContaining("already the name")]);
  }
});

test("an edited party keeps its id, its format and everyone whom the change does not touch", () => {
  const crew = catalog.findParty("code-review-crew")!;
  const change = { name: "Reviewers", remove: ["Yui"], invite: ["Winston"], personas: [cardFor("Vex")] };
  const { party, warnings } = revise(crew, revision(change), { ...around, replacing: crew.id });
  expect(party).toMatchObject({ id: crew.id, name: "Reviewers", format: "review" });
  expect(party.members.map(({ name }) => name)).toEqual(["Vex", "Grumbal", "Boundary", "Dana", "Winston"]);
  expect(party.members[0]).toMatchObject({
    code: "sec-hawk",
    persona: expect.stringContaining("what Vex asks"),
  });
  expect(party.members[1]).toBe(crew.members[1]);
  expect(warnings).toEqual([]);
});

test("a party cannot be left empty, or grow past fifty", () => {
  expect(() => revise(BLANK_PARTY, revision(), around)).toThrow(/nobody/);
  const crowd = Array.from({ length: 51 }, (_, index) => cardFor(`Juror ${index}`));
  expect(() => revise(BLANK_PARTY, revision({ personas: crowd }), around)).toThrow(/at most 50/);
});

test("whatever a model calls them, personas are distinct, pose as nobody, and survive export", () => {
  const name = fc.oneof(
    fc.string(),
    fc.constantFrom("Sam", "SAM JONES", "Pärty", "Mary", "analyst", "@everyone", "Vera", "vera"),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(name, name), { minLength: 1, maxLength: 6 }), (cards) => {
      const drafted = cards.map(([called, title]) => cardFor(called, { title }));
      const { party } = revise(BLANK_PARTY, revision({ personas: drafted }), around);
      const names = party.members.map((member) => foldName(member.name));
      expect(new Set([...names, "sam", "samjones", "party", ""]).size).toBe(cards.length + 4);
      expect(names.join()).not.toContain("@");
      expect(party.members.filter(({ code }) => catalog.findPersona(code))).toEqual([]);
      expect(importFile(Buffer.from(exportParty(party)), "p.toml", catalog).parties).toEqual([party]);
    }),
  );
});
