import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { copyOf } from "../../material/copies.ts";
import { t } from "../../material/links/lines.ts";
import type { Upload } from "../../material/upload.ts";
import { isAside } from "./addressing.ts";
import { DeliveryError, type LinkedMessage, type Message, type Platform } from "./platform.ts";

const MOST_MESSAGES = 50;
const MOST_FILES = 10;

export interface Linked {
  /** The files of each message, or the one file of a page. */
  uploads: Upload[][];
  /** What was left out of it. */
  gap?: string;
}

/** A linked message and its thread. Only what everyone in the room can read already is ever looked at. */
export async function readLinkedMessage(
  platform: Platform,
  here: Place,
  target: LinkedMessage,
  link: string,
): Promise<Linked> {
  const { id, place } = target;
  const thread = place && { ...place, thread: place.thread ?? id };
  const isHere = thread?.thread === here.thread;
  const isInChannel = thread?.workspace === here.workspace && thread.channel === here.channel;
  if (!thread || !isInChannel || (thread.privacy === "private-thread" && !isHere))
    throw new Problem(t("elsewhere"));

  // The room has its own thread. On Discord, a message with no replies has none to read.
  const history =
    isHere && platform.findMessage
      ? []
      : await platform.history(thread, { withPersonas: true }).catch(noneIfGone);
  const listed = history.find((message) => message.id === id);
  const found = listed ?? (await platform.findMessage?.(thread, id));
  const linked = found === "ours" ? undefined : found;
  const others =
    isHere || (!found && id !== thread.thread) ? [] : history.filter((message) => message !== listed);
  const all = [...(linked ? [linked] : []), ...others].filter(({ text }) => !isAside(text));
  if (all.length === 0) throw new Problem(t("noMessage"));

  const distance = ({ at }: Message): number => Math.abs(at - (linked?.at ?? 0));
  const nearest = all.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_MESSAGES);
  const files = nearest.flatMap(({ uploads }) => uploads);
  const readable = new Set(files.slice(0, MOST_FILES));
  const isCut = all.length > nearest.length || files.length > readable.size;
  return {
    uploads: nearest
      .toSorted((a, b) => history.indexOf(a) - history.indexOf(b))
      .map((message) =>
        copyOf({
          ...message,
          uploads: message.uploads.filter((upload) => readable.has(upload)),
          link: message === linked ? link : message.link,
        }),
      ),
    gap: isCut ? t("threadTooLong", { link, most: MOST_MESSAGES, files: MOST_FILES }) : undefined,
  };
}

export function noneIfGone(error: unknown): Message[] {
  if (error instanceof DeliveryError && error.kind === "gone") return [];
  throw error;
}
