import { once } from "node:events";
import { createReadStream, fstatSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "../base/problem.ts";
import { readUpTo, type Upload } from "../material/upload.ts";

/** Joins the arguments into a command, giving back the quotes that the shell took from a cast list. */
export function commandText(words: string[]): string {
  let inList = false;
  return words
    .map((word, index) => {
      const isItem = inList && /^(?:with|and|\+|.*,)$/is.test(words[index - 1] ?? "");
      inList = isItem || /^(?:with|\+)$/i.test(word) || (inList && /^(?:and|,)$/i.test(word));
      const isValue = /^--(?:party|group|cwd|registry|brief|agents|roles)$/.test(words[index - 1] ?? "");
      return (isItem || isValue) && /^[^"]* [^"]*$/.test(word)
        ? word.replace(/^(.*?)([,:]?)$/s, '"$1"$2')
        : word;
    })
    .join(" ");
}

export async function fileUpload(path: string, flag = "--file"): Promise<Upload> {
  const found = await stat(path).catch(() => undefined);
  if (!found || found.isDirectory())
    throw new Problem(`${path} is not a file. Check the path after ${flag}.`);
  const name = basename(path);
  // A pipe or a device states no size.
  return { name, size: found.size, read: (maxBytes) => readUpTo(createReadStream(path), name, maxBytes) };
}

/** Above every limit on a file, so that reading stops and the file is refused by its size. */
const MOST_PIPED_BYTES = 21_000_000;
const SOCKET_WAIT_MS = 300;

export async function pipedUpload(): Promise<Upload | undefined> {
  const { stdin } = process;
  if (stdin.isTTY) return undefined;
  // A program that starts us often leaves its socket open with nothing to say; a shell's pipe always ends.
  if (fstatSync(0).isSocket() && !(await Promise.race([once(stdin, "readable"), sleep(SOCKET_WAIT_MS)])))
    return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_PIPED_BYTES) break;
  }
  return size > 0 ? { name: "stdin", size, read: async () => Buffer.concat(chunks) } : undefined;
}
