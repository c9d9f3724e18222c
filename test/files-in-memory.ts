import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";

const IN_MEMORY = "/dev/shm";
/** A container's is often 64 MB. */
const BYTES_NEEDED = 2e9;

/** The tests commit to SQLite tens of thousands of times, and each commit would hold its worker until the disk has it. */
export function setup() {
  if (!existsSync(IN_MEMORY)) return;
  const { bavail, bsize } = statfsSync(IN_MEMORY);
  if (bavail * bsize < BYTES_NEEDED) return;
  const folder = (process.env.TMPDIR = mkdtempSync(join(IN_MEMORY, "partyline-tests-")));
  // Under root, PostgreSQL runs as another user.
  chmodSync(folder, 0o711);
  return () => rmSync(folder, { recursive: true, force: true });
}
