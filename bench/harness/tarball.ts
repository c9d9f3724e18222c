import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { folderOf } from "./folder.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Makes the tarball and unpacks it beside the checkout's libraries, so no registry is needed. Gives its command. */
export function unpackedTarball(): string {
  const folder = folderOf();
  const words = ["run", "--silent", "tarball", "--", "--pack-destination", folder];
  const name = execFileSync("npm", words, { cwd: ROOT, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", name], { cwd: folder });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return join(folder, "package/bin/partyline.js");
}
