import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { sourceIn } from "./line-table.ts";

/** Stack traces name our TypeScript files and lines. Node's own option for that would slow every start. */
export function showSourceInStacks(program: string): void {
  let table: string | undefined;
  const plainly = Error.prepareStackTrace.bind(Error);
  Error.prepareStackTrace = (error, sites) =>
    String(plainly(error, sites)).replace(
      /(?<=[ (])(file:\S{1,4096}):(\d+):(\d+)(?=\)?$)/gm,
      (place, file: string, line: string, column: string) => {
        const source =
          file === program && sourceIn((table ??= tableOf(program)), Number(line), Number(column));
        return source ? `${fileURLToPath(new URL(source.path, program))}:${source.line}` : place;
      },
    );
}

/** It is gone if a newer source has been compiled since, and the error must not be lost to that. */
function tableOf(program: string): string {
  try {
    return readFileSync(new URL(program.replace(/\.js$/, ".lines")), "utf8");
  } catch {
    return "";
  }
}
