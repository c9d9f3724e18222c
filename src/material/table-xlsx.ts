import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Problem } from "../base/problem.ts";
import { MOST_ROWS } from "./table-rows.ts";

const CHILD = fileURLToPath(new URL("table-xlsx-child.js", import.meta.url));
const MOST_UNPACKED_BYTES = 150_000_000;
const HEAP_MB = 400;
const TIME_LIMIT_MS = 30_000;
const TOO_LARGE = 20;
/** Rows that are not customers: titles, the header, totals. */
const SPARE_ROWS = 1_000;

/**
 * A workbook's longest sheet as CSV. A few kilobytes of xlsx can unpack to gigabytes, so it is read in a
 * process of its own, with a limit on memory and time and none of our environment.
 */
export async function sheetAsCsv(workbook: Uint8Array): Promise<string> {
  const limits = [MOST_UNPACKED_BYTES, MOST_ROWS + SPARE_ROWS, TOO_LARGE].map(String);
  const reading = promisify(execFile)(
    process.execPath,
    [`--max-old-space-size=${HEAP_MB}`, CHILD, ...limits],
    { env: {}, timeout: TIME_LIMIT_MS, maxBuffer: MOST_UNPACKED_BYTES / 2 },
  );
  reading.child.stdin?.on("error", () => {}).end(workbook);
  try {
    return (await reading).stdout;
  } catch {
    throw new Problem(
      reading.child.exitCode === 1
        ? "It cannot be read as a workbook: save it again as .xlsx with no password, or as CSV."
        : `The workbook is over the limit of ${MOST_ROWS.toLocaleString("en")} rows or ${MOST_UNPACKED_BYTES / 1e6} MB unpacked: send a sample of its rows.`,
    );
  }
}
