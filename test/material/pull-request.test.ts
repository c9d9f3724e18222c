import { afterAll, beforeEach, expect, test } from "vitest";
import { Environment } from "../../src/base/environment.ts";
import { gitHubSettings } from "../../src/material/github-settings.ts";
import { GitHub } from "../../src/material/pull-request.ts";
import { blobId, type FakePull, GITHUB_TOKEN, startFakeGitHub } from "../fakes/github.ts";
import { gitDiff, patchOf } from "./git.ts";

const patch = patchOf(gitDiff({ "a.ts": "old();\n" }, { "a.ts": "fresh();\n" }));
const fake = await startFakeGitHub({
  "acme/open#1": { files: Array.from({ length: 230 }, (_, index) => ({ filename: `f${index}.ts`, patch })) },
  "acme/open#2": {
    changedFiles: 5,
    base: { "a.ts": "same" },
    files: [
      { filename: "huge.sql" },
      { filename: "logo.png" },
      { filename: "b.ts", status: "renamed", previous_filename: "a.ts", sha: blobId("same") },
    ],
  },
  "acme/secret#1": { private: true, files: [{ filename: "a.ts", patch }] },
});
afterAll(() => fake.close());
beforeEach(() => {
  fake.requests.length = 0;
  fake.state.rateLimited = false;
});

const gitHub = (env = {}) =>
  new GitHub(gitHubSettings(new Environment({ ...fake.env, ...env }, import.meta.dirname)));
function read(path: string, env = {}, shared = false) {
  const [link] = gitHub().linksIn(`see <https://github.com/acme/${path}/files>`);
  const place = { platform: "slack", workspace: "W", channel: "C1", shared };
  return gitHub(env).read(link!, place, new AbortController().signal);
}
const listed = { GITHUB_TOKEN, PARTY_GITHUB_REPOS: "Acme/Secret" };

test("reads every page, and sends no token for a repository that is not listed", async () => {
  const { files } = await read("open/pull/1", listed);
  expect(files).toHaveLength(230);
  expect(files[229]?.lines.at(-1)).toEqual(["+", 1, "fresh();"]);
  expect(files[229]?.link).toMatch(/^https:\/\/github.com\/acme\/open\/pull\/1\/files#diff-[0-9a-f]{64}$/);
  expect(fake.requests.map(({ authorization }) => authorization)).toEqual(Array(6).fill(undefined));
});

test("reports files that GitHub does not send as unread", async () => {
  expect((await read("open/pull/2")).files).toMatchObject([
    { path: "huge.sql", unread: expect.stringContaining("no patch") },
    { path: "logo.png", skipped: "binary" },
    { path: "b.ts", skipped: expect.stringContaining("renamed from a.ts") },
    { path: "2 more files", unread: expect.stringContaining("did not list") },
  ]);
});

async function readOwn(pull: FakePull) {
  const number = Object.keys(fake.pulls).length + 1;
  fake.pulls[`acme/open#${number}`] = pull;
  return read(`open/pull/${number}`);
}
const moved = { filename: "new.js", status: "renamed", previous_filename: "old.js" };

test.each([
  ["an empty file", { filename: "pkg/__init__.py", status: "added", sha: blobId("") }, "skipped"],
  ["a change of mode", { filename: "run.sh", sha: null }, "skipped"],
  ["a change of mode that keeps its id", { filename: "old.js", sha: blobId("same") }, "skipped"],
  ["a jar", { filename: "gradle/wrapper.jar" }, "skipped"],
  ["source that is binary or too large", { filename: "old.js" }, "unread"],
  ["the same, renamed", moved, "unread"],
  ["the same, deleted", { filename: "old.js", status: "removed", sha: blobId("same") }, "unread"],
  ["text under a binary name", { filename: "a.bin", changes: 9_000 }, "unread"],
  ["a patch that lacks a hunk", { filename: "a.ts", patch, changes: 40 }, "unread"],
  ["a patch that breaks off", { filename: "a.ts", patch: "@@ -1,2 +1,5 @@\n+a" }, "unread"],
  ["a submodule", { filename: "lib", patch: `@@ -0,0 +1 @@\n+Subproject commit ${blobId("a")}` }, "unread"],
])("%s", async (_, file, outcome) => {
  const { files } = await readOwn({ base: { "old.js": "same" }, files: [file] });
  expect(files.map(({ skipped, unread }) => (unread ? "unread" : skipped && "skipped"))).toEqual([outcome]);
});

test("takes what is generated from the base, and nothing if that cannot all be read", async () => {
  const base = {
    ".gitattributes": "gen/** linguist-generated\n*.pb.go linguist-generated=true\n",
    "gen/own/.gitattributes": "* -linguist-generated\n",
  };
  const names = ["gen/a.ts", "gen/own/b.ts", "api/c.pb.go", "dist/d.js", ".gitattributes"];
  const files = names.map((filename) => ({ filename, patch }));
  expect((await readOwn({ base, files })).generated).toEqual(["gen/a.ts", "api/c.pb.go"]);
  expect((await readOwn({ base, files, truncated: true })).generated).toEqual([]);
  expect(await readOwn({ base, files: [...files, moved], noContents: true })).toMatchObject({
    generated: [],
    files: [...names.map((path) => ({ path })), { unread: expect.stringContaining("contents") }],
  });
});

test("refuses pages from either side of a push", async () => {
  await expect(readOwn({ ...fake.pulls["acme/open#1"]!, busy: true })).rejects.toThrow("pushed to");
});

test.each([
  ["lines", `@@ -0,0 +1,2000 @@${"\n+".repeat(2_000)}`],
  ["characters", "@@ -0,0 +1 @@\n+".padEnd(80_000, "x")],
])("reads up to its limit of %s, and names the rest as unread", async (_, large) => {
  const files = Array.from({ length: 101 }, (__, at) => ({ filename: `${at}.ts`, patch: large }));
  expect((await readOwn({ files: files.slice(1) })).files.filter(({ unread }) => unread)).toEqual([]);
  expect((await readOwn({ files })).files.at(-1)?.unread).toMatch(/too large/);
});

test.each([
  [listed, false],
  [{ GITHUB_TOKEN, PARTY_GITHUB_REPOS: "acme/*", PARTY_SHARED_CHANNELS: "C1" }, true],
])("reads a private pull request that the operator allows", async (env, shared) => {
  expect((await read("secret/pull/1", env, shared)).files).toHaveLength(1);
});

test.each([
  ["set GITHUB_TOKEN", "secret/pull/1", {}, false],
  ["add acme/secret to PARTY_GITHUB_REPOS", "secret/pull/1", { GITHUB_TOKEN }, false],
  ["add C1 to PARTY_SHARED_CHANNELS", "secret/pull/1", listed, true],
  ["GitHub refused GITHUB_TOKEN", "secret/pull/1", { ...listed, GITHUB_TOKEN: "expired" }, false],
  ["it does not exist", "secret/pull/9", listed, false],
])("says: %s", async (message, path, env, shared) => {
  await expect(read(path, env, shared)).rejects.toThrow(message);
});

test("tells a rate limit from a private repository", async () => {
  fake.state.rateLimited = true;
  await expect(read("open/pull/1")).rejects.toThrow("rate limit");
});

test("knows links to GitHub and to the configured server, and no others", () => {
  const own = `${new URL(fake.apiUrl).origin}/a/b/pull/3`;
  const others = "https://example.com/a/b/pull/1 https://github.com.example.com/a/b/pull/1";
  const text = `${others} https://github.com/a/../pull/1 https://github.com/a/b/issues/2 ${own} ${own}`;
  expect(gitHub().linksIn(text)).toEqual([{ owner: "a", repo: "b", number: 3, url: own }]);
});

test("refuses a list of repositories that it cannot read", () => {
  expect(() => gitHub({ PARTY_GITHUB_REPOS: "secret" })).toThrow("write owner/name");
});
