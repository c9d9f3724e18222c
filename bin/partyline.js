#!/usr/bin/env node
import { compiledProgram } from "./builds.js";
import { run } from "./run.js";

const program = compiledProgram();
// Only a room from `ask` is waited for every time. And V8 would refuse bytecode from `start`, which changes its flags.
const asks = process.argv[2] === "ask" && !process.argv.includes("--help") && !process.argv.includes("-h");
if (program) await run(program, { keepsBytecode: asks });
else {
  // Without `tsconfig: false`, a tsconfig.json in the user's folder could redirect our imports.
  (await import("tsx/esm/api")).register({ tsconfig: false });
  await import("../src/cli/main.ts");
}
