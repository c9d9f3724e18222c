import { once } from "node:events";
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { getHeapStatistics } from "node:v8";
import { Worker } from "node:worker_threads";
import { inFolder, lockFile, privateFile } from "./sqlite/folder.ts";

/** How the last process ended, if it did not stop in good order. */
export interface Death {
  /** It threw, ran out of memory or was stuck. Otherwise it looked well, and was most likely killed. */
  ownDoing: boolean;
  /** The work that it had begun and not ended, oldest first. After a kill, not what was only waiting. */
  underWay: string[];
}

const LINE_BYTES = 512;
const TICK_MS = 50;

/**
 * A file that names what this process is working on, for the next one to read if this one dies. It is
 * written without waiting for the disk, since the system outlives the process, and so costs no store trip.
 * The first line is the watchdog's, and each other line is blank or holds one piece of work.
 */
export class CrashNote {
  readonly lastDeath: Death;
  readonly #file: number;
  readonly #unlock: () => void;
  readonly #freeLines: number[] = [];
  readonly #underWay = new Map<string, { line: number; order: number }>();
  #lines = 0;
  #begun = 0;
  #stopWatching: (() => Promise<unknown>) | undefined;
  #isWiped = false;
  #closed = false;

  /** Processes that share a folder each take the first note that no live one has. */
  constructor(dataDir: string) {
    let number = 0;
    let unlock: (() => void) | undefined;
    while (!(unlock = lockFile(dataDir, `process-${++number}`)));
    this.#unlock = unlock;
    const folder = join(dataDir, "locks");
    this.#file = inFolder(dataDir, () => openSync(privateFile(folder, `process-${number}.note`), "r+"));
    const text = readFileSync(this.#file, "utf8");
    const ownDoing = text.startsWith("!");
    this.lastDeath = {
      ownDoing,
      underWay: [...text.matchAll(/(\d+)(~?)\t(.+?) *\n/g)]
        .filter(([, , waiting]) => ownDoing || !waiting)
        .sort((a, b) => Number(a[1]) - Number(b[1]))
        .flatMap(([, , , name]) => name ?? []),
    };
  }

  /** Wipes what the last process left, so call it once that has been acted on. */
  start(): void {
    ftruncateSync(this.#file);
    this.#isWiped = true;
  }

  /** Notes from now on whether a death would be this process's own doing, and ends the process if it is stuck for good. */
  async watchProcess(): Promise<void> {
    const beats = new Int32Array(new SharedArrayBuffer(4));
    const beating = setInterval(() => Atomics.add(beats, 0, 1), TICK_MS).unref();
    const watchdog = new Worker(new URL("watchdog.js", import.meta.url), {
      execArgv: [],
      env: {},
      workerData: {
        file: this.#file,
        beats,
        tickMs: TICK_MS,
        heapBytes: getHeapStatistics().heap_size_limit,
        memoryBytes: Math.min(process.constrainedMemory() || Infinity, totalmem()),
      },
    });
    const onExit = (code: number): void => this.#write(0, code === 0 ? "" : "!");
    process.on("exit", onExit);
    this.#stopWatching = () => {
      clearInterval(beating);
      process.off("exit", onExit);
      return watchdog.terminate();
    };
    // Code that was loaded while the thread starts would undo `keepHeapSmall`.
    await once(watchdog, "online");
    watchdog.unref();
  }

  /** Gives the function to call when the work has ended. */
  begin(name: string): () => void {
    const line = this.#freeLines.pop() ?? ++this.#lines;
    this.#write(line, `${++this.#begun}\t${name}`);
    this.#underWay.set(name, { line, order: this.#begun });
    return () => {
      this.#underWay.delete(name);
      this.#write(line, "");
      this.#freeLines.push(line);
    };
  }

  setWaiting(name: string, isWaiting: boolean): void {
    const noted = this.#underWay.get(name);
    if (noted) this.#write(noted.line, `${noted.order}${isWaiting ? "~" : ""}\t${name}`);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stopWatching?.();
    if (this.#isWiped) ftruncateSync(this.#file);
    closeSync(this.#file);
    this.#unlock();
  }

  #write(line: number, text: string): void {
    if (this.#closed) return;
    const bytes = Buffer.alloc(LINE_BYTES, " ");
    bytes.write(text);
    bytes.write("\n", LINE_BYTES - 1);
    try {
      writeSync(this.#file, bytes, 0, LINE_BYTES, line * LINE_BYTES);
    } catch {
      // On a full disk the work goes on unnoted.
    }
  }
}
