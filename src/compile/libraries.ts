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

/** Each is hundreds of files, and gets one in dist/. Any other library is loaded from node_modules. */
const SDKS = new Set(["@anthropic-ai/sdk", "openai"]);

/**
 * Keeps a library from loading before the code that imports it: esbuild would move every import to the top of the
 * program, and `--help` would load discord.js. Each SDK that is used is added to `sdks`, by the name of its file.
 */
export const libraries = (source: string, sdks: Record<string, string>): Plugin => ({
  name: "libraries",
  setup(compiler) {
    compiler.onResolve({ filter: /^[^.]/, namespace: "file" }, ({ path: library, importer, kind }) => {
      if (!importer.startsWith(source) || isBuiltin(library) || INLINED.has(library)) return undefined;
      let path = library;
      if (SDKS.has(library)) {
        const file = library.replace("@", "").replace("/", "-");
        sdks[file] = library;
        path = `./${file}.js`;
      }
      return kind === "import-statement" ? { path, namespace: "library" } : { path, external: true };
    });

    // Only from CommonJS can names be exported that are not known until it runs, and only a module can wait.
    const modules: Record<string, (path: string) => string> = {
      library: () => `import "load"; export * from "names"; export { default } from "names";`,
      load: (path) => `Object.assign(require("names"), await import(${JSON.stringify(path)})); export {};`,
      names: () => `exports.__esModule = true;`,
    };
    for (const [namespace, codeOf] of Object.entries(modules)) {
      compiler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: codeOf(path) }));
      compiler.onResolve({ filter: /./, namespace }, ({ path, importer, kind }) =>
        kind === "dynamic-import" ? { external: true } : { path: importer, namespace: path },
      );
    }
  },
});
