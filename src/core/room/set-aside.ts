import { ENGLISH } from "../../base/catalogue.ts";
import { sha256 } from "../../base/digest.ts";
import { type Place, threadPath } from "../../base/place.ts";
import { chatFormat } from "../../chat/chat.ts";
import { undone } from "../format/format.ts";
import { notice, type Opened } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { END } from "../log/signals.ts";
import { announce, type Step } from "../steps/step.ts";
import type { ThreadEvent } from "./catch-up.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";
import type { PlanParts } from "./plan.ts";
import type { Words } from "./posts.ts";
import { wrapUpSteps } from "./wrap-up.ts";

/** It reads only how the room opened, since the rest may be what kills the process. */
export async function setRoomAside({ rooms, store }: Uses<"rooms" | "store">, key: string): Promise<void> {
  const [first] = await store.lists.read<Partial<Opened>>(key, { upTo: 1 });
  const text = t.inWordsOf(first?.value.setup?.hostLanguage ?? ENGLISH)("setAside.room");
  await rooms.append(key, [{ type: "set-aside" }, notice(text)]);
}

/** No format is asked anything. The room can be wrapped up, and ends without a record if nobody does that. */
export function setAsideSteps(parts: PlanParts, room: Room): Step[] {
  if (room.status === "ended") return [];
  if (room.status === "ending") return undone(room, wrapUpSteps(parts, room, chatFormat));
  const end = announce(`idle:${room.seq}`, END.entry(undefined, "silent"), { type: "ended" });
  return [{ ...end, at: room.activeAt + parts.lifetimes.idleMs }];
}

/** The same whenever the event comes again, by replay or from its thread's history. */
export function eventName(event: ThreadEvent, thread: Place): string {
  const id = event.type === "closed" ? event.reason : event.id;
  // A later edit of the same message is another event, and may be the one that mends it.
  const version = event.type === "edit" ? `-${sha256(event.text).slice(0, 4)}` : "";
  return `event:${threadPath(thread)}/${event.type}-${id}${version}`;
}

export const skippedEvent = ({ type }: ThreadEvent): Words => ({
  text: t(type === "message" ? "setAside.message" : "setAside.change"),
  problem: true,
});
