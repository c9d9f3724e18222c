/** A change that `diff` or git mentions between files, without showing it. */
export interface DiffNotice {
  /** The file, or the notice itself where only a person can tell which file it names. */
  path: string;
  /** Why it is not read. Without one, the file is binary. */
  unread?: string;
  submodule?: boolean;
}

export const SUBMODULE = "a submodule, whose changes are not shown; send `git diff --submodule=diff`";
const NOT_SHOWN = "diff mentions it without showing it; send `git diff --no-index OLD NEW`";

/** The forms that POSIX and git lay down, each with its file as the first group. The look-aheads keep a long line cheap. */
const FORMS: [RegExp, Omit<DiffNotice, "path">][] = [
  [/^Binary files (?=.* differ$).* and (.*) differ$/s, {}],
  [/^(?:Files|Symbolic links) (?=.* differ$).* and (.*) differ$/s, { unread: NOT_SHOWN }],
  [/^File (?=.* is an? [a-z ]{1,30}$).* while file (.*) is an? /s, { unread: NOT_SHOWN }],
  [/^Common subdirectories: .* and (.*)/, { unread: NOT_SHOWN }],
  [/^diff: (.*): /, { unread: "diff could not open it" }],
  [/^\* Unmerged path (.*)/, { unread: "it has a merge conflict" }],
  [/^Submodule (.*) [0-9a-f]{7,}\.{2,3}(?!0{7})[0-9a-f]{7,}/, { unread: SUBMODULE, submodule: true }],
  [/^Submodule (.*) contains modified content$/, { unread: SUBMODULE, submodule: true }],
];

/** `folders` are the two that were compared, if the diff is of folders. */
export function noticeIn(line: string, folders: string[], pasted: boolean): DiffNotice | undefined {
  const [, folder, name] = /^Only in (.+?)\/?: (.+)/.exec(line) ?? [];
  if (name) return { path: `${folder}/${name}`, unread: NOT_SHOWN };
  for (const [form, notice] of FORMS) {
    const path = form.exec(line)?.[1];
    if (path) return { path, ...notice };
  }
  // `diff` translates its notices, but each names one of the folders. So may a person, so a paste needs a path or a colon too.
  const isNotice = folders.some(
    (each) => line.includes(each) && (!pasted || line.includes(`${each}/`) || /[:：]\s*\S/.test(line)),
  );
  return isNotice ? { path: line, unread: NOT_SHOWN } : undefined;
}

/** `old` and `new`, for `old/src/a.js` and `new/src/a.js`. */
export function foldersOf(paths: [string, string]): string[] {
  const [from = [], to = []] = paths.map((path) => path.split("/"));
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [from.join("/"), to.join("/")].filter(Boolean);
}
