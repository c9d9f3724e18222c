import { type Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { readAttachment } from "../../material/attachments.ts";
import type { Upload } from "../../material/upload.ts";
import { noteCopy } from "../erasure/copies.ts";
import type { UploadContext } from "../format/format.ts";
import type { Attachment, Setup } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { isAside } from "./addressing.ts";
import type { Utterance } from "./intake.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";

export interface FileReader {
  (upload: Upload, words: Utterance): Promise<Attachment>;
  /** No format reads files in its own way here. */
  isPlain: boolean;
  /** The room that the files are for, if it is there already. */
  room?: Room;
}
export type ReaderParts = Uses<"store" | "models" | "formats">;

/** The thread's intake waits for the call, so it cannot be left to hang. */
const CALL_MS = 90_000;

/**
 * Reads files for a room that is, or is about to be, set up so. A format with its own way of reading keeps
 * it for as long as `room` lasts, since people go on trusting what its host promised.
 */
export function fileReader(
  { store, models, formats }: ReaderParts,
  { place, setup }: { place: Place; setup: Setup },
  room: Room | undefined,
  mayCallModel = true,
): FileReader {
  const read = [setup.format, ...(room?.formats ?? [])]
    .map((name) => formats[name]?.readUpload)
    .find(Boolean);
  const readFile = async (upload: Upload, { message, author }: Utterance): Promise<Attachment> => {
    const origin = { place, messageId: message?.id };
    if (!read) {
      const copied = upload.pointedAt?.copyOf?.map(({ place, id }) => ({ place, messageId: id })) ?? [];
      for (const { guardUpload } of Object.values(formats))
        for (const each of [origin, ...copied]) await guardUpload?.(each);
      return readAttachment(upload);
    }
    const context: UploadContext = {
      ...origin,
      setup,
      async answer(schema, call) {
        if (!mayCallModel) throw new Problem(t("senderMayNotCall"));
        const opened = room?.opened.at ?? Date.now();
        return models.answer(schema, call, {
          place,
          opened,
          payers: [author],
          signal: AbortSignal.timeout(CALL_MS),
        });
      },
    };
    return read(upload, context);
  };
  const reader = async (upload: Upload, words: Utterance): Promise<Attachment> => {
    const { pointedAt } = upload;
    if (!pointedAt) return readFile(upload, words);
    const thread = { ...place, thread: place.thread ?? words.message?.id };
    // A thread that an opener has yet to start notes its copies as it grows.
    if (thread.thread) for (const source of pointedAt.copyOf ?? []) await noteCopy(store, thread, source);
    return { ...(await (pointedAt.isWords ? readWords(upload) : readFile(upload, words))), pointedAt };
  };
  return Object.assign(reader, { isPlain: !read, room });
}

/** A copied message is talk, which no format reads in a way of its own. */
async function readWords(upload: Upload): Promise<Attachment> {
  const words = await readAttachment(upload);
  if (words.kind === "text" && isAside(words.text)) throw new Problem(t("copyOfAside"));
  return words;
}
