import { type Heard, type Logged, reachesPersonas } from "../core/log/entry.ts";
import { isHeard, type Room } from "../core/log/room.ts";
import { MORE, RESUME } from "../core/log/signals.ts";

/** After a pause this long, a remark is no longer part of people's exchange. */
const EXCHANGE_GAP_MS = 10 * 60_000;
const LOOK_BACK = 60;

/** Whether the personas should answer a message, or only hear it. */
export function wantsAnswer(room: Room, line: Logged<Heard>): boolean {
  if (line.earlier || !reachesPersonas(line.to)) return false;
  return line.to !== "room" || !(room.setup.quiet || peopleAreTalking(room, line));
}

/**
 * People are talking to each other once one has addressed another, or two have gone back and forth,
 * and until someone calls on the personas again or the exchange dies down.
 */
function peopleAreTalking(room: Room, line: Logged<Heard>): boolean {
  const end = room.talk.lastIndexOf(line);
  const calledAt =
    room.signals.findLast((signal) => signal.seq < line.seq && (MORE.is(signal) || RESUME.is(signal)))?.seq ??
    0;
  let later = line;
  let changesOfSpeaker = 0;
  for (const earlier of room.talk.slice(Math.max(0, end - LOOK_BACK), end).reverse()) {
    if (!isHeard(earlier) || earlier.to === "nobody") continue;
    if (earlier.earlier || earlier.seq < calledAt || later.at - earlier.at > EXCHANGE_GAP_MS) return false;
    // Someone whom nobody has answered is back with the personas once they ask a question.
    if (
      earlier.to === "person" &&
      (earlier.author.id !== line.author.id || changesOfSpeaker > 0 || !/[?？]/.test(line.text))
    )
      return true;
    if (earlier.to !== "room" && earlier.to !== "person") return false;
    if (earlier.author.id !== later.author.id) changesOfSpeaker++;
    if (changesOfSpeaker === 2) return true;
    later = earlier;
  }
  return false;
}
