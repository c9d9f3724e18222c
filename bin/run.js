// Runs the files in dist/, with V8's bytecode for them if it has been kept. Node 20 has no cache of its own for that.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { DIST, save } from "./builds.js";

/** @param {string} name @param {Script} script */
function keep(name, script) {
  try {
    save(name, script.createCachedData());
  } catch {
    // The folder is someone else's, or the disk is full. The next run only starts as slowly as this one.
  }
}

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
      cachedData: existsSync(join(DIST, bytecode)) ? readFileSync(join(DIST, bytecode)) : undefined,
    });
    if (keepsBytecode && script.cachedDataRejected !== false)
      process.once("exit", (status) => status === 0 && keep(bytecode, script));
    return script.runInThisContext()(requireLibrary, load, address);
  }
  return load(program);
}
