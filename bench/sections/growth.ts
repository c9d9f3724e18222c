import { cpSync } from "node:fs";
import type { Place } from "../../src/base/place.ts";
import type { Room } from "../../src/core/log/room.ts";
import { roomKey, Rooms } from "../../src/core/log/rooms.ts";
import { markOpen } from "../../src/core/room/thread-keys.ts";
import { readRecurrence } from "../../src/features/schedule/recurrence.ts";
import { addSchedule } from "../../src/features/schedule/schedules.ts";
import { Memory } from "../../src/memory/memory.ts";
import type { Store } from "../../src/store/store.ts";
import { folderOf } from "../harness/folder.ts";
import { inTurn, median, range } from "../harness/measuring.ts";
import { INSTANT } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { pastTalk, roomIn, withStore } from "../harness/stored-rooms.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { remark } from "../inputs/prose.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const BASE = { rooms: 100, history: 20, "memory entries": 1000, schedules: 100 };
type Sizes = typeof BASE;

const STARTS = 3;
/** Slack's burst, so that pacing holds none of them up. */
const TURNS_A_START = 8;
const SCHEDULES_A_CHANNEL = 10;
const DAY_MS = 24 * 60 * 60_000;

interface Trial {
  name: string;
  dataDir: string;
  /** The one that holds the memory entries. */
  channel: string;
  starts: number[];
  catchUps: number[];
  turns: number[];
}

export const measure = (): Promise<Table[]> =>
  onStage(["Slack"], INSTANT, async (stage) => {
    const sample = await Thread.in(stage.chat);
    await sample.command("team is a week long enough for a trial?");
    await sample.posts(5, byPersona);
    await stage.stop();
    const sampleDir = stage.settings.PARTY_DATA_DIR;

    const variants = Object.entries(BASE).map(([name, size]) => ({
      name,
      sizes: { ...BASE, [name]: size * 10 },
    }));
    const trials = await inTurn([{ name: "", sizes: BASE }, ...variants], async ({ name, sizes }) => {
      const dataDir = (stage.settings.PARTY_DATA_DIR = folderOf());
      cpSync(sampleDir, dataDir, { recursive: true });
      const channel = await withStore(stage, async (store) =>
        fill(stage, store, await roomIn(store, sample.channel), sizes),
      );
      return { name, dataDir, channel, starts: [], catchUps: [], turns: [] };
    });
    // By turns, so that a slow spell on the machine falls on all alike.
    for (const trial of range(STARTS).flatMap(() => trials)) await run(stage, trial);
    return tablesOf(trials);
  });

async function run(stage: Stage, trial: Trial): Promise<void> {
  stage.settings.PARTY_DATA_DIR = trial.dataDir;
  await stage.start();
  trial.starts.push(stage.bot.readyMs);
  const readyAt = Date.now();
  await stage.atRest();
  trial.catchUps.push(Date.now() - readyAt);
  for (const at of range(TURNS_A_START)) {
    const thread = new Thread(stage.chat, trial.channel);
    await thread.say(`@Mary ${remark(`turn ${at}`)}`);
    trial.turns.push(await thread.msUntil(1, byPersona));
  }
  await stage.stop();
}

/** Every room is open, and has a thread in the fake Slack. Resolves to the channel with the memory. */
async function fill({ chat }: Stage, store: Store, sample: Room, sizes: Sizes): Promise<string> {
  const newChannel = async (): Promise<Place> => ({
    ...sample.place,
    channel: await chat.channel(),
    thread: undefined,
  });
  const rooms = new Rooms(store.lists);
  const talk = pastTalk(sample, sizes.history, 1);
  await Promise.all(
    range(sizes.rooms).map(async () => {
      const place = await newChannel();
      place.thread = await chat.say(place, "Sam", "A topic");
      await rooms.append(roomKey(place), [{ ...sample.opened, place }, ...talk]);
      await markOpen(store, place, Date.now());
      await store.queue.wake(roomKey(place), Date.now() + DAY_MS);
    }),
  );

  const when = await readRecurrence("0 10 1 6 *", async () => "UTC");
  for (const place of await inTurn(range(sizes.schedules / SCHEDULES_A_CHANNEL), newChannel)) {
    for (const at of range(SCHEDULES_A_CHANNEL))
      await addSchedule(store, {
        place,
        by: sample.opened.by,
        party: "installed",
        topic: `Topic ${at}`,
        when,
      });
  }

  const place = await newChannel();
  const facts = range(sizes["memory entries"]).map((at) => ({ type: "fact", text: remark(`fact ${at}`) }));
  await new Memory(store).add(place, facts);
  return place.channel;
}

function tablesOf([base, ...larger]: Trial[]): Table[] {
  const ratio = (trial: Trial, of: "starts" | "turns"): number => median(trial[of]) / median(base[of]);
  return [
    targets(
      larger.flatMap((trial) => [
        figure(`10x the ${trial.name}: start-up`, ratio(trial, "starts"), "x", { atMost: 1.2 }),
        figure(`10x the ${trial.name}: a turn`, ratio(trial, "turns"), "x", { atMost: 1.2 }),
      ]),
    ),
    [
      ["Store", "Start-up", "Reading what it missed", "A turn"],
      ...[base, ...larger].map(({ name, starts, catchUps, turns }) => [
        name ? `10x the ${name}` : "Base",
        ...[starts, catchUps, turns].map((times) => show(median(times), "ms")),
      ]),
    ],
  ];
}
