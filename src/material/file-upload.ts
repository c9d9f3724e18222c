import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Problem } from "../base/problem.ts";
import { readUpTo, type Upload } from "./upload.ts";

/** A file on the operator's machine, named after `flag`. */
export async function fileUpload(path: string, flag: string): Promise<Upload> {
  const found = await stat(path).catch(() => undefined);
  if (!found || found.isDirectory())
    throw new Problem(`${path} is not a file. Check the path after ${flag}.`);
  const name = basename(path);
  // A pipe or a device states no size.
  return { name, size: found.size, read: (maxBytes) => readUpTo(createReadStream(path), name, maxBytes) };
}
