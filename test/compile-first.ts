import { compiledProgram } from "../bin/builds.js";

/** Once for the whole run, or the first processes that the tests start would each compile. */
export function setup() {
  if (!compiledProgram()) throw new Error("The source could not be compiled into dist/");
}
