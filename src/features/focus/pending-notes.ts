import { whileOpen } from "../../core/format/buttons.ts";
import { type Attachment, type Entry, type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import type { Uses } from "../../core/room/parts.ts";
import { intakeLock } from "../../core/room/thread-keys.ts";
import type { Step } from "../../core/steps/step.ts";
import { t } from "./lines.ts";

export type NotesParts = Uses<"store" | "rooms" | "platformAt" | "traitsAt">;

/** Notes that wait for their sender's yes. Their words are in `held`; `text`, which prompts hold, only says so. */
export type PendingNotes = Extract<Attachment, { kind: "text" }> & { held: string };

export const isPending = (file: Attachment): file is PendingNotes => "held" in file;

export const linesWithPendingNotes = (room: Room): Logged<Heard>[] =>
  room.talk.filter(
    (line): line is Logged<Heard> => isHeard(line) && line.attachments?.some(isPending) === true,
  );

export const SEND_NOTES = "send notes";
export const DROP_NOTES = "drop notes";

const previewKey = (seq: number): string => `preview:${seq}`;

const mayBeQuestion = (entry: Entry): boolean =>
  entry.type === "erased" ||
  (entry.type === "notice" && entry.buttons?.[0]?.command.startsWith(SEND_NOTES) === true);

/** Notes behind a link come after their message, and each new one must be shown too. */
const linkedMarks = (attachments: Attachment[]): string =>
  attachments.map((file) => (file.pointedAt && isPending(file) ? `/${file.name}` : "")).join("");

/** The entries that hold these lines' files, with each file changed. */
function withFilesChanged(
  log: Entry[],
  lines: Logged<Heard>[],
  change: (file: Attachment) => Attachment | [],
): Entry[] {
  return log.flatMap((entry) => {
    if (entry.type !== "heard" && entry.type !== "fetched") return [];
    const isOfLines = lines.some(({ seq }) => seq === (entry.type === "heard" ? entry.seq : entry.of));
    return isOfLines ? { ...entry, attachments: entry.attachments?.flatMap(change) } : [];
  });
}

const logFrom = ({ rooms }: NotesParts, room: Room, lines: Logged<Heard>[]): Promise<Entry[]> =>
  rooms.entries(room.key, (lines[0]?.seq ?? 1) - 1);

/** Shows each line's pending notes, word for word as a prompt would hold them. */
export const previewSteps = ({ traitsAt }: Uses<"traitsAt">, room: Room): Step[] =>
  linesWithPendingNotes(room).map(({ seq, author, attachments = [] }) => ({
    key: previewKey(seq) + linkedMarks(attachments),
    run() {
      const sources = { first: seq, last: seq };
      const documents = attachments.filter(isPending).map(({ name, held }) => ({ name, text: held }));
      if (traitsAt(room.place).inShell) {
        const notes = documents.map(({ text }) => text).join("\n\n");
        return { sources, entries: [notice(t("previewInShell", { notes }), { sources })] };
      }
      const text = t("preview", { name: author.name, files: documents.map(({ name }) => name) });
      const buttons = [
        { label: t("send"), command: `${SEND_NOTES} ${seq}` },
        { label: t("drop"), command: `${DROP_NOTES} ${seq}` },
      ].map(whileOpen);
      // Two entries, so that the question can lose its buttons after the notes are erased.
      return { sources, entries: [notice(text, { sources, buttons }), notice("", { sources, documents })] };
    },
  }));

export async function sendNotes(parts: NotesParts, room: Room, lines: Logged<Heard>[]): Promise<void> {
  const released = withFilesChanged(await logFrom(parts, room, lines), lines, (file) => {
    if (!isPending(file)) return file;
    const { held, ...rest } = file;
    return { ...rest, text: held };
  });
  await parts.rooms.revise(room.key, released);
}

/** Erases the lines' pending notes and their previews. Nothing else was made from them. */
export async function dropNotes(parts: NotesParts, room: Room, lines: Logged<Heard>[]): Promise<void> {
  const log = await logFrom(parts, room, lines);
  const platform = parts.platformAt(room.place);
  const keys = lines.map(({ seq }) => previewKey(seq));
  // A preview is logged just before its step's result. Only that is left once an edit has erased the preview's entry.
  const previews = log.flatMap((result, index) => {
    if (result.type !== "result" || !keys.includes(result.key.split("/")[0] ?? "") || result.failure)
      return [];
    // Its question goes too, where a post can be taken back. Elsewhere it stays, so as to lose its buttons.
    const question = log[index - 2];
    const takesQuestion = platform.retract && question?.at === result.at && mayBeQuestion(question);
    return log.slice(index - (takesQuestion ? 2 : 1), index);
  });
  for (const entry of log)
    if (entry.type === "delivery" && entry.messageId && previews.some(({ seq }) => seq === entry.of))
      await platform.retract?.(room.place, entry.messageId);
  await parts.store.oweScrub();
  await parts.rooms.revise(room.key, [
    ...previews.map(({ seq, at }): Entry => ({ type: "erased", seq, at })),
    ...withFilesChanged(log, lines, (file) => (isPending(file) ? [] : file)),
  ]);
  await parts.store.scrub();
}

/** For the wrap-up: what nobody has said yes to by then goes. */
export function dropSteps(parts: NotesParts, room: Room): Step[] {
  const last = linesWithPendingNotes(room).at(-1);
  if (!last) return [];
  const run = (): Promise<object> =>
    parts.store.lock(intakeLock(room.place), async () => {
      const now = await parts.rooms.read(room.key);
      const lines = now ? linesWithPendingNotes(now) : [];
      if (now && lines.length > 0) await dropNotes(parts, now, lines);
      return {};
    });
  return [{ key: `drop-held:${room.ending?.seq}:${last.seq}`, run }];
}
