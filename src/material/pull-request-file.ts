import { z } from "zod";
import { sha256 } from "../base/digest.ts";
import { isEmptyBlob, skipIfBinary, unchanged } from "./diff-skips.ts";
import { type CodeFile, readDiff } from "./diff.ts";
import { t } from "./lines.ts";

export const listedFileSchema = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string().default("modified"),
  /** The id of its content. Null if only its mode changed. */
  sha: z.string().nullish(),
  changes: z.number().default(0),
  patch: z.string().optional(),
});

export type ListedFile = z.infer<typeof listedFileSchema>;

const CHANGES: Record<string, string> = { added: "new file", removed: "deleted" };

/** One file of the pull request at `url`. `before` has the id of each file at its base, if that could be read. */
export function fileOf(listed: ListedFile, url: string, before?: Map<string, string>): CodeFile {
  const { filename: path, previous_filename: from, status, sha, changes, patch } = listed;
  const file: CodeFile = {
    path,
    change: from ? `${status} from ${from}` : (CHANGES[status] ?? "changed"),
    lines: [],
    from,
    link: `${url}/files#diff-${sha256(path)}`,
  };
  const [patched] = patch ? readDiff(`--- -\n+++ ${JSON.stringify(path)}\n${patch}`) : [];
  if (patched) {
    const { lines, skipped, unread } = patched;
    const shown = lines.filter(([sign]) => sign === "+" || sign === "-").length;
    const isCut = lines.length > 0 && shown < changes;
    return {
      ...file,
      lines,
      skipped,
      unread: isCut ? t("unread.partOfPatch") : unread,
    };
  }
  if (changes > 0) return { ...file, unread: t("unread.noPatch") };
  // GitHub also counts no changes in a text file that is too large to compare, so the ids must tell.
  const isEmpty = sha && status in CHANGES && isEmptyBlob(sha);
  const isSame = sha === null || (sha && status !== "removed" && sha === before?.get(from ?? path));
  if (isEmpty || isSame) return unchanged(file);
  return skipIfBinary(file, from && !before ? t("unread.renameUnchecked") : t("unread.noPatch"));
}
