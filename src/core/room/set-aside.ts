import { sha256 } from "../../base/digest.ts";
import { type Place, threadPath } from "../../base/place.ts";
import { chatFormat } from "../../chat/chat.ts";
import { undone } from "../format/format.ts";
import { notice } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { announce, type Step } from "../steps/step.ts";
import type { ThreadEvent } from "./catch-up.ts";
import type { Uses } from "./parts.ts";
import type { PlanParts } from "./plan.ts";
import type { Words } from "./posts.ts";
import { wrapUpSteps } from "./wrap-up.ts";

const ROOM_NOTICE = [
  "This room is set aside, because Partyline crashed repeatedly while working on it. What was said is kept, and you can still edit or delete it.",
  "`@Party end` posts the record, without the room's files. To carry on, open a new room with less material.",
].join("\n");

/** It does not read the room, since that may be what kills the process. */
export async function setRoomAside({ rooms }: Uses<"rooms">, key: string): Promise<void> {
  await rooms.append(key, [{ type: "set-aside" }, notice(ROOM_NOTICE)]);
}

/** No format is asked anything. The room can be wrapped up, and ends without a record if nobody does that. */
export function setAsideSteps(parts: PlanParts, room: Room): Step[] {
  if (room.status === "ended") return [];
  if (room.status === "ending") return undone(room, wrapUpSteps(parts, room, chatFormat));
  const end = announce(
    `idle:${room.seq}`,
    { type: "signal", name: "end", value: "silent" },
    { type: "ended" },
  );
  return [{ ...end, at: room.activeAt + parts.lifetimes.idleMs }];
}

/** The same whenever the event comes again, by replay or from its thread's history. */
export function eventName(event: ThreadEvent, thread: Place): string {
  const id = event.type === "closed" ? event.reason : event.id;
  // A later edit of the same message is another event, and may be the one that mends it.
  const version = event.type === "edit" ? `-${sha256(event.text).slice(0, 4)}` : "";
  return `event:${threadPath(thread)}/${event.type}-${id}${version}`;
}

export function skippedEvent({ type }: ThreadEvent): Words {
  const crashed = "is set aside, because Partyline crashed repeatedly while taking it in.";
  const text =
    type === "message"
      ? `A message here ${crashed} Nobody has heard it: send it again, with fewer or smaller files.`
      : `An edit or deletion here ${crashed} Partyline still holds the old words: the operator can remove them with \`partyline data erase\`.`;
  return { text, problem: true };
}
