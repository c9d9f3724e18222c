import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { options } from "./harness/options.ts";
import { describeMachine, fillPage } from "./report/page.ts";
import { markdownOf, missedIn, type Table } from "./report/table.ts";

const SECTIONS = ["voices", "delay", "load", "growth", "long", "start", "page", "inputs", "formats", "wide"];
/** These run only when they are named. */
const SLOW_SECTIONS = ["flat"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" }, profile: { type: "string" }, only: { type: "string" } },
});
const known = [...SECTIONS, ...SLOW_SECTIONS];
const unknown = positionals.find((name) => name !== "all" && !known.includes(name));
if (unknown || (values.write && (values.only || values.profile))) {
  console.error(
    unknown
      ? `There is no section "${unknown}". Choose from: all, ${known.join(", ")}.`
      : "--write takes whole, undisturbed runs: leave out --only and --profile.",
  );
  process.exit(2);
}
options.profileDir = values.profile && resolve(values.profile);
options.only = values.only?.split(",") ?? [];

const chosen = positionals.includes("all") ? known : positionals.length > 0 ? positionals : SECTIONS;
const missed: string[] = [];
const failed: string[] = [];
console.log(describeMachine());

for (const name of chosen) {
  const began = Date.now();
  try {
    const section: { measure(): Promise<Table[]> } = await import(`./sections/${name}.ts`);
    const tables = await section.measure();
    const markdown = tables.map(markdownOf).join("\n\n");
    console.log(`\n## ${name} (${Math.round((Date.now() - began) / 1000)} s)\n\n${markdown}`);
    missed.push(...tables.flatMap(missedIn));
    if (values.write) fillPage({ [name]: markdown, machine: describeMachine() });
  } catch (error) {
    console.error(`\n## ${name} could not be measured\n`, error);
    failed.push(name);
  }
}

console.log(`\nTargets missed: ${missed.length}`, ...missed.map((figure) => `\n- ${figure}`));
if (failed.length > 0) console.log(`Not measured: ${failed.join(", ")}`);
// A missed target is a result. Only a section that could not be measured is a failure.
process.exit(failed.length > 0 ? 1 : 0);
