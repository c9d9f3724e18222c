import { isDeepStrictEqual } from "node:util";
import { pastedDiffIn, snippetsIn } from "../../material/diff-in-message.ts";
import { linksIn } from "../../material/links/addresses.ts";
import type { Attachment, Entry, Sources } from "../log/entry.ts";
import type { Revision } from "./sources.ts";

/** What becomes of an entry that was made from some others, once these revisions are made. */
export function fateOf(
  { first, last, only, outlasts }: Sources,
  revisions: Revision[],
): { isKept: boolean; isReworded: boolean } {
  const own = revisions.filter(({ before, isTypo }) => {
    const seq = before.type === "fetched" && outlasts ? before.of : before.seq;
    // What the host noted of a message, or answered to it, goes by that message.
    const isAside = outlasts && (before.type === "signal" || before.type === "notice");
    return !isTypo && !isAside && seq >= first && seq <= last && (only?.includes(seq) ?? true);
  });
  const isReworded = own.length > 0 && own.every(({ after }) => after.type !== "erased");
  const holds = outlasts === "edits" ? keepsMaterial : hasSameCode;
  return { isKept: own.length === 0 || Boolean(outlasts && isReworded && own.every(holds)), isReworded };
}

/** A message's files, and its words with those of the messages that it copies. */
function contentOf(entry: Entry): { files: Attachment[]; texts: string[] } {
  const attachments = ("attachments" in entry && entry.attachments) || [];
  const copied = attachments.flatMap((file) => (file.kind === "text" && file.pointedAt?.isWords ? file : []));
  return {
    files: attachments.filter((file) => !copied.some((words) => words === file)),
    texts: [entry.type === "heard" ? entry.text : "", ...copied.map(({ text }) => text)],
  };
}

/** No file, copied message or link was taken away. */
function keepsMaterial({ before, after }: Revision): boolean {
  const [old, now] = [contentOf(before), contentOf(after)];
  const links = now.texts.flatMap(linksIn);
  return (
    old.texts.length <= now.texts.length &&
    old.files.every((file) => now.files.includes(file)) &&
    old.texts.flatMap(linksIn).every((link) => links.includes(link))
  );
}

function hasSameCode({ before, after }: Revision): boolean {
  const [old, now] = [before, after].map((entry) => {
    const { files, texts } = contentOf(entry);
    const code = texts.map((text) => [
      pastedDiffIn(text),
      snippetsIn(text),
      text.match(/https?:\/\/[\w./:%~-]*\w/g)?.sort(),
    ]);
    return { files, code };
  });
  return isDeepStrictEqual(old, now);
}
