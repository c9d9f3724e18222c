import { Problem } from "../../base/problem.ts";
import { t } from "./lines.ts";

export const MOST_LINKS = 3;
/** For one link, from the first request until its text is there. */
export const LINK_MS = 10_000;
const MOST_BYTES = 5_000_000;

/** The reading of one link. */
export interface Fetching {
  signal: AbortSignal;
  /** Resolves once the process has the memory for this many more bytes. */
  reserve: (bytes: number) => Promise<void>;
}

/** Counted after unpacking, since a few kilobytes of gzip can hold gigabytes. */
export async function bodyWithin(
  body: AsyncIterable<Uint8Array> | null,
  { reserve }: Fetching,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Problem(t("tooLarge", { megabytes: MOST_BYTES / 1e6 }));
    await reserve(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
