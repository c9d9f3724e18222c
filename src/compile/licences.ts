import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** The notices that must go with a copy of these libraries' files. */
export function licencesOf(files: string[], root: string): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(join(root, file))?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
    const texts = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version} (${license}) ==`, ...texts.map(read)].join("\n\n");
  });
  return notices.join("\n\n");
}
