import { once } from "node:events";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { Problem } from "../../base/problem.ts";
import { t } from "./lines.ts";

export interface Extracted {
  title: string;
  text: string;
  /** It has a field for a password or a user's name. */
  hasSignIn?: boolean;
}

/** More than one message's links, so that its pages cannot take every place. */
const workers = new PQueue({ concurrency: 8 });
const HEAP_MB = 192;

/** A page of 11 kB can keep a parser busy for 11 seconds, so each gets a thread that can be ended. */
export function extract(
  source: { html: string } | { pdf: Uint8Array },
  signal: AbortSignal,
): Promise<Extracted> {
  async function run(): Promise<Extracted> {
    const worker = new Worker(new URL("./extract-worker.js", import.meta.url), {
      workerData: source,
      execArgv: [],
      env: {},
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
      // The parsers' warnings may quote the page, and standard output may be JSON.
      stdout: true,
      stderr: true,
    });
    try {
      const [extracted] = (await once(worker, "message", { signal })) as [Extracted];
      return extracted;
    } catch {
      throw new Problem(t("unparsable"));
    } finally {
      void worker.on("error", () => {}).terminate();
    }
  }
  return workers.add(run, { signal });
}
