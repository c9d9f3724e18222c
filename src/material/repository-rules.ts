import { posix } from "node:path";
import { z } from "zod";
import { isNewFile, versionsOf } from "./diff-in-tree.ts";
import type { CodeFile } from "./diff.ts";
import type { Tree } from "./tree.ts";

export const RulesFile = z.object({ file: z.string(), text: z.string() });
export type RulesFile = z.infer<typeof RulesFile>;

const NAMES = ["AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md"];
const ALSO = [".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"];
const MOST_FILES = 8;
const MOST_CHARACTERS = 24_000;

/** What a repository asks of those who change these files, as it stood before the change. */
export async function rulesFor(base: Tree, files: CodeFile[]): Promise<RulesFile[]> {
  const applies = (path: string): boolean => {
    const name = posix.basename(path);
    if (!NAMES.includes(name)) return false;
    return ALSO.includes(path) || files.some((file) => file.path.startsWith(path.slice(0, -name.length)));
  };
  const depthOf = (path: string): number => path.split("/").length;
  const paths = (await base.paths().catch(() => [])).filter(applies).sort((a, b) => depthOf(a) - depthOf(b));
  const read = paths.slice(0, MOST_FILES).map(async (file): Promise<RulesFile[]> => {
    const text = await base.read(file).then(
      (found) => before(file, found, files),
      () => undefined,
    );
    return text?.trim() ? [{ file, text }] : [];
  });
  const rules = (await Promise.all(read)).flat();

  // The shortest are kept whole, and the others share what is left.
  let left = MOST_CHARACTERS;
  for (const [index, rule] of rules.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    rule.text = rule.text.slice(0, Math.floor(left / (rules.length - index)));
    left -= rule.text.length;
  }
  return rules;
}

/** A base may already hold the change, which is then undone. Rules whose old wording is in doubt are left out. */
function before(path: string, text: string, files: CodeFile[]): string | undefined {
  let old: string | undefined = text;
  for (const file of files.filter((each) => each.path === path).toReversed()) {
    if (old === undefined || isNewFile(file) || file.from || file.unread) return undefined;
    old = versionsOf(file, old)?.before.join("\n");
  }
  return old;
}
