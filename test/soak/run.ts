// npm run soak -- [sqlite] [postgres] [sabotage] [--seed N] [--rooms N] [--kills N]
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Sabotage } from "./fleet.ts";
import { SHORT, soak } from "./soak.ts";
import type { Plan } from "./stage.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    rooms: { type: "string", default: "200" },
    kills: { type: "string", default: "50" },
  },
});
const [seed, rooms, kills] = [values.seed, values.rooms, values.kills].map(Number);
const long = {
  seed,
  rooms,
  kills,
  repeats: Math.ceil(kills / 10),
  odds: 0.08,
  idleSeconds: 20,
  recheckSeconds: 60 + 3 * rooms,
  mostSeconds: 120 + 25 * kills + 3 * rooms,
};

/** The promise that has to break without each defence. */
const DEFENCES: Record<Sabotage, string> = {
  deduplication: "every message is logged once",
  reconciling: "every turn is posted once and in order",
  "catching-up": "every message is logged once",
  striking: "erased words are gone",
  "keeping-decisions": "a decision whose message stands is kept",
  "file-totals": "too much is refused, once and unread",
};

async function mustHold(name: string, plan: Plan) {
  console.log(`\n${name}, seed ${seed}`);
  const { broken, tally, evidence } = await soak(plan, (done, of) => {
    if (done % 10 === 0) console.log(`  ${done} of ${of} big faults`);
  });
  for (const what of Object.keys(tally).sort()) console.log(String(tally[what]).padStart(7), what);
  if (Object.keys(broken).length === 0) return console.log("Every promise held.");
  for (const [promise, problems] of Object.entries(broken))
    console.log([`BROKEN ${problems.length} times: ${promise}`, ...problems.slice(0, 8)].join("\n  "));
  const file = join(mkdtempSync(join(tmpdir(), "partyline-evidence-")), "evidence.json");
  writeFileSync(file, JSON.stringify({ broken, ...evidence }));
  console.log(`The logs and posts are in ${file}`);
  process.exitCode = 1;
}

async function mustBreak() {
  for (const [sabotage, promise] of Object.entries(DEFENCES) as [Sabotage, string][]) {
    const { broken } = await soak({
      ...SHORT,
      seed,
      // The defences against faults need many faults, and the others a model that gets its record written.
      odds: promise.startsWith("every") ? 0.25 : 0.05,
      recheckSeconds: 10,
      losses: sabotage === "catching-up" ? 0.3 : 0,
      sabotage,
    });
    const problems = broken[promise] ?? [];
    console.log(
      `\nWithout ${sabotage}, "${promise}" broke ${problems.length} times.\n  ${problems[0] ?? "IT SHOULD HAVE."}`,
    );
    if (problems.length === 0) process.exitCode = 1;
  }
}

const parts: Record<string, () => Promise<void>> = {
  sqlite: () => mustHold("One process on SQLite", { ...long, workers: 1 }),
  postgres: () => mustHold("Three processes on Postgres", { ...long, workers: 3 }),
  sabotage: mustBreak,
};
if (![seed, rooms, kills].every(Number.isInteger) || positionals.some((name) => !(name in parts))) {
  console.error("Usage: npm run soak -- [sqlite] [postgres] [sabotage] [--seed N] [--rooms N] [--kills N]");
  process.exit(2);
}
// Exiting, unlike dying of a signal, ends the workers and the database too.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]();
process.exit();
