import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Telemetry } from "../../src/base/telemetry.ts";
import { openStore } from "../../src/store/open.ts";
import type { Store } from "../../src/store/store.ts";

const ignore = () => {};

export const silentTelemetry: Telemetry = {
  track() {},
  log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
  measure: ignore,
};

/** The real store, in a folder of its own that `close` removes. */
export async function temporaryStore(): Promise<Store> {
  const dataDir = mkdtempSync(join(tmpdir(), "partyline-"));
  const store = await openStore({ dataDir });
  return {
    ...store,
    async close() {
      await store.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
