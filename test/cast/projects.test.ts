import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Library } from "../../src/cast/library.ts";
import { catalogAt, catalogOf, folderOf, group, member, namesIn, table } from "./files.ts";

const shipped =
  table("workflow", { persistent_facts: ["Shipped."], on_complete: "" }) +
  group({ id: "pit", members: ["pm"] });
const theatre = {
  "_bmad/config.toml":
    table("core", { output_folder: "{project-root}/out", document_output_language: "Welsh" }) +
    table("agents.bmad-agent-pm", { name: "John", icon: "📋", description: "Sells seats." }) +
    table("agents.stage-agent-lights", { name: "Lux", description: "Old.", persona: "Dims." }),
  "_bmad/config.user.toml": table("core", { user_name: "Kit" }),
  "_bmad/custom/config.toml": table("agents.bmad-agent-pm", { icon: "🎭" }) + table("agents.prompter", {}),
  ".agents/skills/bmad-party-mode/customize.toml": shipped,
  ".claude/skills/bmad-party-mode/customize.toml": shipped,
  ".cursor/skills/stage-agent-lights/customize.toml":
    table("agent", { name: "Shipped", communication_style: "Long.", principles: ["One."] }) +
    table("[agent.menu]", { code: "A", prompt: "Old." }) +
    table("[agent.menu]", { code: "B", skill: "cue-sheet" }),
  ".cursor/skills/stage-agent-lights/SKILL.md": "Starts the agent.",
  ".cursor/skills/cue-sheet/SKILL.md":
    "---\r\nname: cue-sheet\r\ndescription: >-\r\n  Lists the\r\n  cues.\r\n---\r\nAsk first.",
  ".cursor/skills/cue-sheet/steps/one.md": "Then number them.",
  "_bmad/custom/stage-agent-lights.toml":
    table("agent", {
      principles: ["Two."],
      persistent_facts: ["file:{output_folder}/rig.md"],
      activation_steps_append: ["Bow."],
    }) + table("[agent.menu]", { code: "A", description: "Again", prompt: "New." }),
  "_bmad/custom/stage-agent-lights.user.toml": table("agent", { communication_style: "Short." }),
  "_bmad/custom/bmad-prd.toml": table("workflow", { persistent_facts: ["For another workflow."] }),
  "_bmad/custom/bmad-party-mode.toml":
    table("workflow", { party_mode: "auto", persistent_facts: ["Team."], on_complete: ["Lock up."] }) +
    group({ id: "pit", members: ["lights", "Vex", "Mary"] }),
  "_bmad/custom/bmad-party-mode.user.toml":
    table("workflow", { default_party: "pit", party_memory: false, persistent_facts: ["Mine."] }) +
    member({ code: "pm", name: "Jack" }),
  "out/rig.md": "Forty lamps.",
  "out/party-mode/memories/pit/.memlog.md": "- A note.",
};

test("a project's agents become the default party, and its layers merge in order", async () => {
  const catalog = await catalogOf(theatre);
  expect(catalog.defaultParty).toMatchObject({ id: "installed", name: "The Team", scene: "", memory: true });
  expect(namesIn(catalog.findParty("team"))).toEqual(["John", "Lux", "prompter"]);
  expect(catalog.findPersona("John")).toMatchObject({ icon: "🎭", persona: "Sells seats." });
  expect(catalog.findParty("pit")).toMatchObject({
    members: [{ name: "Lux" }, { name: "Vex" }],
    unresolved: ["Mary"],
  });
  expect(catalog).toMatchObject({
    mode: "auto",
    facts: ["Shipped.", "Team."],
    steps: { onComplete: ["Lock up."] },
  });
  expect(catalog.user).toEqual({ documentLanguage: "Welsh" });
});

test("personal layers apply only when asked for, and outsiders get no operator files", async () => {
  const library = await Library.open({ paths: [folderOf(theatre)] });
  const mine = await library.catalog({ personal: true });
  expect(mine).toMatchObject({
    defaultParty: { id: "pit" },
    facts: ["Shipped.", "Team.", "Mine."],
    user: { name: "Kit" },
  });
  expect(mine.findParty("installed")).toMatchObject({ memory: false, members: [{ name: "Jack" }, {}, {}] });
  const shared = { platform: "slack", workspace: "T", channel: "C", shared: true };
  for (const view of [{ operatorFiles: false }, { place: shared }]) {
    const catalog = await library.catalog(view);
    expect([catalog.facts, catalog.findParty("pit"), catalog.defaultParty.name]).toEqual([
      [],
      undefined,
      "The Team",
    ]);
  }
});

test("an agent's files join its text and merge its menu; built-in menus stand in for missing ones", async () => {
  const catalog = await catalogOf(theatre, { personal: true });
  expect(catalog.findPersona("lights")).toMatchObject({
    persona: "Dims.\nStyle: Short.\nPrinciples:\n- One.\n- Two.\nKnows:\n- From out/rig.md:\nForty lamps.",
    agent: {
      append: ["Bow."],
      menu: [
        { code: "A", prompt: "New." },
        { code: "B", description: "cue-sheet" },
      ],
    },
  });
  expect(catalog.findPersona("pm")?.agent?.menu[0].skill).toBe("prd");
});

test("a project's skills are found, with the Markdown beside them", async () => {
  const { skills } = await catalogOf(theatre);
  const skill = skills.find(({ name }) => name === "cue-sheet");
  expect(skill?.description).toBe("Lists the cues.");
  expect(await skill?.instructions()).toBe("Ask first.\n\n# File: steps/one.md\n\nThen number them.");
  expect(skills.map(({ name }) => name)).not.toContain("stage-agent-lights");
});

test("a party's memlog is found, but not outside the project", async () => {
  const library = await Library.open({ paths: [join(folderOf(theatre), "_bmad")] });
  expect([library.memlog("pit"), library.memlog("installed")]).toEqual(["- A note.", undefined]);
  expect(() => library.memlog("../../../..")).toThrow(/outside the project/);
});

test("a roster seats those whose skill folder exists, linked or not; the others are guests", async () => {
  const root = folderOf({
    "_bmad/config.toml": table("agents.farm-agent-shepherd", { name: "Central" }),
    ".agents/skills/farm/roster.toml":
      table("[members]", {
        code: "farm-agent-shepherd",
        skill: "shepherd",
        name: "Roster",
        persona: "Counts.",
      }) +
      table("[members]", { code: "farm-agent-vet", skill: "absent", name: "Ada" }) +
      table("[groups]", { id: "barn", members: ["shepherd", "vet"] }) +
      table("[groups]", { id: "yard", members: ["vet"] }),
    "elsewhere/customize.toml": table("agent", { name: "Gwil" }),
    "_bmad/custom/bmad-party-mode.toml": group({ id: "yard", members: ["Level"] }),
  });
  symlinkSync(join(root, "elsewhere"), join(root, ".agents/skills/shepherd"));
  const catalog = await catalogAt(root);
  expect(catalog.defaultParty.members).toMatchObject([{ name: "Gwil", persona: "Counts." }]);
  expect(["barn", "yard"].map((id) => namesIn(catalog.findParty(id)))).toEqual([["Gwil", "Ada"], ["Level"]]);
});

test("The Team stands in for a project with no agents, and takes its overrides", async () => {
  const catalog = await catalogOf({
    "_bmad/config.toml": "# Nothing yet.",
    "_bmad/custom/bmad-agent-dev.toml": table("agent", { principles: ["No Friday deploys."] }),
    "_bmad/custom/bmad-agent-architect.toml": table("agent", { name: "Wyn" }),
  });
  expect(namesIn(catalog.findParty("The Team"))).toEqual(["Mary", "John", "Sally", "Wyn", "Amelia"]);
  expect(catalog.findPersona("Amelia")?.persona).toMatch(/^The one who[^]*No Friday deploys\.$/);
});
