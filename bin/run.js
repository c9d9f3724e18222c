// Runs the files in dist/, with V8's bytecode for them if it has been kept.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { DIST } from "./builds.js";
import { keepBytecode, keptBytecode } from "./bytecode.js";

/**
 * The bytecode holds the functions that have run, so it is kept when a run has ended well.
 * @param {string} program @param {{ keepsBytecode: boolean }} options
 */
export function run(program, { keepsBytecode }) {
  const address = pathToFileURL(join(DIST, program)).href;
  const requireLibrary = createRequire(address);

  /** @type {(file: string) => unknown} */
  function load(file) {
    // V8 compares only the length of the code, so the name says which build it is for.
    const bytecode = `${program}.${file === program ? "" : `${file}.`}${cachedDataVersionTag()}.bytecode`;
    const script = new Script(readFileSync(join(DIST, file), "latin1"), {
      filename: pathToFileURL(join(DIST, file)).href,
      cachedData: keptBytecode(bytecode),
    });
    if (keepsBytecode && script.cachedDataRejected !== false)
      process.once("exit", (status) => status === 0 && keepBytecode(bytecode, script.createCachedData()));
    return script.runInThisContext()(requireLibrary, load, address);
  }
  return load(program);
}
