import { type Heard, type Logged, reachesPersonas } from "../log/entry.ts";
import { isHeard, type Line, type Room } from "../log/room.ts";

// What in a room's log calls on a format, and what calls it off.

/** Said to the room or to its personas, and neither to a person nor in passing. */
export const isForPersonas = (line: Line): line is Logged<Heard> => isHeard(line) && reachesPersonas(line.to);

/** The entry before which `stop`, a wrap-up or a new format has called everything off. */
export const cutOffOf = (room: Room): number => Math.max(room.since, room.stoppedAt, room.ending?.seq ?? 0);

/** Whether the host's reading of any of these lines has called off what began on them by the entry `from`. */
export const isCalledOff = (room: Room, seqs: number[] | undefined, from: number): boolean =>
  seqs?.some((seq) => (room.calledOff.get(seq) ?? 0) > from) ?? false;

/** Those of the present format. */
export const failuresIn = (room: Room): Room["failures"] =>
  room.failures.filter(({ seq }) => seq > room.since);
