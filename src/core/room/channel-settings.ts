import { channelPath, type Place } from "../../base/place.ts";
import type { Mode } from "../../cast/cast.ts";
import type { Store } from "../../store/store.ts";

/** What a moderator has set for one channel. */
export interface ChannelSettings {
  off?: boolean;
  party?: string;
  mode?: Mode;
  language?: string;
  documentLanguage?: string;
  rules?: string[];
  /** The name of one of the operator's repositories. */
  repository?: string;
}

const keyOf = (place: Place): string => `settings:${channelPath(place)}`;

export const channelSettings = async (store: Store, place: Place): Promise<ChannelSettings> =>
  (await store.values.get<ChannelSettings>(keyOf(place))) ?? {};

export async function changeChannelSettings(
  store: Store,
  place: Place,
  change: (settings: ChannelSettings) => ChannelSettings,
): Promise<ChannelSettings> {
  return (
    (await store.values.update<ChannelSettings>(keyOf(place), (settings = {}) => ({
      ...settings,
      ...change(settings),
    }))) ?? {}
  );
}
