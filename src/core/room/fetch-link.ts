import { Problem } from "../../base/problem.ts";
import { unlessAborted } from "../../base/unless-aborted.ts";
import { asLabel } from "../../cast/label.ts";
import { readUploads } from "../../material/attachments.ts";
import type { FileSpace } from "../../material/file-space.ts";
import { leadsToCode } from "../../material/links/addresses.ts";
import { readOnGitHub } from "../../material/links/github.ts";
import { type Fetching, LINK_MS, MOST_LINKS } from "../../material/links/limits.ts";
import { t } from "../../material/links/lines.ts";
import type { Upload } from "../../material/upload.ts";
import { StoreFailure } from "../../store/store.ts";
import type { Fetched, Heard, Logged } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { fileReader, type ReaderParts } from "./file-reader.ts";
import { type Linked, readLinkedMessage } from "./linked-message.ts";
import type { Uses } from "./parts.ts";

export type LinkParts = ReaderParts & Uses<"rooms" | "links" | "platformAt" | "sharedChannels">;

interface Reading {
  room: Room;
  line: Logged<Heard>;
  space: FileSpace;
  signal: AbortSignal;
}

export const unreadLink = ({ seq }: Logged<Heard>, link: string, reason: string): Fetched => ({
  type: "fetched",
  of: seq,
  link,
  unread: [t("unread", { link: asLabel(link, 200), reason })],
  isCode: leadsToCode(link),
});

/** What is behind one link, read as the room reads a file that was sent with the message; or why it is not. */
export async function fetchLink(
  parts: LinkParts,
  reading: Reading,
  link: string,
  position: number,
): Promise<Fetched> {
  const { room, line, space } = reading;
  if (!parts.links.isOn) return unreadLink(line, link, t("off"));
  if (position >= MOST_LINKS) return unreadLink(line, link, t("tooMany", { most: MOST_LINKS }));

  const deadline = AbortSignal.timeout(LINK_MS);
  const signal = AbortSignal.any([reading.signal, deadline]);
  const tooSlow = (): string => t("tooSlow", { seconds: LINK_MS / 1000 });
  const inTime = <T>(work: Promise<T>): Promise<T> =>
    unlessAborted(work, signal).catch((error: unknown) => {
      throw deadline.aborted ? new Problem(tooSlow()) : error;
    });
  try {
    const { uploads, gap } = await inTime(follow(parts, room, link, { signal, reserve: space.reserve }));
    const read = fileReader(parts, room, room);
    const words = { ...line, uploads: [], message: line.messageId ? { id: line.messageId } : undefined };
    const timed = (upload: Upload): Upload => ({ ...upload, read: (most) => inTime(upload.read(most)) });
    const outcomes = await unlessAborted(
      Promise.all(
        uploads.map((files) =>
          readUploads(files.map(timed), (upload) => read(upload, words), { space, isPlain: read.isPlain }),
        ),
      ),
      reading.signal,
    );
    const attachments = outcomes.flatMap((outcome) => outcome.attachments);
    const problems = [...outcomes.flatMap((outcome) => outcome.problems), ...(gap ? [gap] : [])];
    if (problems.length === 0) return { type: "fetched", of: line.seq, link, attachments };
    // Any file of a linked message may be the code that was meant.
    const isCode = leadsToCode(link) || attachments.length > 0;
    return { type: "fetched", of: line.seq, link, attachments, unread: problems, isCode };
  } catch (error) {
    if (reading.signal.aborted || error instanceof StoreFailure) throw error;
    return unreadLink(line, link, error instanceof Problem ? error.message : t("unparsable"));
  }
}

async function follow(parts: LinkParts, { place }: Room, link: string, fetching: Fetching): Promise<Linked> {
  const platform = parts.platformAt(place);
  const message = await platform.messageAt?.(link, place);
  if (message) return readLinkedMessage(platform, place, message, link);

  const { hosts, gitHub } = parts.links;
  const now = { ...place, shared: place.shared || (await platform.isShared?.(place)) };
  const withheld = now.shared === true && !parts.sharedChannels.includes(place.channel);
  const { readPage } = await import("../../material/links/page.ts");
  const upload = await (readOnGitHub(gitHub, link, now, fetching) ??
    readPage(link, { hosts, withheld }, fetching));
  return { uploads: [[{ ...upload, pointedAt: { link } }]] };
}
