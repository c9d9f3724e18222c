import { unlearnedAfter } from "../../memory/learn.ts";
import { abridge } from "../log/abridge.ts";
import { RECENT_LINES, type Room } from "../log/room.ts";
import type { Uses } from "./parts.ts";
import { formatOf } from "./plan.ts";
import { awaitsRemake } from "./wrap-up.ts";

/** For a room in which no step is running: takes out of memory the summarised lines that no step to come will read. */
export function letGoOfOldTalk(parts: Uses<"formats" | "rooms">, room: Room): void {
  const isPlain = room.status === "open" && room.formats.length === 1 && !room.setAside;
  if (!isPlain || room.summaries.length === 0 || room.unread.length > 0 || awaitsRemake(room)) return;
  const reads = formatOf(parts, room).readsBack?.(room);
  if (!reads) return;
  const most = Math.min(unlearnedAfter(room), (room.talk.at(-RECENT_LINES)?.seq ?? 0) - 1);
  const summary = room.summaries.findLast(({ seq, sources }) => seq <= reads.after && sources.last <= most);
  if (summary && summary.sources.last > (room.abridged?.upTo ?? 0))
    parts.rooms.replace(room, abridge(room, summary, reads.cited));
}
