import { expect, onTestFinished, test, vi } from "vitest";
import { checkModels } from "../../src/models/create-models.ts";
import { findModel } from "../../src/models/models.ts";
import { callOf, setUp, settingsOf, startModel } from "./set-up.ts";

const NOWHERE = "http://127.0.0.1:1";

test("a named provider gets its own models and none of Anthropic's secrets", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "secret-key");
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: secret-header");
  onTestFinished(() => void vi.unstubAllEnvs());
  const local = await startModel({ key: false });
  const { model, write } = await setUp({ PARTY_PROVIDER_LM_STUDIO_URL: `${local.url}/v1/` });
  await write(callOf([], { model: "lm-studio/qwen/qwen3" }));
  await write(callOf([], { model: "anthropic/claude-haiku-5.5" }));
  expect(local.requests.map((request) => request.model)).toEqual(["qwen/qwen3"]);
  expect(JSON.stringify(local.requests[0].headers)).not.toMatch(/secret|sk-ant/);
  expect(model.requests[0].headers["x-gateway"]).toBe("secret-header");
  expect(model.requests[0].body).toMatchObject({
    model: "anthropic/claude-haiku-5.5",
    output_config: { effort: "low" },
  });
});

test("a base URL needs no key, and its model also keeps the records and stands in for short names", async () => {
  const { models, write } = await setUp({ PARTY_MODEL: "qwen3" }, { key: false });
  expect(await write()).toContain("Vex");
  expect([models.modelFor("record"), models.modelFor("voice", "opus")]).toEqual(["qwen3", "qwen3"]);
});

test("people may pick the two configured models, or those that the operator lists", async () => {
  const { models } = await setUp();
  expect(models.modelFor("voice", "Opus")).toBe("claude-opus-5-6");
  expect(["haiku", "claude-sonnet-5-6", "opus", "other"].map((name) => models.allows(name))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  const listed = await setUp({ PARTY_ALLOWED_MODELS: "opus, qwen3" });
  expect(["claude-opus-5-6", "qwen3", "sonnet"].map((name) => listed.models.allows(name))).toEqual([
    true,
    true,
    false,
  ]);
});

test("a mode falls back to the nearest that every provider serves", async () => {
  const { models } = await setUp({
    PARTY_PROVIDER_A_URL: NOWHERE,
    PARTY_PROVIDER_A_MODES: "session,subagent",
    PARTY_PROVIDER_B_URL: NOWHERE,
    PARTY_PROVIDER_B_MODES: "session",
  });
  expect(models.modeFor("agent-team", [undefined])).toBe("agent-team");
  expect(models.modeFor("agent-team", [undefined, "a/x"])).toBe("subagent");
  expect(models.modeFor("auto", ["a/x", "b/x"])).toBe("session");
  expect(models.modeFor("session", [undefined])).toBe("session");
});

test("the settings tell no model from the offline voice by choice", () => {
  expect(settingsOf({}).offline).toBe("unconfigured");
  expect(settingsOf({ PARTY_MODEL: "offline", ANTHROPIC_BASE_URL: NOWHERE }).offline).toBe("chosen");
  expect(settingsOf({ ANTHROPIC_BASE_URL: NOWHERE }).offline).toBeUndefined();
});

test.each([
  [{ PARTY_MODEL: "qwen3" }, "ANTHROPIC_BASE_URL"],
  [{ PARTY_PROVIDER_A_URL: NOWHERE }, "PARTY_MODEL=a/"],
  [{ PARTY_PROVIDER_A_KEY: "k" }, "set PARTY_PROVIDER_A_URL"],
  [{ PARTY_PROVIDER_A_URL: NOWHERE, PARTY_PROVIDER_A_MODES: "solo" }, "the modes are"],
  [{ ANTHROPIC_API_KEY: "“sk-ant”" }, "paste the key again"],
  [{ PARTY_PROVIDER_A_URL: NOWHERE, PARTY_PROVIDER_A_API: "gemini" }, "write openai"],
  [{ PARTY_PROVIDER_A_URL: NOWHERE, PARTY_PROVIDER_A_CONTEXT: "8" }, "2048 or more"],
  [{ PARTY_PROVIDER_A_URL: NOWHERE, PARTY_PROVIDER_A_TIMEOUT: "600" }, "up to 290"],
  [{ PARTY_MODEL: "openai/gpt-5" }, "set PARTY_PROVIDER_OPENAI_KEY"],
  [{ PARTY_CAST_MODELS: "ollama/qwen3,haiku" }, "No server is set for the model claude-haiku"],
  [{ PARTY_CAP_ROOM: "$5" }, "plain number"],
  [{ PARTY_PRICES: "qwen3" }, "model=in/out"],
])("%j is refused with the fix", (variables, fix) => {
  expect(() => settingsOf(variables)).toThrow(fix);
});

test.each([
  [{ PARTY_MODEL: "ollama/a" }, "openai http://localhost:11434/v1 a"],
  [{ PARTY_MODEL: "ollama/a", ANTHROPIC_API_KEY: "k" }, "openai http://localhost:11434/v1 a"],
  [
    { PARTY_CAST_MODELS: "deepseek/a", PARTY_PROVIDER_DEEPSEEK_KEY: "k" },
    "openai https://api.deepseek.com a",
  ],
  [{ PARTY_MODEL: "openai/a", ANTHROPIC_BASE_URL: NOWHERE }, `anthropic ${NOWHERE} openai/a`],
  [{ PARTY_MODEL: "ollama/a", PARTY_PROVIDER_OLLAMA_URL: NOWHERE }, `anthropic ${NOWHERE} a`],
  [
    { PARTY_MODEL: "vllm/a/b", PARTY_PROVIDER_VLLM_URL: NOWHERE, PARTY_PROVIDER_VLLM_API: "openai" },
    `openai ${NOWHERE}/v1 a/b`,
  ],
  [
    {
      PARTY_MODEL: "x/a",
      PARTY_PROVIDER_X_URL: `${NOWHERE}/chat/completions`,
      PARTY_PROVIDER_X_API: "OpenAI",
    },
    `openai ${NOWHERE} a`,
  ],
])("%j goes to %s", (variables, where) => {
  const settings = settingsOf(variables);
  const { provider, id } = findModel(settings, settings.models.record);
  expect(`${provider.api} ${provider.url} ${id}`).toBe(where);
});

test("a .env cannot redirect a key from the environment", () => {
  const file = { ANTHROPIC_BASE_URL: NOWHERE, PARTY_PROVIDER_A_URL: NOWHERE };
  for (const secret of ["ANTHROPIC_API_KEY", "PARTY_PROVIDER_A_KEY"]) {
    expect(() => settingsOf({ [secret]: "k" }, file)).toThrow(`${secret} is from the environment`);
  }
});

test("the doctor's check names the model that fails, and the fix", async () => {
  const model = await startModel();
  expect(await checkModels(settingsOf({ ...model.env, PARTY_RECORD_MODEL: "claude-sonet" }))).toEqual([
    { name: "Model claude-haiku-5-5" },
    { name: "Model claude-sonet", problem: expect.stringContaining("knows no model") },
  ]);
  const [wrongKey] = await checkModels(settingsOf({ ...model.env, ANTHROPIC_API_KEY: "wrong" }));
  expect(wrongKey.problem).toContain("ANTHROPIC_API_KEY");
});
