import { closeSync, openSync, readSync, writevSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Scratch } from "./repository.ts";
import { MOST_FILE_BYTES } from "./tree.ts";

const MOST_UNPACKED_BYTES = 500_000_000;
const CHUNK_BYTES = 256 * 1024;

/** Gives the bytes of a file by its path under the archive's one top folder. */
export type Archive = (path: string) => Buffer | undefined;

const closing = new FinalizationRegistry(closeSync);

/**
 * Reads a gzipped tar as far as it goes, up to a limit. The plain files go end to end into one file that has no
 * name, so nothing in the archive chooses a path, and the disk is free again however the process ends.
 */
export async function readArchive(stream: ReadableStream<Uint8Array>): Promise<Archive> {
  // Before any wait: `fetch` cancels a body that nobody has claimed once its response is collected.
  const chunks = stream.values();
  const { Parser } = await import("tar/parse");
  const scratch = await Scratch.make();
  const file = openSync(join(scratch.folder, "archive"), "w+");
  await scratch.remove();

  const places = new Map<string, { start: number; size: number }>();
  const archive: Archive = (path) => {
    const place = places.get(path);
    if (!place) return undefined;
    const bytes = Buffer.allocUnsafe(place.size);
    return readSync(file, bytes, 0, place.size, place.start) === place.size ? bytes : undefined;
  };
  closing.register(archive, file);

  let [size, unpacked, isBroken] = [0, 0, false];
  const pending: Buffer[] = [];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const { path, type } = entry;
      if (type !== "File" || entry.size > MOST_FILE_BYTES) return entry.resume();
      places.set(path.slice(path.indexOf("/") + 1), { start: size, size: entry.size });
      size += entry.size;
      entry.on("data", (data) => pending.push(data));
    },
  }).on("error", () => (isBroken = true));
  // Unpacked off the main thread, and written many files at a time. A file that breaks off is the last, and reads short.
  await pipeline(
    chunks,
    createGunzip({ chunkSize: CHUNK_BYTES }),
    async (unzipped: AsyncIterable<Buffer>) => {
      for await (const chunk of unzipped) {
        parser.write(chunk);
        const wanted = pending.reduce((sum, { length }) => sum + length, 0);
        if (wanted > 0 && writevSync(file, pending.splice(0)) < wanted) return;
        if (isBroken || (unpacked += chunk.length) > MOST_UNPACKED_BYTES) return;
      }
    },
  ).catch(() => {});
  return archive;
}
