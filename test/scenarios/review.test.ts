import { afterAll, expect } from "vitest";
import { GITHUB_TOKEN, startFakeGitHub } from "../fakes/github.ts";
import { holdBack, type ModelRequest } from "../fakes/model/model.ts";
import { gitDiff, patchOf } from "../material/git.ts";
import { eventually, scenario, type World } from "./world.ts";

const before = { "src/users.js": "function find(id) {\n  return cache[id];\n}\n" };
const changed = (line: string) => gitDiff(before, { "src/users.js": `function find(id) {\n  ${line}\n}\n` });
const quote = "return db.query('SELECT * FROM users WHERE id < ' + id);";
const diff = changed(quote);
const mended = changed("return db.get(id);");
const finding = {
  file: "src/users.js",
  line: 40,
  quote,
  severity: "high",
  claim: "SQL injection by id.",
  fix: "Bind it.",
};

const gitHub = await startFakeGitHub();
afterAll(() => gitHub.close());
const env = { ...gitHub.env, GITHUB_TOKEN, PARTY_GITHUB_REPOS: "acme/shop" };

const isReading = ({ fields }: ModelRequest) => fields.includes("findings");

function scriptCrew({ model }: World) {
  const invented = { ...finding, file: "src/auth.js", claim: "A hard-coded password." };
  model.script((request) => {
    if (!isReading(request)) return false;
    const [name = ""] = request.speakers;
    const isBlind = !request.task.includes("<finding>");
    const findings = isBlind ? { Vex: [finding], Grumbal: [finding, invented] }[name] : [];
    return {
      json: { findings: findings ?? [], rulings: [], say: `My view, number ${model.requests.length}.` },
    };
  });
}

scenario("a review of a pasted diff, over a restart, and of the newer one", async (world) => {
  const { model, chat } = world;
  scriptCrew(world);
  model.once({ hold: holdBack() }, ({ speakers }) => speakers[0] === "Yui");
  const room = await world.begin(`code-review-crew safe to merge?\n\`\`\`\n${diff}\`\`\``);
  await eventually(() => expect(world.turnsIn(room)).toHaveLength(4));
  await world.restart();

  const summary = await world.posted(room, /Review: 1 finding/);
  expect(summary.text).toMatch(
    /src\/users.js:2[^]*Raised independently by Vex and Grumbal[^]*Dropped 1 finding/,
  );
  expect(world.turnsIn(room)).toHaveLength(7);
  // Five readings, the one that the restart cut off, and the clash.
  expect(model.requests).toHaveLength(8);
  for (const { text } of model.requests) {
    expect(text).toContain(`2 +  ${quote}`);
    expect(text).not.toContain("My view");
  }

  await world.say(room, "Sam", "@Dana must I?");
  expect(model.requests.at(-1)?.text).toContain("SQL injection by id.");
  await world.say(room, "Sam", "how about now", { files: [{ name: "v2.patch", bytes: mended }] });
  await world.posted(room, /1 fixed, 0 still open, 0 new/);

  await chat.press(room.opener, "End", "Sam");
  const record = await world.posted(room, ({ file }) => file?.name.endsWith(".md"));
  expect(record.file?.text).toMatch(/Fixed[^]*SQL injection by id/);
  expect(JSON.stringify(chat.posts)).not.toContain("hard-coded");
});

scenario(
  "a review of a pull request",
  async (world) => {
    scriptCrew(world);
    const number = Object.keys(gitHub.pulls).length + 1;
    const files = [
      { filename: "src/users.js", patch: patchOf(diff) },
      { filename: "package-lock.json" },
      { filename: "dump.sql" },
    ];
    gitHub.pulls[`acme/shop#${number}`] = { private: true, title: "Look users up", files };

    const room = await world.open("code-review-crew https://github.com/acme/vault/pull/1");
    await world.posted(room, /add acme\/vault to PARTY_GITHUB_REPOS/);
    expect(world.model.requests).toEqual([]);

    await world.say(room, "Sam", `sorry, https://github.com/acme/shop/pull/${number}`);
    const summary = await world.posted(room, /Incomplete review: 1 finding/);
    expect(summary.text).toMatch(
      /pull\/\d+\/files#diff-[0-9a-f]{64}R2[^]*Skipped:.*package-lock[^]*Not read:.*dump.sql/,
    );
    expect(summary.unfurls).toBe(false);

    await world.chat.press(room.opener, "End", "Sam");
    const record = await world.posted(room, ({ file }) => file?.name.endsWith(".md"));
    await world.settled();
    expect(record.file?.text).toContain("Dropped 1 finding");
    expect(world.model.requests.length).toBeLessThanOrEqual(5 + 4);
    expect(world.model.requests[0]?.text).toContain("Look users up");
  },
  { env },
);

scenario(
  "a deleted diff leaves nothing of itself, and a refused file makes a review incomplete",
  async (world) => {
    scriptCrew(world);
    const room = await world.open("code-review-crew");
    const files = [
      { name: "a.diff", bytes: diff },
      { name: "b.diff", bytes: new Uint8Array([0xe9, 0xff]) },
    ];
    const id = await world.say(room, "Sam", "these two", { files });
    await world.posted(room, /Incomplete review[^]*Not read:.*b\.diff/);
    expect(world.disk()).toContain("FROM users");
    await world.chat.remove(id);
    await eventually(() => expect(world.disk().includes("FROM users")).toBe(false));
  },
  { on: ["slack"] },
);
