import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

interface Regime {
  /** On a large machine V8 would let garbage pile up to four times what is in use. */
  flags: string;
  /** For new objects. With less, collecting them takes much more time, and V8's own 32 MB or more saves little. */
  youngBytes: number;
}

const USUAL: Regime = { flags: "--heap-growing-percent=20 --no-optimize-for-size", youngBytes: 16_000_000 };
/** Each request leaves garbage among the old objects, whose half-empty pages V8 would otherwise keep. */
const PACKED: Regime = { flags: "--heap-growing-percent=10 --optimize-for-size", youngBytes: 8_000_000 };

/** Packing costs a fifth more CPU time, so it lasts only while the process is large. The gap is what it saves. */
const PACKED_BYTES = { from: 228_000_000, until: 195_000_000 };

/** The flag for its size works only on Node's command line, but this one is read each time that the space fills. */
const letYoungSpaceGrow = (may: boolean): void =>
  setFlagsFromString(`--semi-space-growth-factor=${may ? 2 : 1}`);

/** Call this before the bulk of the code is loaded, which would grow the young space to V8's own limit. */
export function keepHeapSmall(): void {
  setFlagsFromString(USUAL.flags);
  // Optimising the HTTP parser takes tens of megabytes for a moment, and malloc keeps them.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  letYoungSpaceGrow(false);
  // V8 lets it grow again whenever a thread starts, such as the watchdog or the reader of a web page.
  process.on("worker", (worker) => worker.once("online", () => letYoungSpaceGrow(false)));
}

/** Once the code is loaded: lets the young space reach its size, also after it has shrunk at rest, and packs a large heap. */
export function followHeap(): void {
  let regime = USUAL;
  new PerformanceObserver(() => {
    const isLarge = process.memoryUsage.rss() > PACKED_BYTES[regime === PACKED ? "until" : "from"];
    const wanted = isLarge ? PACKED : USUAL;
    if (wanted !== regime) setFlagsFromString((regime = wanted).flags);
    const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === "new_space");
    letYoungSpaceGrow((young?.space_size ?? 0) < regime.youngBytes);
  }).observe({ type: "gc" });
}
