import { basename, relative } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("../../bin/partyline.js", import.meta.url));

/** How the operator can run one of our commands. After `npm start` or `npx`, `partyline` is not on their PATH. */
export function ownCommand(words: string): string {
  if (basename(process.argv[1] ?? "") === "partyline" && !process.env.npm_command)
    return `partyline ${words}`;
  const near = relative(process.cwd(), PROGRAM);
  const path = near.startsWith("..") ? PROGRAM : near;
  return `node ${/\s/.test(path) ? `"${path}"` : path} ${words}`;
}
