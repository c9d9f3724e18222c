import { Problem } from "../base/problem.ts";
import { asLabel } from "../cast/label.ts";
import type { PointedAt } from "../core/log/entry.ts";
import { t } from "./lines.ts";

/** A file that a person sent, not yet fetched. */
export interface Upload {
  name: string;
  /** As the platform states it, so that a file over its limit is refused without fetching it. */
  size: number;
  /** Throws a `Problem` if the file cannot be had, or turns out larger than `maxBytes`. */
  read(maxBytes: number): Promise<Uint8Array>;
  /** Drops the chat service's copy, if we are the ones to keep it. */
  discard?: () => Promise<void>;
  pointedAt?: PointedAt;
  /** It is typed or pasted into the message, so an edit can bring a new one. */
  isInline?: boolean;
}

export function uploadOfBytes(name: string, content: Uint8Array | string): Upload {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { name, size: bytes.length, read: async () => bytes };
}

/** The bytes of a download or a file. It stops at the limit, whatever size the platform had stated. */
export async function readUpTo(
  body: AsyncIterable<Uint8Array> | null,
  name: string,
  maxBytes: number,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Problem(t("tooLarge", { name: asLabel(name) }));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
