import { readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { globSync } from "tinyglobby";
import { ROOT } from "../cli/command.ts";
import { startFakeGitHub } from "../fakes/github.ts";

export const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

const markdown = new MarkdownIt({ html: true });

/** Every page of the manual, as Markdown's tokens with those inside each line after it. */
export const PAGES = globSync(["*.md", "docs/**/*.md"], { cwd: ROOT })
  .sort()
  .map((path) => {
    const text = read(path);
    const tokens = markdown.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);
    return { path, text, tokens };
  });

/** The code blocks that are marked with this language. */
export const blocksIn = (language: string) =>
  PAGES.flatMap(({ path, tokens }) =>
    tokens
      .filter(({ type, info }) => type === "fence" && info === language)
      .map(({ content }) => ({ path, lines: content.split("\n").filter(Boolean) })),
  );

/** A page's first example in TOML. */
export const tomlIn = (page: string) =>
  blocksIn("toml")
    .find(({ path }) => path === page)!
    .lines.join("\n");

/** GitHub on loopback, with the pull request that the examples name. */
export const startExampleGitHub = () =>
  startFakeGitHub({
    "acme/shop#42": { files: [{ filename: "pay.js", patch: "@@ -1 +1 @@\n-charge(1);\n+charge(2);" }] },
  });
