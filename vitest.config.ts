import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/setup.ts"],
    // Loading the platform libraries once per worker, not once per file, halves the run.
    isolate: false,
    maxWorkers: 3,
    maxConcurrency: 8,
    testTimeout: 40_000,
    hookTimeout: 40_000,
  },
});
