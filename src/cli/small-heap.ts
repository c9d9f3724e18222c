import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** For new objects. With less, collecting them takes much more time, and V8's own 32 MB or more saves little. */
const YOUNG_SPACE_BYTES = { usual: 16_000_000, packed: 8_000_000 };

/** Packing the heap costs a fifth more CPU time, which a bot is spared while it has less than this. */
const PACKED_FROM_BYTES = 215_000_000;

/** The flag for its size works only on Node's command line, but this one is read each time that the space fills. */
const letYoungSpaceGrow = (may: boolean): void =>
  setFlagsFromString(`--semi-space-growth-factor=${may ? 2 : 1}`);

/** Call this before the bulk of the code is loaded, which would grow the young space to V8's own limit. */
export function keepHeapSmall(): void {
  // On a large machine V8 would let garbage pile up to four times what is in use.
  setFlagsFromString("--heap-growing-percent=20");
  // Optimising the HTTP parser takes tens of megabytes for a moment, and malloc keeps them.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  letYoungSpaceGrow(false);
  // V8 lets it grow again whenever a thread starts, such as the watchdog or the reader of a web page.
  process.on("worker", (worker) => worker.once("online", () => letYoungSpaceGrow(false)));
}

/** Once the code is loaded: lets the young space reach its size, also after it has shrunk at rest, and packs a large heap. */
export function followHeap(): void {
  let isPacked = false;
  new PerformanceObserver(() => {
    if (isPacked !== process.memoryUsage.rss() > PACKED_FROM_BYTES) {
      isPacked = !isPacked;
      // Each request leaves garbage among the old objects, whose half-empty pages V8 would otherwise keep.
      setFlagsFromString(isPacked ? "--optimize-for-size" : "--no-optimize-for-size");
    }
    const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === "new_space");
    letYoungSpaceGrow((young?.space_size ?? 0) < YOUNG_SPACE_BYTES[isPacked ? "packed" : "usual"]);
  }).observe({ type: "gc" });
}
