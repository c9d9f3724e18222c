import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, Problem } from "../base/problem.ts";
import type { FileProblem } from "./cast.ts";
import { brokenLayer, checkSize, hasErrors, type Layer } from "./layer.ts";
import { t } from "./lines.ts";

/**
 * One reading of the party files. It notes every path that it looks at, so it can tell when it is out of
 * date; unlike file watchers, that also works through links, container mounts and save-by-rename.
 */
export class Disk {
  /** With paths and folders; a file's own are in its layer. */
  readonly problems: FileProblem[] = [];
  readonly #seen = new Map<string, Stats | undefined>();
  readonly #good = new Map<string, Layer>();
  readonly #lastGood: Map<string, Layer>;

  constructor(previous?: Disk) {
    this.#lastGood = previous ? previous.#good : new Map<string, Layer>();
  }

  hasChanged(): boolean {
    return [...this.#seen].some(([path, stats]) => stampOf(stats) !== stampOf(statOf(path)));
  }

  stat(path: string): Stats | undefined {
    if (!this.#seen.has(path)) this.#seen.set(path, statOf(path));
    return this.#seen.get(path);
  }

  isFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  /** The paths in a folder, in order of name. */
  list(folder: string): string[] {
    if (!this.isFolder(folder)) return [];
    try {
      return readdirSync(folder)
        .sort()
        .map((name) => join(folder, name));
    } catch (error) {
      this.problems.push({ file: folder, message: explain(error), severity: "error" });
      return [];
    }
  }

  /** Throws a `Problem` for what is too big or cannot be read. */
  bytes(file: string): Uint8Array {
    const stats = this.stat(file);
    if (!stats?.isFile()) throw new Problem(t("file.missing"));
    checkSize(file, stats.size);
    try {
      return readFileSync(file);
    } catch (error) {
      throw new Problem(explain(error));
    }
  }

  /** None if the file is absent. An edit that breaks the file is reported, and changes nothing. */
  layer(file: string, read: (bytes: Uint8Array) => Layer): Layer[] {
    if (!this.stat(file)) return [];
    let layer: Layer;
    try {
      layer = read(this.bytes(file));
    } catch (error) {
      layer = brokenLayer(file, messageOf(error));
    }
    const last = this.#lastGood.get(file);
    const worse = last && (layer.broken || (hasErrors(layer) && !hasErrors(last)));
    if (worse || !layer.broken) this.#good.set(file, worse ? last : layer);
    if (!worse) return [layer];
    const problems = layer.problems.map((problem) => ({
      ...problem,
      message: `${problem.message} The last good version stays in use.`,
    }));
    return [{ ...last, problems }];
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const stampOf = (stats?: Stats): string => (stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "");

const explain = (error: unknown): string =>
  t("file.unreadable", { code: String((error as NodeJS.ErrnoException).code) });
