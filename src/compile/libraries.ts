import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";

/** Every room needs these, and from the program's own file they load sooner. Each is plain JavaScript. */
const INLINED = new Set([
  "@anthropic-ai/sdk/lib/transform-json-schema",
  "commander",
  "fastest-levenshtein",
  "i18next",
  "jsonrepair",
  "lru-cache",
  "markdown-it",
  "p-queue",
  "parse-diff",
  "smol-toml",
  "tinyglobby",
  "zod",
]);

/** Each of these gets a file in dist/. Any other library is required from node_modules. */
const APART = new Set([
  // Hundreds of files each.
  "@anthropic-ai/sdk",
  "openai",
  // ES modules, which Node 22 cannot require before 22.12.
  "@agentclientprotocol/sdk",
  "@clack/prompts",
  "@octokit/request",
  "file-type",
  "saxen",
]);

/**
 * Keeps a library from loading before the code that imports it: esbuild would move every import to the top of the
 * program, and `--help` would load discord.js. Each that is compiled apart is added to `apart`, by the name of its file.
 */
export const libraries = (source: string, apart: Record<string, string>): Plugin => ({
  name: "libraries",
  setup(compiler) {
    compiler.onResolve({ filter: /^[^.]/, namespace: "file" }, ({ path, importer }) =>
      isBuiltin(path) || (importer.startsWith(source) && !INLINED.has(path))
        ? { path, namespace: "library" }
        : undefined,
    );
    compiler.onResolve({ filter: /./, namespace: "library" }, () => ({ external: true }));
    compiler.onLoad({ filter: /./, namespace: "library" }, ({ path: library }) => {
      if (!APART.has(library)) return { contents: `module.exports = require(${JSON.stringify(library)});` };
      const file = library.replace("@", "").replace("/", "-");
      apart[file] = library;
      return { contents: `module.exports = loadCompiled("${file}.js");` };
    });
  },
});
