import { setTimeout as sleep } from "node:timers/promises";
import { Rooms } from "../../src/core/log/rooms.ts";
import { checkPromises, type Thread } from "./checks.ts";
import { addSchedules, castRooms } from "./crowd.ts";
import { checkKept } from "./kept.ts";
import { brewMischief } from "./mischief.ts";
import { type Plan, setStage, type Stage } from "./stage.ts";
import { scriptModel } from "./voices.ts";

/** Lets rooms get under way between two big faults. */
const BREATH_MS = 700;

export const SHORT: Plan = {
  seed: 1,
  rooms: 11,
  kills: 2,
  repeats: 1,
  odds: 0.15,
  workers: 1,
  idleSeconds: 5,
  recheckSeconds: 60,
  mostSeconds: 150,
};

/** Plays the rooms through the faults, lets them come to their ends, and checks what is left. */
export async function soak(plan: Plan, onFault: (done: number, of: number) => void = () => {}) {
  const began = Date.now();
  const stage = await setStage(plan);
  try {
    scriptModel(stage);
    const faults = brewMischief(stage);
    const waiting = await castRooms(stage);
    await addSchedules(stage, 2 * faults.length);
    stage.startWorkers();

    const playing: Promise<void>[] = [];
    for (const [index, fault] of faults.entries()) {
      await stage.until(() => stage.workers.filter(({ ready }) => ready).length > plan.workers / 2);
      if (stage.isOver()) break;
      // The last fault finds every room begun.
      const starting = waiting.splice(0, Math.ceil(waiting.length / Math.max(1, faults.length - index - 2)));
      playing.push(
        ...starting.map((play, place) => sleep((2 * BREATH_MS * place) / starting.length).then(play)),
      );
      await sleep(BREATH_MS);
      await fault();
      onFault(index + 1, faults.length);
    }
    await Promise.all(playing);

    const rooms = new Rooms(stage.store.lists);
    // An edit or a deletion that was lost after End is found only at the slow pace of rechecking.
    await stage.until(
      async () => (await checkKept(stage))["erased words are gone"].length === 0,
      plan.recheckSeconds * 1000,
      1000,
    );
    await stage.until(async () => (await unfinished(stage, rooms)).length === 0, Infinity, 300);
    const late = await unfinished(stage, rooms);
    await Promise.all(stage.workers.map((worker) => worker.retire()));
    const threads = await threadsOf(stage, rooms);
    const promises = {
      "every room comes to its end": late,
      ...checkPromises(stage, threads),
      ...(await checkKept(stage)),
    };
    stage.count("posts", stage.chats.flatMap(({ posts }) => posts).length);
    stage.count("model calls", stage.model.requests.length);
    stage.count("seconds", Math.round((Date.now() - began) / 1000));
    return {
      broken: Object.fromEntries(Object.entries(promises).filter(([, problems]) => problems.length > 0)),
      tally: stage.tally,
      evidence: {
        threads,
        deeds: stage.deeds,
        blows: stage.blows,
        posts: stage.chats.flatMap(({ posts }) => posts),
        logs: stage.workers.flatMap(({ logs }) => logs),
      },
    };
  } finally {
    await stage.close();
  }
}

async function unfinished({ store, workers, chats, topics }: Stage, rooms: Rooms): Promise<string[]> {
  const left = workers.flatMap(({ ready }, index) => (ready ? [] : `worker ${index} is not up`));
  for (const topic of topics.scheduled)
    if (!chats.some(({ posts }) => posts.some(({ text }) => text.includes(topic))))
      left.push(`${topic} has not met`);
  for (const key of await store.lists.names("room:")) {
    const room = await rooms.read(key);
    if (room?.status !== "ended" || room.outbox.length > 0)
      left.push(`${key} is ${room?.status}, with ${room?.outbox.length} to post`);
  }
  if (await store.queue.depth()) left.push("jobs are still due");
  return left;
}

async function threadsOf({ store }: Stage, rooms: Rooms): Promise<Thread[]> {
  const keys = await store.lists.names("room:");
  return Promise.all(
    keys.map(async (key) => {
      const [, , channel, thread] = key.split("/");
      return { channel, thread, log: await rooms.entries(key) };
    }),
  );
}
