// Runs in a thread of its own, without the TypeScript loader, so that it goes on while the main thread is stuck.
// It keeps one byte of the crash note up to date: whether a death at this moment would be of our own making.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

/** @type {unknown} */
const given = workerData;
const { file, beats, tickMs, heapBytes, memoryBytes } =
  /** @type {{ beats: Int32Array } & Record<"file" | "tickMs" | "heapBytes" | "memoryBytes", number>} */ (
    given
  );

/** A heap that is running out stops the main thread for collections long before it ends the process. */
const COLLECTING_MS = 100;
const STUCK_MS = 3_000;
const HOPELESS_MS = 120_000;

let [lastBeat, stalledMs, noted] = [0, 0, false];

setInterval(() => {
  const beat = Atomics.load(beats, 0);
  // Ticks are counted and the clock is not read, since a machine that sleeps is not stuck.
  stalledMs = beat === lastBeat ? stalledMs + tickMs : 0;
  lastBeat = beat;
  const rss = process.memoryUsage.rss();
  const failing =
    stalledMs >= STUCK_MS || (stalledMs >= COLLECTING_MS && rss > 0.7 * heapBytes) || rss > 0.9 * memoryBytes;
  try {
    if (failing !== noted) writeSync(file, failing ? "!" : " ", 0);
    noted = failing;
  } catch {
    // The disk is full, and the next tick tries again.
  }
  if (stalledMs >= HOPELESS_MS) process.kill(process.pid, "SIGKILL");
}, tickMs);
