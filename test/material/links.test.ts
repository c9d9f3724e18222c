import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Environment } from "../../src/base/environment.ts";
import { readAttachment } from "../../src/material/attachments.ts";
import { codeInFile } from "../../src/material/diff-in-message.ts";
import { linksIn, plainForm } from "../../src/material/links/addresses.ts";
import { readOnGitHub } from "../../src/material/links/github.ts";
import { isListed, isPublic } from "../../src/material/links/guard.ts";
import { readPage } from "../../src/material/links/page.ts";
import { linkSettings } from "../../src/material/links/settings.ts";
import { article, file, redirect, startSite } from "../fakes/site.ts";
import { pdfOf } from "./samples.ts";

const [site, unlisted] = await Promise.all([startSite(), startSite({ "/": "secret" })]);
afterAll(() => Promise.all([site.close(), unlisted.close()]));

const fetching = (signal = new AbortController().signal) => ({ signal, reserve: async () => {} });
const read = (link: string, withheld = false, signal?: AbortSignal) =>
  readPage(link.replace(/^\//, `${site.url}/`), { hosts: [site.host], withheld }, fetching(signal)).then(
    readAttachment,
  );

test("only a public address is public, however it is written", () => {
  const others = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fc00::1 fe80::1 fec0::1 name`;
  expect(others.split(/\s+/).filter(isPublic)).toEqual([]);
  expect(["93.184.215.14", "172.32.0.1", "2a00:1450::1"].every(isPublic)).toBe(true);
  fc.assert(fc.property(fc.ipV4(), (address) => isPublic(`::ffff:${address}`) === isPublic(address)));

  const listed = (link: string) => isListed(new URL(link), ["wiki", "docs:443"]);
  expect(["http://wiki:81", "https://docs", "http://docs", "http://wiki.test"].map(listed)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(() => linkSettings(new Environment({ PARTY_LINK_HOSTS: "http://wiki" }, "."))).toThrow("host:port");
});

test("links are found in words, and not in code or a diff", () => {
  const text =
    "see (http://a.test/x), [this](http://b.test/y_(z)) and http://c.test/w，好 `http://d.test`\n- http://a.test/x.";
  expect(linksIn(text)).toEqual(["http://a.test/x", "http://b.test/y_(z)", "http://c.test/w"]);
  expect(linksIn("http://a.test\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+http://b.test")).toEqual([
    "http://a.test",
  ]);
  const sheet = `https://docs.google.com/spreadsheets/d/${"x".repeat(44)}`;
  expect(plainForm(`${sheet}/edit#gid=7`).href).toBe(`${sheet}/export?format=csv&gid=7`);
});

test("a private address is never contacted: written out, by name, after a redirect, or from a shared channel", async () => {
  site.pages["/away"] = redirect(unlisted.url);
  const { port } = new URL(unlisted.url);
  for (const link of [unlisted.url, `http://localhost:${port}`, `http://2130706433:${port}`, "/away"])
    await expect(read(link)).rejects.toThrow("PARTY_LINK_HOSTS");
  await expect(read("/shared", true)).rejects.toThrow("PARTY_SHARED_CHANNELS");
  expect([unlisted.requests, site.hits("/shared")]).toEqual([[], 0]);
});

test("a page and a PDF are reduced to their text, and no cookie is sent", async () => {
  Object.assign(site.pages, {
    "/old": redirect("/new"),
    "/new": article(
      "One.</p><p>Two.</p><table><tr><th>May</th><th>June</th></tr><tr><td>7</td><td>9</td></tr></table><p>",
    ),
    "/plan": file("application/pdf", pdfOf("Ship in May")),
  });
  const [page, pdf] = await Promise.all([read("/old"), read("/plan")]);
  expect(page).toMatchObject({
    name: "A page.md",
    text: expect.stringMatching(/One\.\nTwo\.\nMay \| June \|\s+7 \| 9/),
  });
  expect(JSON.stringify(page)).not.toMatch(/track|Menu/);
  expect(pdf).toMatchObject({ text: "Ship in May" });
  expect(site.requests.filter(({ headers }) => headers.cookie ?? headers.authorization)).toEqual([]);
});

test.concurrent.each([
  ["/form", '<h1>Welcome</h1><form><input type="password"></form>', "sign-in"],
  ["/doc", redirect("/who?continue=/doc"), "sign-in"],
  ["/app", '<div id="root"></div><script>start()</script>', "JavaScript"],
  ["/loop", redirect("/loop"), "too often"],
  ["/disk", redirect("file:///nothing"), "away from the web"],
  ["/bomb", file("text/html", gzipSync("x".repeat(5_000_001)), { "content-encoding": "gzip" }), "5 MB"],
  ["/missing", undefined, "404"],
])("%s is unread, with the reason", async (path, page, reason) => {
  Object.assign(site.pages, { [path]: page, "/who": article("Use your account") });
  await expect(read(path)).rejects.toThrow(reason);
});

test("a page that keeps the parser busy holds up no other, and can be given up", async () => {
  Object.assign(site.pages, { "/deep": `${"<div>".repeat(1500)}x`, "/plain": article("Fine.") });
  const giveUp = new AbortController();
  let hasEnded = false;
  const hostile = read("/deep", false, giveUp.signal).finally(() => (hasEnded = true));
  expect(await read("/plain")).toMatchObject({ text: expect.stringContaining("Fine.") });
  expect(hasEnded).toBe(false);
  giveUp.abort();
  await expect(hostile).rejects.toThrow();
});

test("GitHub's issues, commits and files come through its API, with the token only where it is allowed", async () => {
  const json = (body: unknown) => file("application/json", JSON.stringify(body));
  const files = [{ filename: "a b.js", patch: "@@ -1 +1 @@\n-a\n+b" }, { filename: "big.js" }];
  Object.assign(site.pages, {
    "/repos/acme/shop/issues/7": json({
      title: "Slow",
      body: "It crawls",
      comments: 1,
      user: { login: "kim" },
    }),
    "/repos/acme/shop/issues/7/comments": json([{ body: "Same here", user: { login: "lee" } }]),
    "/repos/acme/shop/commits/abc1234": json({ commit: { message: "Mend\n\n+1" }, files }),
    "/repos/other/shop/contents/src/a.js": json({ encoding: "base64", content: btoa("pay()") }),
    "/repos/acme/shop/issues/8": json({ title: "x".repeat(5_000_000) }),
  });
  const env = { GITHUB_API_URL: site.url, GITHUB_TOKEN: "t", PARTY_GITHUB_REPOS: "acme/*" };
  const { gitHub } = linkSettings(new Environment(env, "."));
  const place = { platform: "web", workspace: "local", channel: "c" };
  const at = (path: string) =>
    readOnGitHub(gitHub, `https://github.com/${path}`, place, fetching())!.then(readAttachment);

  expect(await at("acme/shop/issues/7")).toMatchObject({
    text: "# Slow\n\nkim: It crawls\n\nlee: Same here",
  });
  expect(site.requests.at(-1)!.headers.authorization).toBe("Bearer t");
  const code = codeInFile(await at("acme/shop/commit/abc1234"));
  expect(code.map(({ path, unread }) => [path, Boolean(unread)])).toEqual([
    ["a b.js", false],
    ["big.js", true],
  ]);
  expect(await at("other/shop/blob/main/src/a.js#L1")).toMatchObject({ name: "src/a.js", text: "pay()" });
  expect(site.requests.at(-1)!.headers.authorization).toBeUndefined();
  await expect(at("other/shop/issues/1")).rejects.toThrow("PARTY_GITHUB_REPOS");
  await expect(at("acme/shop/issues/8")).rejects.toThrow("5 MB");
});
