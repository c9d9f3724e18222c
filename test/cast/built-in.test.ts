import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { Library } from "../../src/cast/library.ts";
import { agentSchema, groupSchema, memberSchema, settingsSchema } from "../../src/cast/schema.ts";
import { catalogOf, namesIn } from "./files.ts";

const catalog = await (await Library.open({ paths: [] })).catalog();
const words = (text: string) => text.split(/\s+/).length;

test("the three parties load with no problems", () => {
  expect(catalog.problems).toEqual([]);
  expect(catalog.defaultParty).toMatchObject({ id: "installed", name: "The Team", memory: true });
  expect(catalog.mode).toBe("session");
  expect(namesIn(catalog.findParty("TEAM"))).toEqual(["Mary", "John", "Sally", "Winston", "Amelia"]);
  const [crew, club] = [catalog.findParty("Code review_crew"), catalog.findParty("anti-consensus-club")];
  expect(namesIn(crew)).toEqual(["Vex", "Grumbal", "Boundary", "Yui", "Dana"]);
  expect(crew).toMatchObject({ memory: false, mode: "subagent", format: "review" });
  expect(namesIn(club)).toEqual(["Level", "Wildcard", "Killjoy", "Splinter"]);
  expect(club).toMatchObject({ memory: false, mode: "subagent", contrarian: true });
});

test("cards and scenes stay short, and every persona has a name and questions of its own", () => {
  for (const { code, name, persona, probes = [] } of catalog.personas) {
    expect(words(persona), name).toBeLessThanOrEqual(180);
    expect(probes.length, name).toBeGreaterThanOrEqual(5);
    expect(catalog.findPersona(name)?.code).toBe(code);
  }
  for (const { id, scene } of catalog.parties) expect(words(scene), id).toBeLessThan(60);
});

test("the schema for editors matches the loader (`vitest -u` rewrites it)", async () => {
  const workflow = settingsSchema.extend({
    party_members: z.array(memberSchema).optional(),
    party_groups: z.array(groupSchema).optional(),
  });
  const file = z.object({ workflow: workflow.optional(), agent: agentSchema.optional() });
  const schema = z.toJSONSchema(file.meta({ title: "Partyline party file" }), {
    io: "input",
    target: "draft-7",
  });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../parties/party.schema.json");
});

test("the manual's examples load and do what it says", async () => {
  const manual = readFileSync(new URL("../../docs/parties.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```toml\n([^]*?)```/g)].map(([, text], index) => [
    text.startsWith("[agent]") ? "bmad-agent-analyst.toml" : `${index}.toml`,
    text,
  ]);
  const loaded = await catalogOf({ ...Object.fromEntries(examples), "docs/a.md": "A fact." });
  expect(loaded.problems).toEqual([]);
  expect(namesIn(loaded.findParty("pricing"))).toEqual(["Imke", "Prudence", "John"]);
  expect(namesIn(loaded.findParty("team"))).toContain("Wyn");
  expect(loaded.defaultParty.id).toBe("code-review-crew");
  expect(loaded.findPersona("Mary")?.agent?.menu.at(-1)?.code).toBe("TD");
});
