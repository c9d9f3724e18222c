import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { allow } from "../../../src/app/env-approval.ts";
import { estimateTokens } from "../../../src/base/wording.ts";
import { askIn } from "../../cli/ask-in.ts";
import { writeFiles } from "../../fakes/agents/agents.ts";
import { holdBack } from "../../fakes/model/model.ts";
import { project } from "./agent.ts";

const CLUB = "anti-consensus-club";
const speakersIn = ({ turns }) => turns.map(({ speaker }) => speaker);

test("a question gets each voice and where things stand, and can be followed up after a restart", async (context) => {
  const { model, connect } = await project(context, { "docs/plan.md": "Otters by June." });
  model.script(({ speakers }) => speakers.join() === "Level" && "Count the tenants first.");
  const line = { kind: "check", by: "Level", quote: "Count the tenants first.", text: "Count tenants" };
  model.weigh(() => ({ json: { sides: [], undisputed: true, lines: [line] } }));
  const first = await connect();
  const { tools } = await first.client.listTools();
  expect(estimateTokens(JSON.stringify(tools))).toBeLessThan(2_000);
  expect((await first.call("list_parties")).parties.map(({ id }) => id)).toContain(CLUB);

  const progress: string[] = [];
  const question = { topic: "Shard it?", party: CLUB, files: ["docs/plan.md"] };
  const answer = await first.call("ask_party", question, {
    onprogress: ({ message }) => progress.push(message!),
  });
  expect(answer).toMatchObject({ status: "done", isError: false, standing: [{ text: "Count tenants" }] });
  expect(speakersIn(answer)).toEqual(expect.arrayContaining(["Wildcard", "Level", "Killjoy", "Splinter"]));
  expect(answer.text).toMatch(/\*\*Level:\*\* Count the tenants first\.[^]*Where this stands[^]*follow_up/);
  expect(progress).toContain("Level has spoken");
  expect(model.requests[0].text).toContain("Otters by June.");
  await first.close();

  const { call } = await connect();
  const calls = model.requests.length;
  expect((await call("wait_for_party", { room: answer.room })).text).toBe(answer.text);
  expect(model.requests).toHaveLength(calls);
  const more = await call("follow_up", { room: answer.room, message: "There are nine.", to: ["killjoy"] });
  expect([more.status, speakersIn(more)]).toEqual(["done", ["Killjoy"]]);
  expect(model.requests[calls].text).toMatch(
    /Shard it\?[^]*Otters by June[^]*tenants first[^]*There are nine/,
  );
  expect(more.text).not.toContain("There are nine");
});

test("the folder's memory is the one that `ask` has, both ways", async (context) => {
  const { folder, model, env, connect } = await project(context);
  await askIn(folder, env, ["remember", "We ship on Tuesdays."]);
  const entries = [{ type: "outcome", text: "The badger plan was doubted.", by: "", sources: [] }];
  model.script(({ fields }) => fields.includes("entries") && { json: { entries } });
  const { call, close } = await connect();
  await call("ask_party", { topic: "When do we ship?" });
  await close();
  expect(model.requests[0].text).toContain("We ship on Tuesdays.");
  expect((await askIn(folder, env, ["memory"])).output).toContain("The badger plan was doubted.");
});

test("slow rooms run side by side, return early, and are waited for, cancelled or interrupted", async (context) => {
  const { model, connect } = await project(context);
  const gate = holdBack();
  model.script(({ text, speakers }) => speakers.length > 0 && !text.includes("Go on") && { hold: gate });
  const first = await connect({}, { waitMs: 100 });
  const topics = ["Otters?", "Badgers?", "Herons?"];
  const [waited, cancelled, interrupted] = await Promise.all(
    topics.map((topic) => first.call("ask_party", { topic, party: "Vex" })),
  );
  const held = await Promise.all(topics.map((topic) => model.waitFor(({ text }) => text.includes(topic))));
  expect(waited).toMatchObject({
    status: "running",
    turns: [],
    next: expect.stringContaining("wait_for_party"),
  });
  expect((await first.call("follow_up", { room: waited.room, message: "Well?" })).text).toMatch(
    /still answering/,
  );

  const cancelling = new AbortController();
  const options = { signal: cancelling.signal, onprogress: () => cancelling.abort() };
  await expect(first.call("wait_for_party", { room: cancelled.room }, options)).rejects.toThrow();
  await vi.waitFor(() => expect(held.map(({ aborted }) => aborted)).toEqual([false, true, false]));
  await first.close();
  await vi.waitFor(() => expect(held[2].aborted).toBe(true));

  gate.release();
  const { call } = await connect();
  const after = await Promise.all(
    [waited, cancelled, interrupted].map(({ room }) => call("wait_for_party", { room })),
  );
  expect(after.map((answer) => [answer.status, speakersIn(answer)])).toEqual([
    ["done", ["Vex"]],
    ["stopped", []],
    ["done", ["Vex"]],
  ]);
  expect(
    model.requests.filter(({ text }) => topics.filter((topic) => text.includes(topic)).length > 1),
  ).toEqual([]);
  const again = await call("follow_up", { room: cancelled.room, message: "Go on." });
  expect([again.status, speakersIn(again)]).toEqual(["done", ["Vex"]]);
});

test("a cap, a failing model and a missing key are each said, and a failure does not outlast its question", async (context) => {
  const { model, connect } = await project(context, { "pay.ts": "charge(user.card);" });
  const ask = async (env: Record<string, string>) => {
    const { call, close } = await connect(env);
    return call("ask_party", { topic: "Safe?", party: "Vex" }).finally(close);
  };
  const capped = await ask({ PARTY_CAP_CHANNEL_DAY: "0.0001" });
  expect(capped).toMatchObject({
    status: "failed",
    isError: true,
    text: expect.stringContaining("PARTY_CAP_CHANNEL_DAY"),
  });
  expect((await ask({ ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" })).text).toMatch(
    /Offline voice.*`partyline setup` in the folder[^]*Tell the user to run `partyline setup`/,
  );
  const offline = await connect({ ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" });
  const unreviewed = { topic: "Safe?", party: "code-review-crew", files: ["pay.ts"] };
  expect((await offline.call("ask_party", unreviewed)).status).toBe("failed");
  await offline.close();
  expect(model.requests).toEqual([]);
  expect(await ask({ ANTHROPIC_API_KEY: "sk-ant-wrong" })).toMatchObject({ status: "failed", turns: [] });

  const { call } = await connect();
  expect(await call("follow_up", { room: capped.room, message: "And now?" })).toMatchObject({
    status: "done",
  });
});

test("an answer names no command, record or file that only chat has", async (context) => {
  const names = Array.from({ length: 27 }, (_, index) => `src/f${index}.ts`);
  const { folder, env, model, git, connect } = await project(
    context,
    Object.fromEntries(names.map((name, index) => [name, `charge(cards[${index}]);\n`])),
  );
  git("init", "--initial-branch=main");
  const findings = names.map((file, index) => ({
    file,
    line: 1,
    quote: `charge(cards[${index}]);`,
    severity: "low",
    claim: `Card ${index} may be null.`,
    fix: "Check it.",
  }));
  model.script(
    ({ fields, speakers: [speaker] }) =>
      fields.includes("findings") && { json: speaker === "Vex" ? { findings, rulings: [], say: "So." } : {} },
  );
  const first = await connect();
  const review = await first.call("review_changes");
  expect(review.text).toMatch(/ and \d+ more\n[^]*gave no review/);
  expect(review.text.match(/Card \d+ may be null/g)).toHaveLength(27);
  await first.close();

  await askIn(folder, env, ["settings", "mode", "session"]);
  const { call } = await connect({ PARTY_CAP_ROOM: "0.0001" });
  const capped = await call("ask_party", { topic: "Safe?", party: CLUB });
  expect(capped.text).toContain("this room's cap");
  for (const { text } of [review, capped]) expect(text).not.toMatch(/`more`|`mode|@Party|record|in the file/);
});

test("a room is found only in its own folder, and only for as long as transcripts are kept", async (context) => {
  const { folder, connect } = await project(context, { "other/a.md": "A." });
  const first = await connect();
  const { room } = await first.call("ask_party", { topic: "Is the walrus safe?", party: "Vex" });
  await first.close();
  const elsewhere = await connect({}, { at: join(folder, "other") });
  for (const id of [room, "../x", ""])
    expect((await elsewhere.call("wait_for_party", { room: id })).text).toContain("has no room");
  await elsewhere.close();
  const later = await connect({ PARTY_TRANSCRIPT_DAYS: "0" });
  expect((await later.call("follow_up", { room, message: "Still?" })).text).toContain("has expired");
});

test("the real process obeys the rule on .env, and needs no restart once that is approved", async (context) => {
  const { folder, model, env, start } = await project(context);
  writeFiles(folder, { ".env": "PARTY_MODEL=opus" });
  const { call } = await start();
  expect(await call("ask_party", { topic: "Safe?" })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/sets PARTY_MODEL.*`partyline allow`/),
  });
  expect(model.requests).toEqual([]);
  allow(env, folder);
  expect((await call("ask_party", { topic: "Safe?" })).status).toBe("done");
  expect(model.requests[0].model).toContain("opus");
});
