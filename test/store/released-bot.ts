import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { vi } from "vitest";
import type { Spot } from "../fakes/chat.ts";
import { callWebRoom } from "../fakes/web.ts";
import { createWorld, type World } from "../scenarios/world.ts";
import { formatsGround, scriptFormats } from "./formats-model.ts";
import { FIXTURES } from "./released.ts";
import { visit } from "./visit.ts";

export type StoredRoom = ReturnType<typeof storedRoom>;

/** Where a `-formats` fixture's rooms are, by name, and when it was written. */
export const contentsOf = (fixture: string): { writtenAt: number; rooms: Record<string, Spot> } =>
  JSON.parse(readFileSync(new URL(`${fixture}.json`, FIXTURES), "utf8"));

/** The real bot on a copy of a `-formats` fixture, a minute after it was written. It moves the process's clock. */
export async function botOnFormats(fixture: string) {
  const { writtenAt, rooms } = contentsOf(fixture);
  const ground = formatsGround();
  vi.useFakeTimers({ toFake: ["Date"], now: writtenAt + 60_000, shouldAdvanceTime: true });
  const world = await createWorld(["web"], { env: ground.env });
  // Work that was cut off starts with the bot, so the model has its script before the data is there.
  scriptFormats(world.model);
  const database = brotliDecompressSync(readFileSync(new URL(`${fixture}.db.br`, FIXTURES)));
  const dataDir = join(world.folder, "released");
  mkdirSync(dataDir, { mode: 0o700 });
  writeFileSync(join(dataDir, "partyline.db"), database);
  await world.restart({ PARTY_DATA_DIR: dataDir });
  // The web room takes a request only once the old posts have come in.
  await world.chat.command({ channel: "general" }, "Sam", "who");
  await world.settled();
  // A room at rest is not looked at until something happens in it. Another bot's remark asks for nothing.
  for (const spot of Object.values(rooms)) await world.chat.say(spot, "Deploy Bot", "ok", { bot: true });
  await world.settled();
  return {
    world,
    callsAtStart: [...world.model.requests],
    room: (name: string) => storedRoom(world, rooms[name], writtenAt),
    async close() {
      await world.close();
      ground.remove();
      vi.useRealTimers();
    },
  };
}

function storedRoom(world: World, spot: Spot, writtenAt: number) {
  const acts = visit(world, spot);
  const earlierCalls = world.model.requests.length;
  const posts = () => world.postsIn(spot).filter(({ at }) => at > writtenAt);
  const get = (path: string) => callWebRoom(world.webAddress(), "GET", path);

  /** The files of the room's record, as the Records panel serves them. */
  async function recordFiles() {
    const listed = (await (await get(`/channels/${spot.channel}/records`)).json()) as {
      files: { name: string; path: string }[];
    }[];
    const files = listed.flatMap((record) => record.files);
    return Promise.all(files.map(async ({ name, path }) => ({ name, text: await (await get(path)).text() })));
  }

  return {
    ...acts,
    spot,
    /** What the release posted. */
    oldPosts: () => world.postsIn(spot).filter(({ at }) => at <= writtenAt),
    /** What has been posted since. */
    posts,
    shown: () =>
      posts()
        .map(({ text }) => text)
        .join("\n"),
    speakers: () =>
      posts()
        .map(({ speaker }) => speaker)
        .filter((name) => name !== "Party"),
    file: (name: RegExp) => posts().findLast(({ file }) => file && name.test(file.name))?.file?.text,
    /** The prompts for personas since this visit began. */
    prompts: () =>
      world.model.requests
        .slice(earlierCalls)
        .filter(({ speakers }) => speakers.length > 0)
        .map(({ text }) => text),
    /** The newest request that asks for this field. */
    askedFor: (field: string) =>
      world.model.requests.slice(earlierCalls).findLast(({ fields }) => fields.includes(field))?.text,
    told: async (command: string) => (await world.answer({ channel: spot.channel }, command)).text,
    recordFiles,
    /** Ends the room, and resolves to the record that is posted. */
    async end() {
      const before = world.postsIn(spot).length;
      await acts.end();
      return (await world.posted(spot, ({ file }) => file?.name.endsWith("record.md"), before)).file!.text;
    },
  };
}
