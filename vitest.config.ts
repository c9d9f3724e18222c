import { defineConfig } from "vitest/config";

// It is slow and needs the registry, so it runs alone, as `npm run test:install`.
const INSTALL = "test/cli/install.test.ts";

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === "install" ? [INSTALL] : ["test/**/*.test.ts", `!${INSTALL}`],
    setupFiles: ["test/setup.ts"],
    // Loading the platform libraries once per worker, not once per file, halves the run.
    isolate: false,
    // Scenarios mostly wait, so more workers than cores finish sooner.
    maxWorkers: 4,
    maxConcurrency: 8,
    testTimeout: 40_000,
    hookTimeout: 40_000,
  },
}));
