import { Hono } from "hono";
import { language } from "../../base/catalogue.ts";
import { nearestLanguage, switchLanguage } from "../../base/language.ts";
import type { Place } from "../../base/place.ts";
import type { Persona } from "../../cast/cast.ts";
import type { Library } from "../../cast/library.ts";
import { shownScene, shownWords } from "../../cast/shown-words.ts";
import { MemoryChanges } from "../../core/erasure/memory-changes.ts";
import { roomKey } from "../../core/log/rooms.ts";
import { channelSettings } from "../../core/room/channel-settings.ts";
import type { Uses } from "../../core/room/parts.ts";
import type { Remembered } from "../../memory/remembered.ts";
import { documentsOf } from "../../record/view.ts";
import type { Directory } from "./directory.ts";
import { serveDocument } from "./guard.ts";
import { memoryEntries } from "./memory-entries.ts";
import { placeOf } from "./places.ts";
import { missing, personIn, conversationIn } from "./requests.ts";
import {
  type Belongings,
  type Cast,
  type CastCard,
  type ChannelMemory,
  type Cost,
  isOpenAction,
  type MemoryEntry,
  type PastRecord,
  type RoomState,
} from "./wire.ts";

export interface PanelParts extends Uses<"store" | "rooms" | "memory" | "records" | "ledger"> {
  library: Library;
}

const MOST_MEMORIES = 500;
const MOST_RECORDS = 50;

const cardOf = ({ code, name, icon, title }: Persona): CastCard => ({
  code,
  name,
  icon,
  title: shownWords(title),
});

/** What the page shows of a channel beside its messages. It only reads: every change is a command. */
export function panelsApi(
  { store, rooms, library, memory, records, ledger }: PanelParts,
  directory: Directory,
): Hono {
  const api = new Hono();

  api.use(async (context, next) => {
    const place = placeOf(conversationIn(context));
    const chosen =
      (await channelSettings(store, place)).language ??
      (await library.catalog({ place, personal: true })).user.language;
    if (chosen) switchLanguage(nearestLanguage(chosen));
    await next();
  });

  api.get("/cast", async (context) => {
    const place = placeOf(conversationIn(context));
    const person = await personIn(context, directory);
    const catalog = await library.catalog({ place, person, personal: true });
    const { party = "" } = await channelSettings(store, place);
    const first = catalog.findParty(party) ?? catalog.defaultParty;
    const parties = [first, ...catalog.parties.filter(({ id }) => id !== first.id)];
    return context.json({
      language: language(),
      parties: parties.map(({ id, name, scene, members }) => ({
        id,
        name,
        scene: shownScene(scene),
        members: members.map(cardOf),
      })),
      personas: catalog.personas.map(cardOf),
    } satisfies Cast);
  });

  const shown = async (place: Place, all: Remembered[]): Promise<MemoryEntry[]> =>
    memoryEntries(all, await library.catalog({ place, personal: true }));

  api.get("/threads/:thread/belongings", async (context) => {
    const place = placeOf(conversationIn(context));
    const all = await memory.list(place);
    // As the deletion itself will work it out.
    const changes = new MemoryChanges(all, { type: "thread", place });
    changes.threadDeleted(roomKey(place));
    return context.json({
      records: (await records.list(place)).filter((record) => record.place.thread === place.thread).length,
      remembered: (await shown(place, all)).filter(({ id }) => changes.erasedWords.has(id)),
    } satisfies Belongings);
  });

  api.get("/threads/:thread/room", async (context) => {
    const room = await rooms.readRecent(roomKey(placeOf(conversationIn(context))));
    return context.json({
      status: room?.opened.origin === "guest" ? undefined : room?.status,
    } satisfies RoomState);
  });

  api.get("/memory", async (context) => {
    const place = placeOf(conversationIn(context));
    const all = await shown(place, await memory.list(place));
    const entries = all.filter((entry, index) => index >= all.length - MOST_MEMORIES || isOpenAction(entry));
    return context.json({
      on: await memory.isOn(place),
      entries: entries.reverse(),
      total: all.length,
    } satisfies ChannelMemory);
  });

  api.get("/cost", async (context) => {
    const place = placeOf(conversationIn(context));
    const room = place.thread ? await rooms.readRecent(roomKey(place)) : undefined;
    const spend = await ledger.spend(place, room?.opened.at);
    if (!room) return context.json((place.thread ? spend.room : spend.channelDay) satisfies Cost);
    // Unlike the spend, this leaves out what is only reserved for the calls under way.
    const { dollars } = await ledger.room(place, room.opened.at);
    return context.json({ dollars, tokens: spend.room.tokens } satisfies Cost);
  });

  async function filesOf(place: Place, at: number): Promise<PastRecord["files"]> {
    const record = await records.get(place, at);
    return (record ? documentsOf(record) : []).map(({ name, text }, index) => ({
      name,
      size: Buffer.byteLength(text),
      path: `/channels/${place.channel}/threads/${place.thread}/records/${at}/${index}`,
    }));
  }

  api.get("/records", async (context) => {
    const listed = (await records.list(placeOf(conversationIn(context)))).slice(0, MOST_RECORDS);
    const past = listed.map(async ({ place, openedAt: at, title, party }): Promise<PastRecord> => {
      return { thread: place.thread ?? "", title, party, at, files: await filesOf(place, at) };
    });
    return context.json(await Promise.all(past));
  });

  api.get("/threads/:thread/records/:at/:index", async (context) => {
    const record = await records.get(placeOf(conversationIn(context)), Number(context.req.param("at")));
    const document = record && documentsOf(record)[Number(context.req.param("index"))];
    if (!document) throw missing("record");
    return serveDocument(context, document.name, document.text);
  });

  return api;
}
