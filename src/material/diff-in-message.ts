import { stripVTControlCharacters } from "node:util";
import type { Attachment, Heard } from "../core/log/entry.ts";
import type { DividedDiff } from "./diff-sections.ts";
import {
  type CodeFile,
  type CodeLine,
  divideDiff,
  filesOf,
  mentionedIn,
  readDiff,
  readSource,
} from "./diff.ts";
import { t } from "./lines.ts";

const PROSE = /\.(md|markdown|rst|csv|tsv|xlsx|log)$/i;
/** Names that say nothing of what is inside: piped input, and a long paste that the platform made a file. */
const GENERIC_NAME = /\.(txt|diff|patch|eml|mbox)$|^(stdin|standard input|untitled|-)$/i;
const DIFF_START = /^\s*(diff -|--- |Index: |Only in |Binary files |(From|commit) [0-9a-f]{7})/;

/** Whether a message holds a diff or a source file. It is asked of every message, so it numbers no lines. */
export const holdsCode = ({ text, attachments = [] }: Pick<Heard, "text" | "attachments">): boolean =>
  divideDiff(withFencesApart(text)).sections.length > 0 || attachments.some(isCode);

export const pastedDiffIn = (text: string): CodeFile[] => readDiff(withFencesApart(text), { pasted: true });

export const isProse = (name: string): boolean => PROSE.test(name);

function isCode(file: Attachment): boolean {
  if (file.kind !== "text") return false;
  const { name, text } = file;
  if (file.pointedAt?.isWords) return codeInWords(text).length > 0;
  if (diffIn(name, text)) return true;
  return GENERIC_NAME.test(name) ? looksLikeCode(text) : !isProse(name) && text.trim() !== "";
}

/** The code of one file in a message that holds code. Whatever might be code is read. */
export function codeInFile(file: Attachment): CodeFile[] {
  const { name } = file;
  const unshown = { path: name, change: "", lines: [] };
  if (file.kind !== "text") return [{ ...unshown, skipped: t("skipped.notCode") }];
  if (file.pointedAt?.isWords) return codeInWords(file.text);
  const diff = diffIn(name, file.text);
  if (diff) {
    // Source that is piped in can hold a diff too, and is then more than that diff.
    const around = diff.outside.filter(({ described }) => !described);
    const lines = around.map(({ number, text }): CodeLine => [" ", number, text]);
    const isSource = looksLikeCode(around.map(({ text }) => text).join("\n"));
    return [...filesOf(diff), ...(isSource ? [{ path: name, change: "around its diffs", lines }] : [])];
  }
  if (isProse(name) || !file.text.trim()) return [{ ...unshown, skipped: t("skipped.notCode") }];
  if (/\.(diff|patch)$/i.test(name) && !looksLikeCode(file.text))
    return [{ ...unshown, unread: t("unread.notUnified") }];
  return [readSource(file.text, name)];
}

/** A copied message has code where a typed one would. */
function codeInWords(text: string): CodeFile[] {
  const diff = pastedDiffIn(text);
  return diff.length > 0 ? diff : snippetsIn(text);
}

function diffIn(name: string, text: string): DividedDiff | undefined {
  // A source file can hold a diff, as a test's fixture for example, and is still a source file.
  if (!GENERIC_NAME.test(name) && !DIFF_START.test(stripVTControlCharacters(text.slice(0, 200))))
    return undefined;
  const diff = divideDiff(text);
  const isAllNotices = (): boolean =>
    diff.outside.length > 0 && mentionedIn(diff).length === diff.outside.length;
  return diff.sections.length > 0 || isAllNotices() ? diff : undefined;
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

function looksLikeCode(text: string): boolean {
  const lines = text.split(/\r\n?|\n/, 200).filter((line) => line.trim());
  return lines.filter((line) => /[;{}]\s*$|\w\(|\w = /.test(line)).length > lines.length / 3;
}

/** Slack sends a block's fences on the same lines as its first and last words. */
export function withFencesApart(text: string): string {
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
