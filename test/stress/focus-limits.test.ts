import { expect } from "vitest";
import { cutAs } from "../features/focus/script.ts";
import { scenario } from "../scenarios/world.ts";

const MOST_BYTES = 20 * 2 ** 20;

/** Every row has a name and a note of its own, which is what costs memory. */
function long(rows: number, bytes = 0) {
  const lines = Array.from(
    { length: rows },
    (_, row) => `Person N${row},${["free", "team"][row % 2]},${row % 977},${`note ${row} `.padEnd(75, "x")}`,
  );
  return `Name,Plan,Spend,Note\n${lines.join("\n")}`.padEnd(bytes, " ");
}

function wide(columns: number) {
  const line = (cell: (column: number) => string) =>
    Array.from({ length: columns }, (_, at) => cell(at)).join();
  return [line((at) => `c${at}`), ...["a", "b", "a", "b"].map((label) => line(() => label))].join("\n");
}

scenario(
  "a bot with 256 MB of heap counts a table at each limit, and refuses one just past it",
  async (world) => {
    cutAs(world, ["Everyone", []]);
    const edges: [() => string, RegExp][] = [
      [() => long(200_000, MOST_BYTES), /200,000 rows in 1 segment/],
      [() => long(200_001), /over 200,000 rows/],
      [() => long(10, MOST_BYTES + 1), /limit of 20 MB/],
      [() => wide(200), /4 rows in 1 segment/],
      [() => wide(201), /over 200 columns/],
    ];
    for (const [table, answer] of edges) {
      const room = await world.begin("focus", { files: [{ name: "a.csv", bytes: table() }] });
      await world.posted(room, answer);
    }
    expect(world.model.requests.filter(({ fields }) => fields.includes("columns"))).toHaveLength(2);
  },
  { on: ["web"], process: true, env: { NODE_OPTIONS: "--max-old-space-size=256" } },
);
