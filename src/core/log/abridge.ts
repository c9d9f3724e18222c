import type { Entry, Logged, Summary } from "./entry.ts";
import { isSaid, type Line, type Room, topicLine } from "./room.ts";
import { MORE, STOP } from "./signals.ts";

/**
 * A copy of the room without the lines that `summary` stands for. Those stay that prompts still show or that the room
 * still points to, and those in `cited`. Whoever holds the room itself keeps all of it.
 */
export function abridge(room: Room, summary: Logged<Summary>, cited: number[]): Room {
  const upTo = summary.sources.last;
  const needed = new Set([
    ...[room.talk[0], topicLine(room), room.talk.findLast(isSaid)].map((line) => line?.seq),
    ...[...room.live.values()].map(({ messageId }) => room.messages.get(messageId)?.seq),
    ...room.unfetched.keys(),
    ...cited,
    ...room.talk.filter(hasFiles).map(({ seq }) => seq),
  ]);
  const stays = (seq: number): boolean => seq > upTo || needed.has(seq);
  const talk = room.talk.filter(({ seq }) => stays(seq));
  return {
    ...ownCollections(room),
    abridged: {
      upTo,
      at: room.talk.findLast(({ seq }) => seq <= upTo)?.at ?? 0,
      lines: (room.abridged?.lines ?? 0) + room.talk.length - talk.length,
    },
    talk,
    summaries: room.summaries.filter(({ seq }) => seq >= summary.seq),
    links: new Map([...room.links].filter(([seq]) => stays(seq))),
    messages: new Map([...room.messages].filter(([, { seq }]) => stays(seq))),
  };
}

const hasFiles = (line: Line): boolean =>
  Boolean((line.type === "heard" ? line.attachments : line.documents)?.length);

/** The fold changes a room's collections in place, so two rooms must share none. */
function ownCollections(room: Room): Room {
  const copyOf = (value: unknown): unknown => {
    if (value instanceof Map) return new Map(value);
    return value instanceof Set ? new Set(value) : Array.isArray(value) ? value.slice() : value;
  };
  return { ...room, ...Object.fromEntries(Object.entries(room).map(([key, value]) => [key, copyOf(value)])) };
}

const OF_ORDINARY_TALK = new Set<Entry["type"]>([
  "heard",
  "read",
  "fetched",
  "handled",
  "said",
  "notice",
  "result",
  "summary",
  "recalled",
  "left-out",
  "delivery",
  "updated",
]);

/** Whether an abridged room can take this entry. After any other, such as `end`, it may need all its lines. */
export function isOrdinaryTalk(entry: Entry): boolean {
  if (entry.type === "signal") return MORE.is(entry) || STOP.is(entry);
  return entry.type === "changed" ? !entry.setup.format : OF_ORDINARY_TALK.has(entry.type);
}
