import { once } from "node:events";
import { fstatSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Upload } from "../material/upload.ts";

/** Joins the arguments into a command, giving back the quotes that the shell took from a cast list or a flag's value. */
export function commandText(words: string[], textFlags: string[]): string {
  const takesText = ["party", "group", ...textFlags].map((flag) => `--${flag}`);
  let inList = false;
  return words
    .map((word, index) => {
      const isItem = inList && /^(?:with|and|\+|.*,)$/is.test(words[index - 1] ?? "");
      inList = isItem || /^(?:with|\+)$/i.test(word) || (inList && /^(?:and|,)$/i.test(word));
      const isValue = takesText.includes(words[index - 1] ?? "");
      return (isItem || isValue) && /^[^"]* [^"]*$/.test(word)
        ? word.replace(/^(.*?)([,:]?)$/s, '"$1"$2')
        : word;
    })
    .join(" ");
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
