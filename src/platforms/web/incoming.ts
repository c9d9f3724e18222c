import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Upload } from "../../material/upload.ts";
import type { Message } from "../../room/platform.ts";
import { placeOf } from "./places.ts";
import { sizeOf, type Stored } from "./threads.ts";
import type { SentFile } from "./wire.ts";

export function uploadOf(file: SentFile): Upload {
  const size = sizeOf(file);
  return {
    name: file.name,
    size,
    async read(maxBytes) {
      if (size > maxBytes) throw new Problem(`${file.name} is too large: send a smaller file.`);
      return Buffer.from(file.base64, "base64");
    },
  };
}

/** A link holds no token, because records are passed on. A browser that has been here remembers it. */
export const linkTo = (origin: string, { channel, thread, id }: Stored): string =>
  `${origin}/#/${channel}/${thread}/${id}`;

/** A person's message as the core reads it. */
export function messageOf(stored: Stored, author: Person, origin: string): Message {
  const { id, channel, thread, at, text, replyTo, mentions = [] } = stored;
  return {
    id,
    place: placeOf(id === thread ? { channel } : stored),
    author,
    at,
    text,
    mentions,
    uploads: stored.files.map(uploadOf),
    replyTo,
    link: linkTo(origin, stored),
  };
}
