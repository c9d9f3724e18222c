// Partyline against llama.cpp and Ollama themselves, started on loopback. `llama-server` and `ollama` must be on PATH.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import type { Block } from "../../src/models/call.ts";
import { checkModels } from "../../src/models/create-models.ts";
import { folderFor, partyline } from "../cli/command.ts";
import { callerIn, callOf, failureOf, setUp, settingsOf } from "../models/set-up.ts";
import { tinyModel } from "./tiny-model.ts";

const folder = mkdtempSync(join(tmpdir(), "partyline-"));
writeFileSync(join(folder, "tiny.gguf"), tinyModel());
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const CONTEXT = 16_384;
const KEY = "local-key";
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const DIFF = "--- a/a.js\n+++ b/a.js\n@@ -0,0 +1 @@\n+eval(input);\n";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Each has one thread, takes one request at a time, and calls nobody. */
async function serve(name: string, port: number) {
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    OMP_NUM_THREADS: "1",
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_NUM_PARALLEL: "1",
    OLLAMA_CONTEXT_LENGTH: String(CONTEXT),
  };
  const run = (command: string) => {
    const [program, ...words] = command.split(" ");
    return execa(program, words, { cwd: folder, env, extendEnv: false, stdio: "ignore" });
  };
  const server = run(
    name === "ollama"
      ? "ollama serve"
      : `llama-server -m tiny.gguf --host 127.0.0.1 --port ${port} --offline --no-ui -t 1 -np 1 -c ${CONTEXT} --api-key ${KEY}`,
  );
  const isUp = async () => expect((await fetch(`http://127.0.0.1:${port}/v1/models`)).status).not.toBe(503);
  await Promise.race([server, vi.waitFor(isUp, { timeout: 30_000 })]);
  writeFileSync(join(folder, "Modelfile"), "FROM ./tiny.gguf\nPARAMETER num_thread 1\n");
  if (name === "ollama") await run("ollama create tiny -f Modelfile");
  return async () => {
    server.kill();
    await server.catch(() => {});
  };
}

describe.each(["llamacpp", "ollama"])("%s", (name) => {
  const prefix = `PARTY_PROVIDER_${name.toUpperCase()}`;
  const env = { PARTY_MODEL: `${name}/tiny`, [`${prefix}_API`]: "openai", [`${prefix}_KEY`]: KEY };
  beforeAll(async () => {
    const port = await freePort();
    env[`${prefix}_URL`] = `http://127.0.0.1:${port}`;
    return serve(name, port);
  });

  test("the doctor passes it, and names a wrong key or model", async () => {
    expect(await checkModels(settingsOf(env))).toEqual([{ name: `Model ${name}/tiny` }]);
    const wrong = name === "ollama" ? { PARTY_MODEL: "ollama/none" } : { [`${prefix}_KEY`]: "wrong" };
    const [{ problem }] = await checkModels(settingsOf({ ...env, ...wrong }));
    expect(problem).toMatch(name === "ollama" ? "knows no model" : "turned down the key");
  });

  test("five calls at once are held to their schema, also with tools, and counted", async () => {
    const { models, usage } = await setUp(env);
    const schema = z.object({
      severity: z.enum(["high", "low"]),
      confidence: z.int().min(1).max(5),
      fix: z.string().optional(),
    });
    await Promise.all([1, 2, 3, 4, 5].map(() => models.answer(schema, callOf(), callerIn())));
    const { calls, cacheReadTokens, outputTokens } = await usage();
    expect([calls, cacheReadTokens > 0, outputTokens > 0]).toEqual([5, name === "llamacpp", true]);
    const tools = [{ name: "look", description: "Looks.", input: z.object({}), run: async () => "" }];
    expect(await models.answer(schema, callOf([], { tools }), callerIn())).toHaveProperty("severity");
  });

  test("an image and a prompt that is too long are not taken as read", async () => {
    const { write } = await setUp(env);
    const image: Block = { kind: "image", name: "a", mediaType: "image/png", base64: PIXEL };
    expect(await failureOf(write(callOf([image])))).toMatchObject({ kind: "attachment" });
    // The second is short enough by our estimate, but not by the server's count.
    for (const text of ["the quick brown fox jumps. ".repeat(2500), "1 2 3 4 5 ".repeat(2000)])
      expect((await failureOf(write(callOf([{ kind: "text", text }])))).message).toContain("16,384 tokens");
  });

  test.for([
    ["a talk", ["--mode", "subagent", "Should we drop the free plan?"], ""],
    ["a review", ["review"], DIFF],
  ] as const)("%s runs to its record", async ([, words, input], context) => {
    const { stdout } = await partyline(folderFor(context), ["ask", "--json", ...words], env, input);
    const { record, notices, turns } = JSON.parse(stdout);
    expect(notices.join("\n")).not.toContain("could not answer");
    expect(record).toMatchObject({ complete: true, models: [{ model: `${name}/tiny` }] });
    expect(turns.length).toBeGreaterThan(0);
    expect(record.models[0].names).toEqual(expect.arrayContaining(turns.map(({ speaker }) => speaker)));
  });
});
