/** A change that `diff` or git mentions between files, without showing it. */
export interface DiffNotice {
  /** The file, or the notice itself where only a person can tell which file it names. */
  path: string;
  /** Why it is not read. Without one, the file is binary. */
  unread?: "submodule" | "notShown" | "notOpened" | "conflict";
}

/** The forms that POSIX and git lay down, each with its file as the first group. The look-aheads keep a long line cheap. */
const FORMS: [RegExp, DiffNotice["unread"]][] = [
  [/^Binary files (?=.* differ$).* and (.*) differ$/s, undefined],
  [/^(?:Files|Symbolic links) (?=.* differ$).* and (.*) differ$/s, "notShown"],
  [/^File (?=.* is an? [a-z ]{1,30}$).* while file (.*) is an? /s, "notShown"],
  [/^Common subdirectories: .* and (.*)/, "notShown"],
  [/^diff: (.*): /, "notOpened"],
  [/^\* Unmerged path (.*)/, "conflict"],
  [/^Submodule (.*) [0-9a-f]{7,}\.{2,3}(?!0{7})[0-9a-f]{7,}/, "submodule"],
  [/^Submodule (.*) contains modified content$/, "submodule"],
];

/** `folders` are the two that were compared, if the diff is of folders. */
export function noticeIn(line: string, folders: string[], pasted: boolean): DiffNotice | undefined {
  const [, folder, name] = /^Only in (.+?)\/?: (.+)/.exec(line) ?? [];
  if (name) return { path: `${folder}/${name}`, unread: "notShown" };
  for (const [form, unread] of FORMS) {
    const path = form.exec(line)?.[1];
    if (path) return { path, unread };
  }
  // `diff` translates its notices, but each names one of the folders. So may a person, so a paste needs a path or a colon too.
  const isNotice = folders.some(
    (each) => line.includes(each) && (!pasted || line.includes(`${each}/`) || /[:：]\s*\S/.test(line)),
  );
  return isNotice ? { path: line, unread: "notShown" } : undefined;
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
