import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { options } from "./harness/options.ts";
import { describeMachine, fillPage } from "./report/page.ts";
import { markdownOf, missedIn, type Table } from "./report/table.ts";

const SECTIONS: Record<string, () => Promise<{ measure(): Promise<Table[]> }>> = {
  voices: () => import("./sections/voices.ts"),
  delay: () => import("./sections/delay.ts"),
  links: () => import("./sections/links.ts"),
  reading: () => import("./sections/reading.ts"),
  load: () => import("./sections/load.ts"),
  postgres: () => import("./sections/postgres.ts"),
  growth: () => import("./sections/growth.ts"),
  long: () => import("./sections/long.ts"),
  start: () => import("./sections/start.ts"),
  page: () => import("./sections/page.ts"),
  inputs: () => import("./sections/inputs.ts"),
  formats: () => import("./sections/formats.ts"),
  review: () => import("./sections/review.ts"),
  wide: () => import("./sections/wide.ts"),
  flat: () => import("./sections/flat.ts"),
};
/** It takes half an hour, so it runs only by name or with `all`. */
const SLOW_SECTION = "flat";

function refuse(why: string): never {
  console.error(why);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    write: { type: "boolean" },
    profile: { type: "string" },
    only: { type: "string" },
    seconds: { type: "string" },
  },
});
const known = Object.keys(SECTIONS);
const unknown = positionals.find((name) => name !== "all" && !known.includes(name));
if (unknown) refuse(`There is no section "${unknown}". Choose from: all, ${known.join(", ")}.`);
if (values.write && (values.only || values.profile || values.seconds))
  refuse("--write takes whole, undisturbed runs: leave out --only, --profile and --seconds.");
if (values.seconds !== undefined) {
  options.seconds = Number(values.seconds);
  if (!Number.isInteger(options.seconds) || options.seconds < 6)
    refuse("--seconds takes a whole number from 6 up: how long the rooms talk in load, flat and postgres.");
}
options.profileDir = values.profile && resolve(values.profile);
options.only = values.only?.split(",") ?? [];

const usual = known.filter((name) => name !== SLOW_SECTION);
const chosen = positionals.includes("all") ? known : positionals.length > 0 ? positionals : usual;
const missed: string[] = [];
const failed: string[] = [];
console.log(describeMachine());

for (const name of chosen) {
  const began = Date.now();
  try {
    const tables = await (await SECTIONS[name]()).measure();
    const markdown = tables.map(markdownOf).join("\n\n");
    console.log(`\n## ${name} (${Math.round((Date.now() - began) / 1000)} s)\n\n${markdown}`);
    missed.push(...tables.flatMap(missedIn));
    if (values.write) fillPage({ [name]: markdown, machine: describeMachine() });
  } catch (error) {
    console.error(`\n## ${name} could not be measured\n`, error);
    failed.push(name);
  }
}

console.log([`\nTargets missed: ${missed.length}`, ...missed].join("\n- "));
if (failed.length > 0) console.log(`Not measured: ${failed.join(", ")}`);
// A missed target is a result. Only a section that could not be measured is a failure.
process.exit(failed.length > 0 ? 1 : 0);
