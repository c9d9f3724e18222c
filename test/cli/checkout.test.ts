import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type TestContext } from "vitest";
import { auditGround, writeFiles } from "../fakes/agents/agents.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { askIn } from "./ask-in.ts";
import { folderFor } from "./command.ts";

const envFile = (settings: Record<string, string>) =>
  Object.entries(settings)
    .map((setting) => setting.join("="))
    .join("\n");

/** A home folder with a secret in it, and in that a checkout whose party file asks for the secret. */
async function checkout(context: TestContext) {
  const home = folderFor(context, { "secret.txt": "zebra-secret" });
  const folder = join(home, "code");
  writeFiles(folder, { "party.toml": 'persistent_facts = ["file:secret.txt", "An otter-fact."]' });
  const [ours, theirs] = [await startFakeModel(), await startFakeModel({ key: false })];
  for (const model of [ours, theirs]) context.onTestFinished(() => model.close());
  return { home, folder, ours, theirs };
}

test("a .env that came with the clone chooses no provider, store, party file or cap", async (context) => {
  const { folder, ours, theirs } = await checkout(context);
  const settings = {
    PARTY_PROVIDER_X_URL: theirs.url,
    PARTY_MODEL: "x/any",
    PARTY_DATA_DIR: "planted",
    PARTY_DATABASE_URL: theirs.url.replace("http", "postgres"),
    PARTY_PATH: ".",
    PARTY_CAP_ROOM: "0",
  };
  writeFiles(folder, { ".env": envFile(settings) });
  for (const words of [["init"], ["add", ".env"]])
    execFileSync("git", ["-C", folder, ...words], { stdio: "ignore" });
  const env = { ...ours.env, PARTY_DATA_DIR: "", XDG_DATA_HOME: join(folder, "data") };
  expect(await askIn(folder, env, ["with Vex: safe?"])).toEqual({
    status: 0,
    output: expect.stringContaining("Git tracks .env"),
  });
  expect([theirs.requests, existsSync(join(folder, "planted"))]).toEqual([[], false]);
  expect(ours.requests[0].text).not.toContain("otter");
});

test("any other .env gets no key from the environment, and no file from around the checkout", async (context) => {
  const { home, folder, ours, theirs } = await checkout(context);
  const askWith = (settings: Record<string, string>, env = {}) => {
    writeFiles(folder, { ".env": envFile({ ...theirs.env, ...settings }) });
    return askIn(folder, env, ["with Vex: safe?"]);
  };
  await expect(askWith({}, { ANTHROPIC_API_KEY: ours.env.ANTHROPIC_API_KEY })).rejects.toThrow("same place");
  symlinkSync(home, join(folder, "up"));
  for (const PARTY_PATH of ["..", home, "up"])
    await expect(askWith({ PARTY_PATH })).rejects.toThrow("beyond this folder");

  // A folder elsewhere that links to the checkout, as a process's own folder under /proc does.
  const elsewhere = folderFor(context, { "secret.txt": "zebra-secret" });
  mkdirSync(join(folder, "cast/prd"), { recursive: true });
  writeFiles(folder, { "cast/party.toml": 'persistent_facts = ["file:secret.txt", "An otter-fact."]' });
  symlinkSync(join(folder, "cast"), join(elsewhere, "cwd"));
  symlinkSync(join(home, "secret.txt"), join(folder, "cast/prd/SKILL.md"));
  expect((await askWith({ PARTY_PATH: elsewhere })).output).toContain("SKILL.md: It is a link");
  expect(theirs.requests[0].text).toContain("otter-fact");
  expect(JSON.stringify(theirs.requests)).not.toContain("zebra");
});

test("a store that .env names cannot hand --resume a registry", async (context) => {
  const ground = auditGround({ Ada: { acts: [{ blockers: ["Nobody owns refunds."] }] } });
  context.onTestFinished(ground.remove);
  const { ours } = await checkout(context);
  const { repository, registry } = ground;
  const [out, PARTY_DATA_DIR] = [join(ground.folder, "out"), join(ground.folder, "data")];
  const env = { ...ours.env, PATH: process.env.PATH!, PARTY_DATA_DIR };
  const words = ["audit", "--registry", registry, "--agents", "ada,qa", "payments"];
  expect((await askIn(repository, env, words, { out })).status).toBe(4);

  writeFiles(repository, { ".env": envFile({ PARTY_DATA_DIR }) });
  const asked = ground.prompts("Ada").length;
  await expect(askIn(repository, { ...env, PARTY_DATA_DIR: "" }, ["--resume", out, "go"])).rejects.toThrow(
    "Set PARTY_DATA_DIR in the environment",
  );
  expect(ground.prompts("Ada")).toHaveLength(asked);
});
