import type { Room } from "../log/room.ts";
import type { Uses } from "./parts.ts";

/** A room keeps the cast, facts and rights that it opened with, and those were not chosen for outsiders. */
export const outsidersCame = async (
  { platformAt, sharedChannels }: Uses<"platformAt" | "sharedChannels">,
  { place }: Room,
): Promise<boolean> =>
  !place.shared &&
  !sharedChannels.includes(place.channel) &&
  ((await platformAt(place).isShared?.(place)) ?? false);

/** What its record and memory may still be written from. */
export const withoutBriefing = (room: Room): Room => ({ ...room, setup: { ...room.setup, briefing: [] } });
