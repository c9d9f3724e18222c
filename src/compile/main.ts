// Where the compiled program starts.
import { showSourceInStacks } from "./stacks.ts";

/** The address of the compiled file. The compiler fills it in. */
declare const COMPILED_PROGRAM: string;

showSourceInStacks(COMPILED_PROGRAM);
await import("../cli/main.ts");
