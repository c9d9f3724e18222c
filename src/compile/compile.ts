import { readFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { PAGE, PAGE_INPUTS } from "../platforms/web/page-bundle.ts";
import { libraries } from "./libraries.ts";
import { licencesOf } from "./licences.ts";
import { lineTable } from "./line-table.ts";

export interface Compiled {
  /** All our code in one file, which a running bot therefore never has to read again. */
  program: string;
  /** What goes in dist/ with it, by name. */
  beside: Map<string, string>;
  /** Our files that went into it. */
  sources: string[];
}

/** Each file is one function, which bin/run.js calls with these. Node 20 keeps no bytecode for a module. */
const GIVEN = "require, loadCompiled, COMPILED_PROGRAM";

export async function compile(root: string, name: string): Promise<Compiled> {
  const options = {
    absWorkingDir: root,
    outdir: join(root, "dist"),
    bundle: true,
    platform: "node",
    target: "node20",
    supported: { "dynamic-import": false },
    write: false,
    metafile: true,
    logLevel: "silent",
    // Once installed, the nearest tsconfig.json is someone else's.
    tsconfigRaw: {},
    define: { "import.meta.url": "COMPILED_PROGRAM" },
  } satisfies BuildOptions;
  const apart: Record<string, string> = {};
  const ours = await build({
    ...options,
    entryPoints: { [name]: "./src/compile/main.ts" },
    // Only this format may wait at its top. It is left with no import or export.
    format: "esm",
    banner: { js: `(async function (${GIVEN}) { "use strict";` },
    footer: { js: "})" },
    sourcemap: "external",
    sourcesContent: false,
    plugins: [ourFiles(root), libraries(join(root, "src"), apart)],
  });
  const theirs = await build({
    ...options,
    entryPoints: apart,
    format: "iife",
    globalName: "library",
    banner: { js: `(function (${GIVEN}) { "use strict";` },
    footer: { js: "return library; })" },
    minifyWhitespace: true,
    lineLimit: 200,
  });

  const inputs = [ours, theirs]
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .filter((input) => !input.includes(":"))
    .concat(PAGE_INPUTS.map((path) => pathIn(root, path)));
  // Installed in a project, Partyline has its libraries beside it.
  const isLibrary = (path: string): boolean => /^(?:\.\.|node_modules)\//.test(path);
  const made = (ending: string): string =>
    ours.outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  const program = made(".js");
  const beside = new Map(theirs.outputFiles.map(({ path, text }) => [basename(path), inAscii(text)]));
  beside.set(`${name}.lines`, lineTable(program, made(".map")));
  beside.set("page.json", JSON.stringify({ PAGE }));
  beside.set("LICENCES.txt", licencesOf(inputs.filter(isLibrary), root));
  return { program: inAscii(program), beside, sources: inputs.filter((path) => !isLibrary(path)) };
}

/**
 * V8 keeps a program's text, at twice the size if one character needs that. esbuild leaves such characters in
 * comments and patterns, `String.raw` ones included, where an escape means the same.
 */
const inAscii = (code: string): string =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const pathIn = (root: string, path: string): string => relative(root, path).replaceAll(sep, "/");

const ourFiles = (root: string): Plugin => ({
  name: "our files",
  setup(compiler) {
    compiler.onResolve({ filter: /\/page-bundle\.ts$/ }, () => ({
      path: "./page.json",
      namespace: "library",
    }));
    compiler.onLoad({ filter: /\.ts$/, namespace: "file" }, ({ path }) => ({
      loader: "ts",
      contents: withOwnAddress(withLeanZod(readFileSync(path, "utf8")), pathIn(root, path)),
    }));
  },
});

/** Code keeps the address of its source, so prompts, translations and workers are found where they are. */
function withOwnAddress(code: string, path: string): string {
  if (/import\.meta(?!\.url)/.test(code)) throw new Error(`${path} may use import.meta only for its url.`);
  return code.replaceAll(
    "import.meta.url",
    `new URL(${JSON.stringify(`../${path}`)}, COMPILED_PROGRAM).href`,
  );
}

/** The two imports mean the same, but only from the second can esbuild leave out what is unused, such as 50 locales. */
const withLeanZod = (code: string): string =>
  code.replace(`import { z } from "zod"`, `import * as z from "zod"`);
