import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

interface Regime {
  /** How much garbage may pile up, against what is in use. On a large machine V8 would allow 300. */
  growingPercent: number;
  /** Each request leaves garbage among the old objects, whose half-empty pages V8 would otherwise keep. */
  isPacked?: boolean;
  /** For new objects. With less, collecting them takes much more time, and V8's own 32 MB or more saves little. */
  youngMb: number;
  /** It holds above `fromMb`, and then down to `untilMb`. The gap is what it saves. */
  fromMb: number;
  untilMb: number;
}

export const ROOMY: Regime = { growingPercent: 50, youngMb: 16, fromMb: 0, untilMb: 0 };

/** Tightest first. Each costs about a fifth more CPU time than the next, so it lasts only while the process is large. */
const REGIMES: Regime[] = [
  { growingPercent: 10, isPacked: true, youngMb: 8, fromMb: 228, untilMb: 195 },
  { growingPercent: 20, youngMb: 16, fromMb: 212, untilMb: 180 },
];

export const regimeAfter = (last: Regime, residentMb: number): Regime =>
  REGIMES.find(({ fromMb, untilMb }) => residentMb > (last.fromMb >= fromMb ? untilMb : fromMb)) ?? ROOMY;

const enter = ({ growingPercent, isPacked }: Regime): void =>
  setFlagsFromString(`--heap-growing-percent=${growingPercent} --${isPacked ? "" : "no-"}optimize-for-size`);

/** The flag for its size works only on Node's command line, but this one is read each time that the space fills. */
const letYoungSpaceGrow = (may: boolean): void =>
  setFlagsFromString(`--semi-space-growth-factor=${may ? 2 : 1}`);

/** Call this before the bulk of the code is loaded, which would grow the young space to V8's own limit. */
export function keepHeapSmall(): void {
  enter(ROOMY);
  // Optimising the HTTP parser takes tens of megabytes for a moment, and malloc keeps them.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  letYoungSpaceGrow(false);
  // V8 lets it grow again whenever a thread starts, such as the watchdog or the reader of a web page.
  process.on("worker", (worker) => worker.once("online", () => letYoungSpaceGrow(false)));
}

/** Once the code is loaded: lets the young space reach its size, also after it has shrunk at rest, and tightens a large heap. */
export function followHeap(): void {
  let regime = ROOMY;
  new PerformanceObserver(() => {
    const wanted = regimeAfter(regime, process.memoryUsage.rss() / 1e6);
    if (wanted !== regime) enter((regime = wanted));
    const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === "new_space");
    letYoungSpaceGrow((young?.space_size ?? 0) < regime.youngMb * 1e6);
  }).observe({ type: "gc" });
}
