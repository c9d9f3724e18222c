import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// It is slow and needs the registry, so it runs alone, as `npm run test:install`.
const INSTALL = "test/cli/install.test.ts";

/** The fault run is long and mostly waits, so it starts first and not last. */
class FaultRunFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isFaultRun = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith("soak.test.ts"));
    return (await super.sort(files)).sort((a, b) => isFaultRun(b) - isFaultRun(a));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === "install" ? [INSTALL] : ["test/**/*.test.ts", `!${INSTALL}`],
    setupFiles: ["test/setup.ts"],
    // Loading the platform libraries once per worker, not once per file, halves the run.
    isolate: false,
    // Scenarios mostly wait, so more workers than cores finish sooner.
    maxWorkers: 4,
    sequence: { sequencer: FaultRunFirst },
    maxConcurrency: 8,
    testTimeout: 40_000,
    hookTimeout: 40_000,
  },
}));
