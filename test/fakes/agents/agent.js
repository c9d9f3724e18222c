// A scripted coding agent: `agent.js acp`, or `agent.js headless [SESSION]`. It speaks the wire format
// itself, with no library. ACTS lists what it does with each prompt, and LOG gets a line for each.
import { spawn } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [transport, resumed] = process.argv.slice(2);
const session = resumed ?? `${transport}-${process.pid}`;
const note = (event) => appendFileSync(process.env.LOG, `${JSON.stringify(event)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const waiting = new Map();

function request(method, params) {
  const id = `ask-${waiting.size}`;
  send({ id, method, params: { sessionId: session, ...params } });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function permission(kind, path) {
  const options = ["allow_always", "allow_once", "reject_once"].map((id) => ({
    optionId: id,
    name: id,
    kind: id,
  }));
  const toolCall = { toolCallId: kind, kind, locations: [{ path }] };
  return request("session/request_permission", { toolCall, options }).then(
    ({ result }) => result.outcome.optionId,
  );
}

/** As Codex does: of its two refusals, `cancel` ends the whole turn. Resolves to whether it was chosen. */
async function isCancelled(offered) {
  const options = offered.map((id) => ({ optionId: id, name: id, kind: "reject_once" }));
  const toolCall = { toolCallId: "run", kind: "execute" };
  const { result } = await request("session/request_permission", { toolCall, options });
  note({ chosen: result.outcome.optionId });
  return result.outcome.optionId === "cancel";
}

/** Children that ignore SIGTERM: one in the agent's process group, and one in a group of its own. */
async function startChildren(groups) {
  const children = groups.map((detached) =>
    spawn("/bin/sh", ["-c", "trap '' TERM; echo; exec sleep 60"], {
      detached,
      stdio: ["ignore", "pipe", "ignore"],
    }),
  );
  await Promise.all(children.map((child) => new Promise((resolve) => child.stdout.once("data", resolve))));
  note({ children: children.map(({ pid }) => pid) });
}

async function answer(prompt) {
  const number = readFileSync(process.env.LOG, "utf8").split('{"prompt"').length - 1;
  const act = JSON.parse(process.env.ACTS)[number] ?? {};
  const files = readdirSync(".", { recursive: true });
  note({ prompt, transport, session, pid: process.pid, cwd: process.cwd(), env: process.env, files });
  if (act === "crash") {
    await startChildren([false]);
    console.error("out of memory");
    process.exit(3);
  }
  if (act === "hang" || act === "stall") {
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => note({ signal, at: Date.now() }));
    await startChildren(act === "hang" ? [false, true] : [false]);
    await new Promise(() => setInterval(() => {}, 1000));
  }
  if (act === "write") {
    const path = `${process.cwd()}/pay.js`;
    const asked = transport === "acp" && {
      write: (await request("fs/write_text_file", { path, content: "" })).error?.message,
      terminal: (await request("terminal/create", { command: "true" })).error?.message,
      edit: await permission("edit", path),
      execute: await permission("execute", path),
      readInside: await permission("read", path),
      readOutside: await permission("read", process.env.LOG),
    };
    note({ asked });
    writeFileSync("pay.js", "changed");
  }
  if (act.refusals && (await isCancelled(act.refusals))) return '{"stopReason":"cancelled"}';
  if (act.touch) writeFileSync(act.touch, "changed");
  if (act === "babble") return "All fine by me.";
  const usual = prompt.includes('"veto"') ? { veto: false } : { findings: [], blockers: [], votes: [] };
  return `Here it is:\n${JSON.stringify({ ...usual, say: `Answer ${number + 1}.`, ...(typeof act === "object" && act) })}`;
}

async function serve({ id, method, params, ...reply }) {
  if (!method) return waiting.get(id)(reply);
  if (method === "initialize") return send({ id, result: { protocolVersion: 1, agentCapabilities: {} } });
  if (method === "session/new") return send({ id, result: { sessionId: session } });
  if (method === "session/cancel") return note({ signal: "cancel", at: Date.now() });
  const update = (change) =>
    send({ method: "session/update", params: { sessionId: session, update: change } });
  const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  say("I will look at { pay.js first.");
  update({ sessionUpdate: "tool_call", toolCallId: "look", title: "Read" });
  const text = await answer(params.prompt[0].text);
  say(text.slice(0, 20));
  say(text.slice(20));
  send({ id, result: { stopReason: /"stopReason":"(\w+)"/.exec(text)?.[1] ?? "end_turn" } });
}

if (transport === "acp") {
  createInterface({ input: process.stdin }).on("line", (line) => void serve(JSON.parse(line)));
} else {
  const text = await answer(readFileSync(0, "utf8"));
  console.log("Warming up.");
  for (const event of [{ session }, { item: { text: "Thinking." } }, { item: { text } }])
    console.log(JSON.stringify(event));
}
