import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test, type TestContext } from "vitest";
import { annotation } from "../../../../src/features/review/action/annotations.ts";
import { anchorOf } from "../../../../src/features/review/posting/anchors.ts";
import { gitHubText, suggestionOf } from "../../../../src/features/review/posting/text.ts";
import { readDiff } from "../../../../src/material/diff.ts";
import { askIn } from "../../../cli/ask-in.ts";
import { folderFor } from "../../../cli/command.ts";
import { GITHUB_TOKEN } from "../../../fakes/github.ts";
import { startFakeModel } from "../../../fakes/model/model.ts";
import { checksFor, groupsFor, isCheck, isGrouping } from "../crew.ts";
import { INJECTION, isOfReview, LINK, NO_LOGIN, startPull, vexFinds } from "./pull.ts";

async function setUp(context: TestContext) {
  const [model, there] = await Promise.all([startFakeModel(), startPull()]);
  context.onTestFinished(async () => {
    await Promise.all([model.close(), there.gitHub.close()]);
  });
  // Each run has a new store, as on a runner.
  const ask = (words = [LINK, "--post"], env = {}) =>
    askIn(folderFor(context), { ...model.env, ...there.env, ...env }, ["code-review-crew", ...words]);
  return { ...there, model, ask };
}

test("--post makes one review and one summary, and a push brings only what is new", async (context) => {
  const { model, gitHub, pull, ask, reviews, onLines, comments } = await setUp(context);
  const stranger = { login: "mallory", type: "User" } as const;
  for (let id = 1_000; id < 1_100; id++)
    comments.push({ id, user: stranger, body: "<!-- partyline summary -->" });
  vexFinds(model, { ...INJECTION, replacement: "  return db.get(id);" });
  expect(await ask([LINK, "--post", "about", "Project Kestrel"])).toMatchObject({
    status: 0,
    output: expect.stringContaining("Posted 1 comment"),
  });
  expect(model.requests.filter((request) => isOfReview(request) && request.text.includes("Kestrel"))).toEqual(
    [],
  );
  expect(reviews).toMatchObject([{ event: "COMMENT", commit_id: gitHub.headOf(pull) }]);
  expect(onLines).toMatchObject([{ path: "users.js", start_line: 2, line: 3, side: "RIGHT" }]);
  expect(onLines[0].body).toMatch(
    /\*\*Vex\*\* · high · The id is injected[^]*\n```suggestion\n {2}return db.get\(id\);\n```\n.*\n.*Not confirmed/,
  );
  expect(comments.at(-1)?.body).toContain("Only the diff");

  pull.pushed = "second";
  vexFinds(model, { ...INJECTION, claim: "SQL comes from the caller.", severity: "critical" }, NO_LOGIN);
  model.script((request) => isGrouping(request) && { json: groupsFor(request, /injected|the caller/) });
  expect((await ask()).status).toBe(0);
  expect(onLines.slice(1)).toMatchObject([
    { line: 2, side: "LEFT", body: expect.stringContaining("log in") },
  ]);
  expect(comments.slice(100)).toMatchObject([
    { body: expect.stringMatching(/2 findings[^]*the caller.*earlier comment/) },
  ]);

  // With the summary deleted, only the comments tell what was said before.
  comments.pop();
  vexFinds(model, { ...INJECTION, claim: "The query is built by hand." });
  model.script(
    ({ fields }) => fields.includes("repeats") && { json: { repeats: [{ finding: 1, comment: 1 }] } },
  );
  await ask();
  expect(comments.at(-1)?.body).toMatch(/by hand.*earlier comment[^]*Raised before/);
  expect([reviews.length, comments[0].body, gitHub.violations]).toEqual([
    2,
    "<!-- partyline summary -->",
    [],
  ]);
});

test("a later run shows what is fixed, by the check's evidence, and drops what a maintainer dismissed", async (context) => {
  const { model, gitHub, pull, ask, onLines, comments } = await setUp(context);
  const gated = async () => (await ask([LINK, "--post", "--fail-on", "high"])).status;
  vexFinds(model, { ...INJECTION, quote: "return db.query(sql);" }, NO_LOGIN);
  await ask();

  pull.pushed = "second";
  pull.files[0].patch = pull.files[0].patch!.replace("db.query(sql)", "db.get(id)");
  vexFinds(model);
  const bound = { verdict: "fixed", reason: "It is bound.", quote: "db.get(id)" };
  model.script(
    (request) =>
      isCheck(request) && { json: checksFor(request, (claim) => (/injected/.test(claim) ? bound : {})) },
  );
  const user = { login: "lee", type: "User" } as const;
  onLines.push({ id: 99, user, body: "/party dismiss it is public", in_reply_to_id: onLines[1].id });
  expect(await gated()).toBe(3);
  expect(comments[0].body).toMatch(/1 finding[^]*log in[^]*Fixed[^]*injected.*It is bound.*earlier comment/);

  gitHub.permissions.lee = "write";
  vexFinds(model, NO_LOGIN);
  expect(await gated()).toBe(0);
  onLines.pop();
  expect(await gated()).toBe(0);
  expect(comments[0].body).toMatch(/no findings[^]*Dismissed/);
  expect(comments[0].body).not.toMatch(/log in|Raised before/);
  expect([onLines.length, comments.length, gitHub.violations]).toEqual([2, 1, []]);
});

test("--post fails clearly, spends nothing on what it cannot post, and repeats nothing after a lost answer", async (context) => {
  const { model, gitHub, pull, ask, reviews, comments } = await setUp(context);
  const failure = (said: RegExp) => ({ status: 1, output: expect.stringMatching(said) });
  expect(await ask([LINK, "--post"], { PARTY_GITHUB_REPOS: "" })).toEqual(
    failure(/add acme\/shop to PARTY_GITHUB_REPOS/),
  );
  expect(await ask([LINK, `${LINK}2`, "--post"])).toEqual(failure(/takes one link/));
  expect(model.requests.filter(({ speakers }) => speakers.length > 0)).toEqual([]);

  vexFinds(model, INJECTION);
  const pushing = model.script(() => void (pull.pushed = "meanwhile"));
  expect(await ask()).toEqual(failure(/pushed to since this review/));
  pushing();
  gitHub.token.losesAnswer = true;
  expect(await ask()).toEqual(failure(/may not have the review/));
  expect(await ask()).toMatchObject({ status: 0 });
  expect([reviews.length, comments.length]).toEqual([1, 1]);
});

test("with a workflow's token, another bot's marked comments are not taken for ours", async (context) => {
  const { model, gitHub, ask, onLines, comments } = await setUp(context);
  const gated = () => ask([LINK, "--post", "--fail-on", "high"]);
  gitHub.token.user = { login: "echo[bot]", type: "Bot" };
  gitHub.permissions.lee = "write";
  vexFinds(model, NO_LOGIN);
  await gated();
  const lee = { login: "lee", type: "User" } as const;
  onLines.push({ id: 99, user: lee, body: "/party dismiss", in_reply_to_id: onLines[0].id });
  expect((await gated()).status).toBe(0);
  const theirs = comments[0].body;

  gitHub.token.user = { login: "github-actions[bot]", type: "Bot" };
  expect([(await gated()).status, (await gated()).status]).toEqual([3, 3]);
  gitHub.token.failsInGraphQl = true;
  expect(JSON.stringify(await gated())).toContain("did not say whose GITHUB_TOKEN is");
  const authorsOf = (all: typeof comments) => all.map(({ user }) => user.login).join();
  expect([authorsOf(comments), authorsOf(onLines), comments[0].body, gitHub.violations]).toEqual([
    "echo[bot],github-actions[bot]",
    "echo[bot],lee,github-actions[bot]",
    theirs,
    [],
  ]);
});

test("the fake refuses a whole review for one comment that GitHub would refuse", async (context) => {
  const { gitHub, pull, onLines } = await setUp(context);
  pull.files[0].patch += "\n@@ -20 +21 @@\n-a\n+b";
  const good = { path: "users.js", line: 2, body: "A" };
  const statusOf = async (change: object, review = {}) => {
    const body = JSON.stringify({
      event: "COMMENT",
      body: "B",
      comments: [good, { ...good, ...change }],
      ...review,
    });
    const headers = { authorization: `Bearer ${GITHUB_TOKEN}` };
    return (
      await fetch(`${gitHub.apiUrl}/repos/acme/shop/pulls/1/reviews`, { method: "POST", headers, body })
    ).status;
  };
  const changes = [
    { line: 9 },
    { path: "a.js" },
    { start_line: 2 },
    { start_line: 2, line: 21 },
    { line: 21, side: "LEFT" },
    { body: "x".repeat(65_537) },
  ];
  for (const change of changes) expect(await statusOf(change)).toBe(422);
  for (const review of [{ body: "" }, { commit_id: "abc" }]) expect(await statusOf({}, review)).toBe(422);
  expect([onLines.length, await statusOf({ line: 21 })]).toEqual([0, 200]);

  const [{ lines }] = readDiff(`--- a/users.js\n+++ b/users.js\n${pull.files[0].patch}`);
  const anchor = (line: number, lastLine: number) =>
    anchorOf({ file: "users.js", line, lastLine, removed: false }, lines);
  expect([anchor(3, 21), anchor(9, 30), anchor(9, 12)]).toMatchObject([
    { first: 3, last: 4 },
    { first: 21, last: 21 },
    undefined,
  ]);
});

const PIECES =
  "@bob @acme/all #12 GH-3 acme/shop#4 ` `` ``` \\ [a](https://x.io) ![a](//x) <img> <!-- www.x.io &#64;bob | * a ::error:: %0A , : \n \r".split(
    " ",
  );
const awkward = fc.array(fc.constantFrom(...PIECES, " "), { maxLength: 8 }).map((pieces) => pieces.join(""));
const markdown = new MarkdownIt({ html: true, linkify: true });

test("text stays text in a comment, a suggestion and a workflow command", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const tokens = markdown.parseInline(gitHubText(text), {})[0].children ?? [];
      for (const { type, content } of tokens.filter((token) => token.type !== "code_inline")) {
        expect(type).toBe("text");
        expect(content).not.toMatch(/@\w|#\d|\bGH-\d/);
      }
      expect(markdown.parse(suggestionOf(text), {}).map(({ type }) => type)).toEqual(["fence"]);
      expect(annotation("error", text, { file: text })).toMatch(/^::error file=[^:,\r\n]*::[^\r\n]*$/);
    }),
    { numRuns: 1_000 },
  );
});
