// Importing this file bundles the page. The compiler does so once, and saves `PAGE` to be imported in its place.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const FOLDER = fileURLToPath(new URL("page", import.meta.url));

async function bundle(entry: string): Promise<{ text: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: FOLDER,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "esm",
    logLevel: "silent",
    // Once installed, the nearest tsconfig.json is someone else's, and esbuild reads none in node_modules.
    tsconfigRaw: {},
    jsx: "automatic",
    jsxImportSource: "preact",
  });
  return {
    text: outputFiles.map((file) => file.text).join(""),
    inputs: Object.keys(metafile.inputs).map((input) => join(FOLDER, input)),
  };
}

const [script, styles] = await Promise.all([bundle("./main.tsx"), bundle("./styles/index.css")]);

export const PAGE = { script: script.text, styles: styles.text };
export const PAGE_INPUTS = [...script.inputs, ...styles.inputs];
