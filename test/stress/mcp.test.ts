import { join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { BIN, optionsIn, partyline, watch } from "../cli/command.ts";
import { writeFiles } from "../fakes/agents/agents.ts";
import { holdBack } from "../fakes/model/model.ts";
import { project } from "../platforms/mcp/agent.ts";

test("only protocol reaches standard output, and a client that leaves mid-call ends the process and its calls", async (context) => {
  const { home, folder, model, env } = await project(context, { "cast/party.toml": "not = = toml" });
  writeFiles(home, { "chatty.cjs": 'process.on("SIGUSR2", () => console.log("A library speaks"));' });
  model.script(() => ({ hold: holdBack() }));
  const noisy = { ...env, PARTY_LOG_LEVEL: "trace", PARTY_PATH: "cast", PARTY_QQQQQQQQQQ: "1" };
  const words = ["--require", join(home, "chatty.cjs"), BIN, "mcp", folder];
  const server = execa(process.execPath, words, optionsIn(home, noisy));
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const [printed, logged] = [watch(server), watch({ stdout: server.stderr })];
  const clientInfo = { name: "test", version: "0" };
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
  });
  await printed(/serverInfo/);
  send({ method: "notifications/initialized" });
  server.stdin.write("not JSON\n");
  const call = { name: "ask_party", arguments: { topic: "Safe?" }, _meta: { progressToken: 7 } };
  send({ id: 2, method: "tools/call", params: call });
  const request = await model.waitFor();
  process.kill(server.pid!, "SIGUSR2");
  await logged(/A library speaks/);
  server.stdin.end();

  const { exitCode, stdout, stderr } = await server;
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/is not a setting[^]*party\.toml/)]);
  for (const line of stdout.split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
  await vi.waitFor(() => expect(request.aborted).toBe(true));
  // The caps count what the call used, and not all that it had reserved.
  const rows = (await partyline(home, ["data", "export"])).stdout.split("\n").map((line) => JSON.parse(line));
  const totalOf = (name: RegExp) => rows.find(({ key = "" }) => name.test(key)).total;
  expect(totalOf(/^spend:\d{4}-\d\d\/dollars$/)).toBe(totalOf(/\/paid$/));
});

test("a room outlives a killed process, and the next one finishes it on the newer protocol", async (context) => {
  const { model, start } = await project(context);
  const held = model.script(({ speakers }) => speakers.includes("Level") && { hold: holdBack() });
  const first = await start({}, ["--wait", "1"]);
  let answer = await first.call("ask_party", { topic: "Safe?", party: "anti-consensus-club" });
  while (answer.turns.length < 3) answer = await first.call("wait_for_party", { room: answer.room });
  expect(answer.status).toBe("running");
  process.kill(first.pid, "SIGKILL");
  held();

  const { call } = await start({}, [], { versionNegotiation: { mode: "auto" } });
  const whole = await call("wait_for_party", { room: answer.room });
  expect(whole.status).toBe("done");
  expect(whole.turns.slice(0, 4)).toMatchObject([...answer.turns, { speaker: "Level" }]);
});
