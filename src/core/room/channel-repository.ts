import type { Place } from "../../base/place.ts";
import type { Repository } from "../../material/operator-repositories.ts";
import { channelSettings } from "./channel-settings.ts";
import type { Uses } from "./parts.ts";

export const mayReadRepositories = ({ sharedChannels }: Uses<"sharedChannels">, place: Place): boolean =>
  !place.shared || sharedChannels.includes(place.channel);

/** It is looked up for each use, so that a room loses it as soon as its channel does. */
export async function channelRepository(
  parts: Uses<"store" | "repositories" | "sharedChannels">,
  place: Place,
): Promise<Repository | undefined> {
  if (parts.repositories.length === 0 || !mayReadRepositories(parts, place)) return undefined;
  const { repository } = await channelSettings(parts.store, place);
  return parts.repositories.find(({ name }) => name === repository);
}
