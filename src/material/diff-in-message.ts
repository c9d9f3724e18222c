import { stripVTControlCharacters } from "node:util";
import type { Heard } from "../log/entry.ts";
import { type CodeFile, readDiff, readSource } from "./diff.ts";

const PROSE = /\.(md|markdown|rst|csv|tsv|xlsx|log)$/i;
/** Names that say nothing of what is inside: piped input, and a long paste that the platform made a file. */
const UNTELLING = /\.(txt|diff|patch|eml|mbox)$|^(stdin|standard input|untitled|-)$/i;
const DIFF_START = /^\s*(diff -|--- |Index: |(From|commit) [0-9a-f]{7})/;

/** The diffs and source files in a message. */
export function codeIn({ text, attachments = [] }: Pick<Heard, "text" | "attachments">): CodeFile[] {
  const attached = attachments.flatMap((file) =>
    file.kind === "text" ? codeInFile(file.name, file.text) : [],
  );
  return [...readDiff(withFencesApart(text)), ...attached];
}

/** Its fenced blocks, as files of their own. */
export function snippetsIn(text: string): CodeFile[] {
  const blocks = [...withFencesApart(text).matchAll(/^```.*\n([^]*?)^```/gm)]
    .map(([, block = ""]) => block)
    .filter((block) => block.trim());
  return blocks.map((block, index) =>
    readSource(block, index === 0 ? undefined : `pasted code ${index + 1}`),
  );
}

function codeInFile(name: string, text: string): CodeFile[] {
  const untelling = UNTELLING.test(name);
  // A source file can hold a diff, as a test's fixture for example, and is still a source file.
  const diff =
    untelling || DIFF_START.test(stripVTControlCharacters(text.slice(0, 200))) ? readDiff(text) : [];
  if (diff.length > 0) return diff;
  const isSource = untelling ? looksLikeCode(text) : !PROSE.test(name) && text.trim() !== "";
  return isSource ? [readSource(text, name)] : [];
}

function looksLikeCode(text: string): boolean {
  const lines = text.split("\n", 200).filter((line) => line.trim());
  return lines.filter((line) => /[;{}]\s*$|\w\(|\w = /.test(line)).length > lines.length / 3;
}

/** Slack sends a block's fences on the same lines as its first and last words. */
function withFencesApart(text: string): string {
  let inside = false;
  return text
    .split(/\r?\n/)
    .map((line) => {
      if (inside) {
        // A fence after only a diff's sign is a line of a Markdown file in that diff.
        if (!line.endsWith("```") || /^[-+ ]\s*```$/.test(line)) return line;
        inside = false;
        return line === "```" ? line : `${line.slice(0, -3)}\n\`\`\``;
      }
      const fence = /^[-+ ]/.test(line) ? -1 : line.indexOf("```");
      if (fence < 0) return line;
      const rest = line.slice(fence + 3);
      inside = !rest.includes("```");
      const code = /^[\w+#-]*$/.test(rest) ? "" : `\n${rest.replace("```", "\n```\n")}`;
      return `${line.slice(0, fence)}\n\`\`\`${code}`;
    })
    .join("\n");
}

/** For finding links: one inside a pasted diff is that diff's content. */
export const withoutDiffLines = (text: string): string => text.replace(/^[-+ ].*/gm, "");
