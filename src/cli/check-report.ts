import { styleText } from "node:util";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import type { Check } from "../base/problem.ts";
import { countOf } from "../base/wording.ts";

const MARKS = { red: "FAIL", yellow: "warn", green: "ok  " };

export function printCheck({ name, problem, warning, ms }: Check): void {
  const colour = problem ? "red" : warning ? "yellow" : "green";
  const mark = MARKS[colour];
  const heading = ms === undefined ? name : `${name} (${ms} ms)`;
  const words = printable([heading, problem ?? warning].filter(Boolean).join(": "));
  console.log(
    `${process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, mark) : mark}  ${words}`,
  );
}

/** Prints the last line, and returns the exit status. */
export function printVerdict(problems: number): number {
  console.log(problems > 0 ? `\n${countOf(problems, "problem")} to mend.` : "\nAll is well.");
  return problems > 0 ? EXIT.failed : EXIT.done;
}
