import { defineConfig } from "vitest/config";

/** The tests that `npm test` leaves to a command of their own, such as `npm run test:stress`. */
const APART: Record<string, string[]> = {
  // It needs the registry.
  install: ["test/cli/install.test.ts"],
  // It writes docs/images.
  screenshots: ["test/docs/screenshots.test.ts"],
  // They need llama.cpp and Ollama.
  servers: ["test/servers/*.test.ts"],
  // They fill heaps, kill processes and compile, which would starve the other tests of the processor.
  stress: ["test/stress/*.test.ts"],
};

export default defineConfig(({ mode }) => ({
  test: {
    include: APART[mode] ?? [
      "test/**/*.test.ts",
      ...Object.values(APART)
        .flat()
        .map((files) => `!${files}`),
    ],
    globalSetup: ["test/compile-first.ts", ...(APART[mode] ? [] : ["test/files-in-memory.ts"])],
    setupFiles: ["test/setup.ts"],
    // Loading the platform libraries once per worker, not once per file, halves the run.
    isolate: false,
    // Scenarios mostly wait, so more workers than cores finish sooner.
    maxWorkers: mode === "stress" ? 2 : 4,
    maxConcurrency: 8,
    testTimeout: ["stress", "servers"].includes(mode) ? 180_000 : 60_000,
    hookTimeout: 40_000,
  },
}));
