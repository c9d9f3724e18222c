#!/usr/bin/env node
import { compiledProgram } from "./builds.js";

const program = compiledProgram();
if (program) await import(program);
else {
  // Without `tsconfig: false`, a tsconfig.json in the user's folder could redirect our imports.
  (await import("tsx/esm/api")).register({ tsconfig: false });
  await import("../src/cli/main.ts");
}
