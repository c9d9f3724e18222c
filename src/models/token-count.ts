import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { sha256 } from "../base/digest.ts";
import { type FileBlock, ModelError } from "./call.ts";
import { explain, refusedAttachments, statusOf } from "./failures.ts";
import { t } from "./lines.ts";
import type { Model } from "./models.ts";
import { type ModelRequest, trialRequest } from "./request.ts";
import { Retries } from "./retries.ts";
import { wireOf } from "./wires/wire.ts";

/** Claude scales a larger image down to this. */
const MOST_IMAGE_TOKENS = 4784;
/** Under this, the server may have counted the request without its file. No page of a PDF is so small. */
const LEAST_FILE_TOKENS = 100;
const TIMEOUT_MS = 60_000;

/** The request's input as its server counts it, which is free; nothing if the server cannot count. */
export async function countTokens(request: ModelRequest, signal: AbortSignal): Promise<number | undefined> {
  const wire = await wireOf(request.model.provider);
  return wire.count(request, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]));
}

/** The size in tokens of each image and PDF, counted once for a model however many voices and rounds read it. */
export class FileSizes {
  readonly #digests = new WeakMap<FileBlock, string>();
  readonly #sizes = new LRUCache<string, Promise<number | "unreadable" | "uncounted">>({ max: 10_000 });

  /** Throws if the file must not be sent to this model. */
  async of(file: FileBlock, model: Model): Promise<number> {
    if (!model.isClaude) {
      if (file.kind === "image") return MOST_IMAGE_TOKENS;
      // Local servers drop a PDF without a word, and the persona would talk as if it had read it.
      throw new ModelError("attachment", t("file.noPdfs", { model: model.name }), [file]);
    }
    const digest = this.#digests.get(file) ?? sha256(file.base64);
    this.#digests.set(file, digest);
    const key = `${model.name} ${file.mediaType} ${digest}`;
    const counting = this.#sizes.get(key) ?? countFile(file, model);
    this.#sizes.set(key, counting);
    const size = await counting.catch((error: unknown) => {
      this.#sizes.delete(key);
      throw explain(error, model);
    });
    if (size === "unreadable") throw refusedAttachments(model, [file]);
    if (size !== "uncounted") return size;
    const line = t("file.uncounted", { model: model.name });
    throw new ModelError("uncounted", line, [file]);
  }
}

async function countFile(file: FileBlock, model: Model): Promise<number | "unreadable" | "uncounted"> {
  for (const retries = new Retries({ patient: false }); ;) {
    try {
      // Several rooms may wait for one count, so no room's `stop` ends it.
      const tokens = await countTokens(trialRequest(model, [file]), AbortSignal.timeout(TIMEOUT_MS));
      if (file.kind === "image") return tokens && tokens >= LEAST_FILE_TOKENS ? tokens : MOST_IMAGE_TOKENS;
      return tokens && tokens >= LEAST_FILE_TOKENS ? tokens : "uncounted";
    } catch (error) {
      // An image has a known greatest size, and the call itself will say what is wrong.
      if (file.kind === "image") return MOST_IMAGE_TOKENS;
      if ([400, 413, 415, 422].includes(statusOf(error) ?? 0)) return "unreadable";
      const wait = retries.after(error);
      if (!wait) throw error;
      await sleep(wait.ms);
    }
  }
}
