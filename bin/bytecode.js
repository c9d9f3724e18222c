// V8's bytecode for the files in dist/. Node 20 has no cache of its own for that.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, save } from "./builds.js";

const SEAL_BYTES = 32;

/** V8 crashes on damaged bytecode, and on Node 20 would name the folder where it was made. @param {Buffer} bytecode */
const sealOf = (bytecode) => createHash("sha256").update(DIST).update(bytecode).digest();

/** @param {string} name */
export function keptBytecode(name) {
  try {
    const kept = readFileSync(join(DIST, name));
    const bytecode = kept.subarray(SEAL_BYTES);
    return sealOf(bytecode).equals(kept.subarray(0, SEAL_BYTES)) ? bytecode : undefined;
  } catch {
    // There is none yet, or it is someone else's.
    return undefined;
  }
}

/** @param {string} name @param {Buffer} bytecode */
export function keepBytecode(name, bytecode) {
  try {
    save(name, Buffer.concat([sealOf(bytecode), bytecode]));
  } catch {
    // The folder is someone else's, or the disk is full. The next run only starts as slowly as this one.
  }
}
