/** Given the line that opened the code block we are in, if any, returns the same for the end of `line`. */
export function fenceAfter(opening: string | undefined, line: string): string | undefined {
  const [whole = "", mark, info = ""] = /^[ \t]*(`{3,}|~{3,})([^]*)/.exec(line) ?? [];
  if (!mark) return opening;
  if (opening === undefined) return mark[0] === "`" && info.includes("`") ? undefined : whole.trimEnd();
  return info.trim() === "" && mark.startsWith(closingOf(opening).trim()) ? undefined : opening;
}

/** The line that closes the block which `opening` began. */
export const closingOf = (opening: string): string => /^[ \t]*(`+|~+)/.exec(opening)?.[0] ?? "```";
