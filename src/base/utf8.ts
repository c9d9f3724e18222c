import { Problem } from "./problem.ts";

export function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Problem("The file is not UTF-8 text: save it as UTF-8.");
  }
}
