import { listOf } from "../../base/wording.ts";
import { type Entry, type Heard, type Logged, notice } from "../log/entry.ts";
import { isHeld, linesWithHeldFiles } from "../log/held.ts";
import type { Room } from "../log/room.ts";
import type { Step } from "../steps/step.ts";
import type { Uses } from "./parts.ts";
import { intakeLock } from "./thread-keys.ts";

// Notes that wait for a yes belong to the room and not to its format, so they wait through a `switch` too.

export type HeldParts = Uses<"store" | "rooms" | "platformAt" | "traitsAt">;

export const SEND_NOTES = "send notes";
export const DROP_NOTES = "drop notes";

const READ_FIRST =
  "Contact details and some names are masked by their shape, which misses others: read it for any that are left.";

const previewKey = (seq: number): string => `preview:${seq}`;

/** Shows each line's held files, word for word as a prompt would hold them. */
export const previewSteps = ({ traitsAt }: HeldParts, room: Room): Step[] =>
  linesWithHeldFiles(room).map(({ seq, author, attachments = [] }) => ({
    key: previewKey(seq),
    run() {
      const sources = { first: seq, last: seq };
      const documents = attachments.filter(isHeld).map(({ name, held }) => ({ name, text: held }));
      if (traitsAt(room.place).inShell) {
        const texts = documents.map(({ text }) => text).join("\n\n");
        const text = `This is what would be sent to the model:\n\n${texts}\n\nNothing of these notes was sent. ${READ_FIRST} To send it, run the command again with --yes.`;
        return { sources, entries: [notice(text, { sources })] };
      }
      const names = listOf(documents.map(({ name }) => name));
      const text = `${author.name}, the model has seen nothing of your notes. What it would be sent is below, in ${names}. ${READ_FIRST}`;
      const buttons = [
        { label: "Yes, send it", command: `${SEND_NOTES} ${seq}` },
        { label: "No, drop it", command: `${DROP_NOTES} ${seq}` },
      ];
      return { sources, entries: [notice(text, { sources, documents, buttons })] };
    },
  }));

export function releaseHeld({ rooms }: HeldParts, room: Room, lines: Logged<Heard>[]): Promise<void> {
  const released = lines.map((line) => ({
    ...line,
    attachments: line.attachments?.map((file) => {
      if (!isHeld(file)) return file;
      const { held, ...rest } = file;
      return { ...rest, text: held };
    }),
  }));
  return rooms.revise(room.key, released);
}

/** Erases the lines' held files and their previews. Nothing else was made from them. */
export async function dropHeld(parts: HeldParts, room: Room, lines: Logged<Heard>[]): Promise<void> {
  const keys = lines.map(({ seq }) => previewKey(seq));
  const log = await parts.rooms.entries(room.key, lines[0]?.seq);
  // A preview is logged just before its step's result, which outlasts it if an edit has erased it already.
  const previews = log.filter((_, index) => {
    const next = log[index + 1];
    return next?.type === "result" && keys.includes(next.key) && !next.failure;
  });
  for (const entry of log)
    if (entry.type === "delivery" && entry.messageId && previews.some(({ seq }) => seq === entry.of))
      await parts.platformAt(room.place).retract?.(room.place, entry.messageId);
  await parts.rooms.revise(room.key, [
    ...previews.map(({ seq, at }): Entry => ({ type: "erased", seq, at })),
    ...lines.map((line) => ({ ...line, attachments: line.attachments?.filter((file) => !isHeld(file)) })),
  ]);
  await parts.store.scrub();
}

/** For the wrap-up: what nobody has said yes to by then goes. */
export function dropHeldSteps(parts: HeldParts, room: Room): Step[] {
  const last = linesWithHeldFiles(room).at(-1);
  if (!last) return [];
  const run = (): Promise<object> =>
    parts.store.lock(intakeLock(room.place), async () => {
      const now = await parts.rooms.read(room.key);
      const lines = now ? linesWithHeldFiles(now) : [];
      if (now && lines.length > 0) await dropHeld(parts, now, lines);
      return {};
    });
  return [{ key: `drop-held:${room.ending?.seq}:${last.seq}`, run }];
}
