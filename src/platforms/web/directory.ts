import { nearestLanguage } from "../../base/language.ts";
import { foldName } from "../../base/names.ts";
import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Values } from "../../store/store.ts";
import type { Events } from "./events.ts";
import { t } from "./lines.ts";
import { nextId, webKey } from "./places.ts";
import { type Channel, FIRST_CHANNEL, OWNER_ID } from "./wire.ts";

export const MODERATOR = "moderator";
const GENERAL: Channel = { id: FIRST_CHANNEL, name: FIRST_CHANNEL };

/** The web room's channels, and the name of the person whose machine it is. */
export class Directory {
  readonly #values: Values;
  readonly #events: Events;
  #locale?: { tag?: string };

  constructor(values: Values, events: Events) {
    this.#values = values;
    this.#events = events;
  }

  async owner(): Promise<Person> {
    const name = await this.#values.get<string>(webKey("name"));
    return { id: OWNER_ID, name: name ?? t("unnamedOwner"), roles: [MODERATOR] };
  }

  async rename(name: string): Promise<void> {
    await this.#values.set(webKey("name"), name);
    this.#events.emit({ type: "home" });
  }

  /** That of the browser that was last here. It is stored, for the schedules and reminders after a restart. */
  async locale(): Promise<string | undefined> {
    const known = this.#locale ?? { tag: await this.#values.get<string>(webKey("locale")) };
    return (this.#locale ??= known).tag;
  }

  async noteLocale(tag: string | undefined): Promise<void> {
    if (!tag || nearestLanguage(tag) === nearestLanguage(await this.locale())) return;
    this.#locale = { tag };
    await this.#values.set(webKey("locale"), tag);
  }

  async channels(): Promise<Channel[]> {
    return [GENERAL, ...((await this.#values.get<Channel[]>(webKey("channels"))) ?? [])];
  }

  async has(id: string): Promise<boolean> {
    return (await this.channels()).some((channel) => channel.id === id);
  }

  async addChannel(name: string): Promise<Channel> {
    const channel = { id: nextId(), name };
    await this.#changeChannels((added) => {
      const twin = [GENERAL, ...added].find((other) => foldName(other.name) === foldName(name));
      if (twin) throw new Problem(t("channelExists", { name: twin.name }));
      return [...added, channel];
    });
    return channel;
  }

  async removeChannel(id: string): Promise<void> {
    if (id === GENERAL.id) throw new Problem(t("firstChannelStays"));
    await this.#changeChannels((added) => added.filter((channel) => channel.id !== id));
  }

  async #changeChannels(change: (added: Channel[]) => Channel[]): Promise<void> {
    await this.#values.update<Channel[]>(webKey("channels"), (added = []) => change(added));
    this.#events.emit({ type: "home" });
  }
}
