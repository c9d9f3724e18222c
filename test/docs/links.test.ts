import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "../cli/command.ts";
import { PAGES, read } from "./pages.ts";
import { SAMPLES } from "./quotes.ts";

/** The anchor that GitHub gives a heading. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

const ANCHORS = new Map(
  PAGES.map(({ path, tokens }) => [
    path,
    tokens.flatMap(({ type }, at) => (type === "heading_open" ? anchorOf(tokens[at + 1].content) : [])),
  ]),
);

function leadsSomewhere({ to }: { to: string }) {
  const [path, anchor] = to.split("#");
  return anchor ? ANCHORS.get(path)?.includes(anchor) : existsSync(join(ROOT, path));
}

const LINKS = PAGES.flatMap(({ path, tokens }) =>
  tokens
    .flatMap((token) =>
      token.type.startsWith("html")
        ? (/ src="([^"]+)"/.exec(token.content)?.[1] ?? [])
        : (token.attrGet("href") ?? token.attrGet("src") ?? []),
    )
    .map((address) => decodeURI(String(address)))
    .filter((address) => !/^https?:/.test(address))
    .map((address) => ({
      from: path,
      to: address[0] === "#" ? path + address : join(dirname(path), address),
    })),
);

test("every link and picture in the manual leads to a file, and to a heading in it", () => {
  expect(LINKS.length).toBeGreaterThan(200);
  expect(LINKS.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test("every page and picture is linked to from another page", () => {
  const linked = LINKS.filter(({ from, to }) => !to.startsWith(from)).map(({ to }) => to.split("#")[0]);
  expect(globSync(["*.md", "docs/**"], { cwd: ROOT }).filter((path) => !linked.includes(path))).toEqual([]);
});

test("every page that the program prints or the code names is there", () => {
  const files = globSync(
    ["{src,bin,deploy,eval,parties}/**", "bench/*.ts", "bench/report/*", "*.yml", ".*.{example,json}"],
    {
      cwd: ROOT,
    },
  );
  const named = files.flatMap((from) =>
    [...read(from).matchAll(/\bdocs\/[a-z/-]+\.md(?:#[a-z-]+)?/g)].map(([to]) => ({ from, to })),
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

// test/replay holds each sample against the posts of the scene that it names.
test("every sample thread names a replayed scene, and a speaker for all its words", () => {
  const isSound = ({ scene, before }: (typeof SAMPLES)[number]) =>
    before === "" && existsSync(join(ROOT, `test/replay/scenes/${scene}.ts`));
  expect(SAMPLES.length).toBeGreaterThan(5);
  expect(SAMPLES.filter((sample) => !isSound(sample))).toEqual([]);
});
