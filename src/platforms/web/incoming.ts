import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Message } from "../../core/room/platform.ts";
import type { Upload } from "../../material/upload.ts";
import { t } from "./lines.ts";
import { placeOfMessage } from "./places.ts";
import type { StoredMessage, Threads } from "./threads.ts";
import type { SentFile } from "./wire.ts";

export const uploadOf = (name: string, size: number, load: () => Promise<SentFile | undefined>): Upload => ({
  name,
  size,
  async read(maxBytes) {
    if (size > maxBytes) throw new Problem(t("fileTooLarge", { name }));
    const file = await load();
    if (!file) throw new Problem(t("fileDeleted", { name }));
    return Buffer.from(file.base64, "base64");
  },
});

/** A link holds no token, because records are passed on. A browser that has been here remembers it. */
export const linkTo = (origin: string, { channel, thread, id }: StoredMessage): string =>
  `${origin}/#/${channel}/${thread}/${id}`;

/** A person's message as the core reads it. */
export function toMessage(
  stored: StoredMessage,
  author: Person,
  { threads, origin }: { threads: Threads; origin: () => string },
): Message {
  const { id, at, text, replyTo, topicBox, mentions = [] } = stored;
  return {
    id,
    place: placeOfMessage(stored, id),
    author,
    at,
    text,
    mentions,
    uploads: stored.files.map(({ name, size }, index) => ({
      ...uploadOf(name, size, () => threads.file(stored, id, index)),
      discard: () => threads.discardFile(stored, id, index),
    })),
    replyTo,
    topicBox,
    link: linkTo(origin(), stored),
  };
}
