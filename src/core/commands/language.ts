import { nearestLanguage } from "../../base/language.ts";
import type { Place } from "../../base/place.ts";
import type { Catalog } from "../../cast/cast.ts";
import { languageOfRoom, type Room } from "../log/room.ts";
import { type ChannelSettings, channelSettings } from "../room/channel-settings.ts";
import type { Platform } from "../room/platform.ts";
import type { Needs } from "./verb.ts";

interface Situation {
  place: Place;
  platform: Platform;
  channel: ChannelSettings;
  catalog: Catalog;
  room?: Room;
  /** Of the person who gave a command. */
  locale?: string;
}

/** The language of the host's lines. An open room keeps its own, whoever speaks in it. */
export async function hostLanguage(situation: Situation): Promise<string> {
  const { place, platform, channel, catalog, room, locale } = situation;
  if (room && room.status !== "ended") return languageOfRoom(room);
  return nearestLanguage(
    channel.language ??
      catalog.user.language ??
      room?.setup.hostLanguage ??
      (await platform.locale?.(place)) ??
      locale,
  );
}

/** The same for work that has not read the channel's settings, such as a job. */
export async function languageAt(
  place: Place,
  { store, library, viewOf, platformAt }: Needs<"store" | "library" | "viewOf" | "platformAt">,
  known: Pick<Situation, "room" | "locale"> = {},
): Promise<string> {
  const [channel, catalog] = await Promise.all([
    channelSettings(store, place),
    library.catalog(viewOf(place)),
  ]);
  return hostLanguage({ ...known, place, platform: platformAt(place), channel, catalog });
}
