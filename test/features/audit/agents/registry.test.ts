import { join } from "node:path";
import { expect, test } from "vitest";
import { Environment } from "../../../../src/base/environment.ts";
import { environmentOf } from "../../../../src/features/audit/agents/launch.ts";
import { readRegistry } from "../../../../src/features/audit/agents/registry.ts";
import { checkAgents } from "../../../../src/features/audit/doctor.ts";
import { folderFor } from "../../../cli/command.ts";
import { auditGround } from "../../../fakes/agents/agents.ts";

test("a registry adds agents, changes built-in ones, and keeps its paths to its own folder", async (context) => {
  const text =
    '\ufeff[agents.mine]\r\nacp = ["node", "./mine.js"]\r\n[agents.codex]\r\nenv = { KEY = "$OWN", BOT = "$SLACK_BOT_TOKEN" }\r\n';
  const folder = folderFor(context, { "agents.toml": text });
  const agents = await readRegistry(join(folder, "agents.toml"));
  expect(agents.map(({ id }) => id)).toEqual(["claude", "codex", "gemini", "opencode", "mine"]);
  expect(agents[4].acp).toEqual(["node", join(folder, "mine.js")]);

  const variables = {
    PATH: ".:bin:/usr/bin",
    HOME: "/home/sam",
    OWN: "own",
    SLACK_BOT_TOKEN: "xoxb-1",
    AWS_SECRET: "other",
  };
  expect(environmentOf(agents[1], { variables, secrets: ["xoxb-1"] })).toEqual({
    PATH: "/usr/bin",
    HOME: "/home/sam",
    NO_COLOR: "1",
    INITIAL_AGENT_MODE: "read-only",
    KEY: "own",
  });
});

test.for([
  ['[agents.a]\nname = "A"', "gives a no command"],
  ['[agents.a]\nacp = "a --acp"', "agents.a.acp"],
  ['[agents.a.headless]\nstart = ["a"]\nresume = ["a", "--last"]', "must hold {id}"],
  ['[agents.a.headless]\nstart = ["a"]\nresume = ["a", "{id}"]', "needs `id`"],
  ['[agents.a]\nkey = "sk-secret', "line 2"],
])("the registry %j is refused in one line", async ([text, problem], context) => {
  const { message } = await readRegistry(join(folderFor(context, { "a.toml": text }), "a.toml")).catch(
    (error) => error,
  );
  expect(message).toContain(problem);
  expect(message).not.toMatch(/\n|sk-secret/);
});

test("doctor sends each agent one line, and takes no registry from .env", async (context) => {
  const ground = auditGround({ Ada: { only: "acp" }, Bo: { only: "headless", acts: ["crash"] } });
  context.onTestFinished(ground.remove);
  const dotEnv = { PARTY_AGENT_REGISTRY: ground.registry };
  expect(await checkAgents(new Environment({}, ground.folder))).toEqual([]);
  expect(await checkAgents(new Environment({}, ground.folder, dotEnv))).toEqual([
    { name: "Audits", problem: expect.stringContaining("not taken from .env") },
  ]);
  expect(await checkAgents(new Environment({ ...ground.env, PATH: "/bin" }, ground.folder))).toEqual([
    { name: "Repository shop" },
    { name: "Agent Ada (acp)" },
    {
      name: "Agent Bo (headless)",
      problem: expect.stringContaining('crashed (exit status 3) saying "out of memory"'),
    },
  ]);
  expect(ground.prompts("Ada").map(({ prompt }) => prompt)).toEqual([expect.not.stringContaining("\n")]);
  expect(ground.running()).toEqual([]);
});
