#!/usr/bin/env node
import { compiledProgram } from "./builds.js";
import { run } from "./run.js";

const program = compiledProgram();
// Only `ask` is waited for every time. And V8 would refuse bytecode from `start`, which changes its flags.
if (program) await run(program, { keepsBytecode: process.argv[2] === "ask" });
else {
  // Without `tsconfig: false`, a tsconfig.json in the user's folder could redirect our imports.
  (await import("tsx/esm/api")).register({ tsconfig: false });
  await import("../src/cli/main.ts");
}
