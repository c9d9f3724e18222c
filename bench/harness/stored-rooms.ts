// Writes straight into a bot's store, where talking it all in would take hours.
import type { NewEntry } from "../../src/core/log/entry.ts";
import type { Room } from "../../src/core/log/room.ts";
import { Rooms } from "../../src/core/log/rooms.ts";
import { openStore } from "../../src/store/open.ts";
import type { Store } from "../../src/store/store.ts";
import { prose } from "../inputs/prose.ts";
import { range } from "./measuring.ts";
import type { Stage } from "./stage.ts";

export async function withStore<T>(
  { settings }: Pick<Stage, "settings">,
  work: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await openStore({ dataDir: settings.PARTY_DATA_DIR });
  return work(store).finally(() => store.close());
}

/** The room that the bot itself opened in this channel. */
export async function roomIn(store: Store, channel: string): Promise<Room> {
  const key = (await store.lists.names("room:")).find((name) => name.includes(`/${channel}/`));
  const room = key && (await new Rooms(store.lists).read(key));
  if (!room) throw new Error(`The store has no room in ${channel}`);
  return room;
}

/** A person and a persona by turns, to follow the room's entry `after`. With ids, they would be looked for and erased. */
export function pastTalk({ opened, setup }: Room, messages: number, after: number): NewEntry[] {
  const entries: NewEntry[] = [];
  for (const at of range(messages / 2)) {
    const { code, name, icon } = setup.cast[at % setup.cast.length];
    const [question, answer] = [prose(30, `question ${at}`), prose(80, `answer ${at}`)];
    const of = after + entries.length + 2;
    entries.push(
      { type: "heard", author: opened.by, text: question, to: "nobody" },
      { type: "said", speaker: { code, name, icon }, text: answer },
      { type: "result", key: `turn:${of}:${code}` },
      { type: "delivery", of, part: 0, state: "sending", last: true },
      { type: "delivery", of, part: 0, state: "sent", last: true },
    );
  }
  return entries;
}
