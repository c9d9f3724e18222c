import { placedWordsOf } from "../../base/wording.ts";
import type { Entry, Heard, Logged } from "../log/entry.ts";
import { END } from "../log/signals.ts";
import type { ErasureRequest } from "./request.ts";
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
  switch (request.type) {
    case "delete":
      return shownBy(log, request.messageId).map(erased);
    case "edit":
      return editsIn(log, request);
    case "person":
      return log.filter((entry) => isBy(entry, request.id)).map(erased);
    case "thread":
    case "forget":
      return [];
  }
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
  const entries = [...(edit.commitments?.entries ?? [])];
  return log
    .filter((entry) => cameIn(entry, edit.messageId))
    .flatMap((before) => {
      if (before.type !== "heard") {
        if (edit.commitments?.isTypo) return [];
        const now = entries.shift();
        const after = { ...before, ...now } as Entry;
        if (!now) return erased(before);
        return JSON.stringify(after) === JSON.stringify(before) ? [] : { before, after };
      }
      const text = withoutCommand(edit.text, before, log);
      const attachments = before.attachments?.filter((file) =>
        edit.files.includes((file.kind === "text" && file.sentAs) || file.name),
      );
      const hasItsFiles = attachments?.length === before.attachments?.length;
      if (text === before.text && hasItsFiles) return [];
      return {
        before,
        after: { ...before, text, attachments },
        isTypo: hasItsFiles && isTypoRepair(before.text, text),
      };
    });
}

/** Of a message that opened a room, only the topic at its end was logged. */
function withoutCommand(text: string, line: Logged<Heard>, log: Entry[]): string {
  const opensRoom = log.some(
    (entry) =>
      entry.at === line.at && (entry.type === "opened" || (entry.type === "changed" && entry.setup.format)),
  );
  if (!opensRoom || line.earlier) return text;
  if (text.endsWith(line.text)) return line.text;
  const topic = text.slice(placedWordsOf(text).at(-placedWordsOf(line.text).length)?.start);
  return isTypoRepair(line.text, topic) ? topic : text;
}

function isBy(entry: Entry, person: string): boolean {
  if (entry.type === "heard") return entry.author.id === person;
  // A vote or a card is theirs. `stop`, `next` and `end` stay, or the room would start up again.
  return entry.type === "signal" && entry.by?.id === person && entry.value !== undefined && !END.is(entry);
}
