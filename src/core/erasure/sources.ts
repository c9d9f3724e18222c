import { placedWordsOf } from "../../base/wording.ts";
import { linksToRead } from "../../material/links/addresses.ts";
import { type Attachment, type Entry, type Heard, type Logged } from "../log/entry.ts";
import { END } from "../log/signals.ts";
import type { CopyErasure, ErasureRequest } from "./request.ts";
import { isTypoRepair } from "./typo.ts";

/** An entry that people have taken back or changed, as against those that were made from it. */
export interface Revision {
  before: Entry;
  after: Entry;
  isTypo?: boolean;
}

const erased = (before: Entry): Revision => ({
  before,
  after: { type: "erased", seq: before.seq, at: before.at },
});

/** The entries of one thread's log that a request is about. */
export function revisionsIn(log: Entry[], request: ErasureRequest): Revision[] {
  const own = namedBy(log, request);
  const now = new Map(own.map(({ after }) => [after.seq, after]));
  const unlinked = log.filter((entry) => {
    const line = entry.type === "fetched" && now.get(entry.of);
    return line && !(line.type === "heard" && line.links?.includes(entry.link));
  });
  for (const { seq } of unlinked) now.delete(seq);
  const revisions = [...own.filter(({ before }) => now.has(before.seq)), ...unlinked.map(erased)];
  // What was made from a message was made from the files behind its links too.
  const holders = new Set(revisions.flatMap(({ before }) => (before.type === "fetched" ? before.of : [])));
  const unchanged = log.filter(({ seq }) => holders.has(seq) && !now.has(seq));
  return [...revisions, ...unchanged.map((entry) => ({ before: entry, after: entry }))];
}

function namedBy(log: Entry[], request: ErasureRequest): Revision[] {
  switch (request.type) {
    case "delete":
      return shownBy(log, request.messageId).map(erased);
    case "edit":
      return editsIn(log, request);
    case "person":
      return log.flatMap((entry) =>
        isBy(entry, request.id)
          ? erased(entry)
          : withFiles(entry, (file) =>
              file.pointedAt?.copyOf?.some(({ author }) => author?.id === request.id) ? undefined : file,
            ),
      );
    case "copy":
      return log.flatMap((entry) => withFiles(entry, (file) => copyAfter(file, request)));
    case "thread":
    case "forget":
      return [];
  }
}

export const sentName = (file: Attachment): string => (file.kind === "text" && file.sentAs) || file.name;

/** The entry with each of its files as `change` leaves it, if that changes any. */
function withFiles(before: Entry, change: (file: Attachment) => Attachment | undefined): Revision[] {
  if (before.type !== "heard" && before.type !== "fetched") return [];
  const files = before.attachments?.map(change) ?? [];
  if (files.every((file, index) => file === before.attachments?.[index])) return [];
  return [{ before, after: { ...before, attachments: files.filter((file) => file !== undefined) } }];
}

function copyAfter(file: Attachment, { sourceId, now }: CopyErasure): Attachment | undefined {
  const position = file.pointedAt?.copyOf?.findIndex(({ id }) => id === sourceId) ?? -1;
  if (position < 0) return file;
  if (!now) return undefined;
  if (position > 0 || !file.pointedAt?.isWords || file.kind !== "text")
    return now.files.includes(sentName(file)) ? file : undefined;
  if (file.text === now.text) return file;
  return now.isSeenThere && now.text ? { ...file, text: now.text } : undefined;
}

const cameIn = (entry: Entry, id: string): boolean =>
  (entry.type === "heard" || entry.type === "signal" || entry.type === "notice") && entry.messageId === id;

/** What a message holds: a person's words, or our post and any words of a command that it repeats. */
function shownBy(log: Entry[], id: string): Entry[] {
  const delivery = log.find((entry) => entry.type === "delivery" && entry.messageId === id);
  const post = delivery?.type === "delivery" ? log[delivery.of - 1] : undefined;
  const own = log.filter((entry) => cameIn(entry, id));
  return post && post.type !== "erased" ? [post, ...repeatedBy(post, log), ...own] : own;
}

/** A slash command or a form is no message, so the host's post in the same write is all that people can delete. */
export const repeatedBy = (post: Entry, log: Entry[]): Entry[] =>
  post.type === "notice"
    ? log.filter((entry) => entry.type === "heard" && entry.at === post.at && !entry.messageId)
    : [];

function editsIn(log: Entry[], edit: Extract<ErasureRequest, { type: "edit" }>): Revision[] {
  const signals = [...(edit.command?.signals ?? [])];
  return log
    .filter((entry) => cameIn(entry, edit.messageId))
    .flatMap((before) => {
      if (before.type !== "heard") {
        if (edit.command?.isSame) return [];
        const now = before.type === "signal" ? signals.shift() : undefined;
        const after = { ...before, ...now } as Entry;
        if (!now) return erased(before);
        return JSON.stringify(after) === JSON.stringify(before) ? [] : { before, after };
      }
      const text = edit.command?.line ?? withoutCommand(edit, before, log);
      const kept = before.attachments?.filter(
        (file) => file.pointedAt?.isAnswered || edit.files.includes(sentName(file)),
      );
      const { newFiles = [] } = edit;
      const attachments = newFiles.length > 0 ? [...(kept ?? []), ...newFiles] : kept;
      const hasItsFiles = newFiles.length === 0 && kept?.length === before.attachments?.length;
      if (text === before.text && hasItsFiles) return [];
      const links = before.to !== "nobody" && !before.author.bot ? linksToRead(text, attachments) : undefined;
      return {
        before,
        after: { ...before, text, attachments, links },
        isTypo: hasItsFiles && isTypoRepair(before.text, text),
      };
    });
}

/** Of a message that opened a room, only the topic at its end was logged. */
function withoutCommand(
  { text, topic = text }: { text: string; topic?: string },
  line: Logged<Heard>,
  log: Entry[],
): string {
  const opensRoom = log.some(
    (entry) =>
      entry.at === line.at && (entry.type === "opened" || (entry.type === "changed" && entry.setup.format)),
  );
  if (!opensRoom || line.earlier) return text;
  if (text.endsWith(line.text)) return line.text;
  const end = text.slice(placedWordsOf(text).at(-placedWordsOf(line.text).length)?.start);
  if (isTypoRepair(line.text, end)) return end;
  // "Meeting notes are useless" only looks like a command, and was logged whole.
  const [command] = text.split(topic);
  return command && line.text.startsWith(command) ? text : topic;
}

function isBy(entry: Entry, person: string): boolean {
  if (entry.type === "heard") return entry.author.id === person;
  // A vote or a card is theirs. `stop`, `next` and `end` stay, or the room would start up again.
  return entry.type === "signal" && entry.by?.id === person && entry.value !== undefined && !END.is(entry);
}
