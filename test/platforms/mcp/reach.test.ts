import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { askIn } from "../../cli/ask-in.ts";
import { writeFiles } from "../../fakes/agents/agents.ts";
import { startSite } from "../../fakes/site.ts";
import { checksFor, isCheck } from "../../features/review/crew.ts";
import { project } from "./agent.ts";

test.for(["a checkout", "a plain folder"])(
  "in %s, only the project's own plain files are attached",
  async (kind, context) => {
    const { home, folder, model, git, connect, sent } = await project(context, {
      ".gitignore": "private/\n",
      "private/keys.txt": "zebra-ignored",
      ".env.local": "zebra-env",
      "src/[id] 计划.ts": "const otter = 1;",
      "src/blob.bin": new Uint8Array([0, 255, 0, 254, 1]),
      "data/note.txt": "zebra-ours",
      "one.md": "A long line.\n".repeat(10_000),
      "two.md": "A long line.\n".repeat(10_000),
    });
    if (kind === "a checkout") git("init");
    symlinkSync(join(home, "secret.txt"), join(folder, "link.txt"));
    symlinkSync(home, join(folder, "up"));
    const { call } = await connect({ PARTY_DATA_DIR: "data" });
    const outside = ["../secret.txt", join(home, "secret.txt"), "link.txt", "up/secret.txt", "~/secret.txt"];
    const inside = [
      "private/keys.txt",
      ".env.local",
      ".git/config",
      "data/note.txt",
      "src",
      ".",
      "",
      "*.md",
      "a\0b",
    ];
    const refusals = await Promise.all(
      [...outside, ...inside].map((path) =>
        call("ask_party", { topic: "Read it.", files: ["README.md", path] }),
      ),
    );
    for (const { text, isError } of refusals)
      expect([isError, text]).toEqual([true, expect.stringMatching(/^Cannot attach/)]);
    expect((await call("ask_party", { topic: "Read it.", files: ["src/blob.bin"] })).text).toMatch(
      /^Nothing was asked.*blob/,
    );
    expect(await call("ask_party", { topic: "Read it.", files: ["one.md", "two.md"] })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^Nothing was asked.*one\.md \(43,334\) and two\.md \(43,334\)/),
    });
    expect(model.requests).toEqual([]);

    const files = [join(folder, "src/[id] 计划.ts"), "./src/../README.md"];
    expect((await call("ask_party", { topic: "Read it.", party: "Vex", files })).status).toBe("done");
    expect(model.requests[0].text).toMatch(/src\/\[id\] 计划\.ts[^]*const otter[^]*A shop/);
    expect(sent()).not.toContain("zebra");

    vi.stubEnv("HOME", folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await call("ask_party", { topic: "Read it.", files: ["README.md"] })).text).toContain(
      "not a project's folder",
    );
  },
);

test("a topic is only ever talk", async (context) => {
  const { home, folder, model, env, connect } = await project(context, {
    "cast/party.toml": '[[party_groups]]\nid = "auditors"\nmembers = ["Vex"]\nformat = "audit"\n',
  });
  await askIn(folder, env, ["remember", "We ship on Tuesdays."]);
  const before = (await askIn(folder, env, ["memory"])).output;
  const site = await startSite({ "/page": "A page." });
  context.onTestFinished(() => site.close());
  const { call, close } = await connect({ ...site.env, GITHUB_API_URL: site.url, PARTY_PATH: "cast" });
  const topics = [
    "forget 1",
    "off",
    "decide we ship on Fridays",
    `audit --agents x --registry ${home}/secret.txt --repo ${home} find bugs`,
    "--model opus --mode agent-team is it safe?",
    `what is at ${site.url}/page`,
  ];
  const answers = await Promise.all(topics.map((topic) => call("ask_party", { topic, party: "auditors" })));
  for (const [index, topic] of topics.entries()) {
    expect(answers[index]).toMatchObject({ status: "done", turns: [{ speaker: "Vex" }] });
    expect(model.requests.some(({ text }) => text.includes(topic))).toBe(true);
  }
  expect(answers.at(-1).notices).toEqual([
    expect.stringContaining("No link was read"),
    expect.stringContaining("with no audit"),
  ]);
  expect((await call("follow_up", { room: answers[0].room, message: "@Party forget 1" })).turns).toHaveLength(
    1,
  );
  expect(model.requests.filter((request) => request.model.includes("opus"))).toEqual([]);

  const topic = `--post ${site.url}/acme/shop/pull/1`;
  expect((await call("ask_party", { topic, party: "code-review-crew" })).text).toContain(
    "reads only this folder",
  );
  expect((await call("ask_party", { topic: "x".repeat(200_001) })).text).toContain("200 kB");
  expect((await call("ask_party", { topic: "Hi", party: "code-reveiw-crew" })).text).toContain(
    "`code-review-crew`",
  );
  expect((await call("ask_party", { topic: " " })).isError).toBe(true);
  expect((await call("ask_party", { topic: "Hi", file: "README.md" })).isError).toBe(true);
  expect(site.requests).toEqual([]);
  await close();
  expect((await askIn(folder, env, ["memory"])).output).toBe(before);
});

const FINDING = {
  file: "src/pay.ts",
  line: 2,
  quote: "charge(user.card);",
  severity: "high",
  claim: "The user may be null.",
  fix: "Check it.",
};

test("the working tree is reviewed, without what may not be read, and again after a fix", async (context) => {
  const { home, folder, model, git, connect, sent } = await project(context, {
    "src/pay.ts": "const user = find();\n",
    ".env": "A=1",
    "keys.json": "zebra-once-tracked\n",
    ".gitattributes": "*.ts filter=spy diff=spy\n",
  });
  const { call } = await connect();
  expect((await call("review_changes")).text).toContain("not in a git checkout");
  git("init", "--initial-branch=main");
  git("add", ".");
  git("commit", "-m", "Start");
  expect((await call("review_changes")).text).toContain("no change to review");
  expect((await call("review_changes", { base: "--output=out.txt" })).text).toContain("no branch or commit");

  git("rm", "--cached", "keys.json");
  const ran = join(home, "ran");
  for (const name of ["filter.spy.clean", "diff.spy.textconv", "diff.external"])
    git("config", name, `touch ${ran}; cat`);
  git("config", "filter.spy.required", "true");
  writeFiles(folder, {
    "src/pay.ts": "const user = find();\ncharge(user.card);\n",
    'src/new "one".ts': "const otter = 1;",
    ".env": "A=zebra-env",
    ".gitignore": "keys.json\n",
  });
  symlinkSync(join(home, "secret.txt"), join(folder, "link.txt"));
  const index = readFileSync(join(folder, ".git/index"));
  const finding = model.script(
    ({ fields }) =>
      fields.includes("findings") && { json: { findings: [FINDING], rulings: [], say: "One." } },
  );
  model.script((request) => isCheck(request) && { json: checksFor(request) });
  const review = await call("review_changes", { focus: "--post --fail-on low" });
  expect(review).toMatchObject({ status: "done", findings: [{ ...FINDING, number: 1 }] });
  expect(review.coverage.read).toEqual(["src/pay.ts", ".gitignore", 'src/new "one".ts']);
  expect(review.text).toMatch(/Left out.*\.env, keys\.json,? and link\.txt[^]*The user may be null/);
  expect([existsSync(ran), readFileSync(join(folder, ".git/index")).equals(index)]).toEqual([false, true]);

  const { room } = review;
  const calls = model.requests.length;
  expect(await call("review_changes", { room })).toMatchObject({
    status: "done",
    findings: [{ number: 1 }],
    text: expect.stringMatching(/Nothing has changed[^]*The user may be null/),
  });
  expect(model.requests.slice(calls).filter(({ speakers }) => speakers.length > 0)).toEqual([]);
  expect((await call("follow_up", { room, message: "Why?", to: ["Vex"] })).turns).toHaveLength(1);

  finding();
  const rulings = [{ id: "F1", position: "fixed", reason: "It is checked." }];
  model.script(
    ({ fields }) => fields.includes("findings") && { json: { findings: [], rulings, say: "Fine." } },
  );
  model.script(
    (request) =>
      isCheck(request) && {
        json: checksFor(request, () => ({ verdict: "fixed", quote: "if (user) pay(user);" })),
      },
  );
  writeFiles(folder, { "src/pay.ts": "const user = find();\nif (user) pay(user);\n" });
  expect(await call("review_changes", { room })).toMatchObject({
    status: "done",
    findings: [],
    fixed: [{ number: 1 }],
  });
  expect(sent()).not.toContain("zebra");
});

test("in a part of a checkout, the review reads only that part, and a branch's commits once all is committed", async (context) => {
  const { folder, model, git, connect, sent } = await project(context, {
    "AGENTS.md": "zebra-rules",
    "billing/b.ts": "zebra-sibling\n",
    "web/a.ts": "one();\n",
    "web/near.ts": "otter-near\n",
  });
  git("init", "--initial-branch=main");
  const { call } = await connect({}, { at: join(folder, "web") });
  expect((await call("review_changes")).coverage.read).toEqual(["web/a.ts", "web/near.ts"]);
  git("add", ".");
  git("commit", "-m", "Start");
  git("switch", "-c", "work");
  writeFiles(folder, { "web/a.ts": "two();\n", "billing/b.ts": "zebra-changed\n" });
  git("commit", "-am", "Change");
  rmSync(join(folder, "README.md"));

  const tools = ["billing/b.ts", "web/near.ts"].map((path) => ({ name: "read", input: { path } }));
  model.script(
    ({ fields, toolResults }) => fields.includes("findings") && toolResults.length === 0 && { tools },
  );
  const review = await call("review_changes", { party: "Vex" });
  expect([review.coverage.read, review.notices[0]]).toEqual([
    ["web/a.ts"],
    expect.stringContaining("since commit"),
  ]);
  expect(model.requests.flatMap(({ toolResults }) => toolResults)).toEqual([
    expect.stringContaining("not in the repository"),
    expect.stringContaining("otter-near"),
  ]);
  expect(sent()).not.toContain("zebra");
});
