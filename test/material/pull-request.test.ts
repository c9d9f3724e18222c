import { afterAll, beforeEach, expect, test } from "vitest";
import { Environment } from "../../src/cli/environment.ts";
import { gitHubSettings } from "../../src/cli/github-settings.ts";
import { GitHub } from "../../src/material/pull-request.ts";
import { GITHUB_TOKEN, startFakeGitHub } from "../fakes/github.ts";
import { gitDiff, patchOf } from "./git.ts";

const patch = patchOf(gitDiff({ "a.ts": "old();\n" }, { "a.ts": "fresh();\n" }));
const fake = await startFakeGitHub({
  "acme/open#1": { files: Array.from({ length: 230 }, (_, index) => ({ filename: `f${index}.ts`, patch })) },
  "acme/open#2": {
    changedFiles: 5,
    files: [
      { filename: "huge.sql" },
      { filename: "logo.png" },
      { filename: "b.ts", status: "renamed", previous_filename: "a.ts" },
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
  expect(fake.requests.map(({ authorization }) => authorization)).toEqual(Array(4).fill(undefined));
});

test("reports files that GitHub does not send as unread", async () => {
  expect((await read("open/pull/2")).files).toMatchObject([
    { path: "huge.sql", unread: expect.stringContaining("no patch") },
    { path: "logo.png", skipped: "binary" },
    { path: "b.ts", skipped: expect.stringContaining("renamed from a.ts") },
    { path: "2 more files", unread: expect.stringContaining("did not list") },
  ]);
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
