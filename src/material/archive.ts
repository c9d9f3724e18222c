import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Scratch } from "./repository.ts";
import { MOST_FILE_BYTES } from "./tree.ts";

const MOST_UNPACKED_BYTES = 500_000_000;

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

  let [written, unpacked, isBroken] = [0, 0, false];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const { path, size, type } = entry;
      unpacked += size + 512;
      if (type !== "File" || size > MOST_FILE_BYTES) return entry.resume();
      const start = written;
      entry.on("end", () => {
        if (written - start === size) places.set(path.slice(path.indexOf("/") + 1), { start, size });
      });
      entry.on("data", (data) => {
        try {
          written += writeSync(file, data, 0, data.length, written);
        } catch {
          isBroken = true;
        }
      });
    },
  }).on("error", () => (isBroken = true));
  for await (const chunk of chunks) {
    parser.write(Buffer.from(chunk));
    if (isBroken || unpacked > MOST_UNPACKED_BYTES) return archive;
  }
  parser.end();
  return archive;
}
