import { Rooms } from "../../src/core/log/rooms.ts";
import { inTurn, middleMean, range, sum } from "../harness/measuring.ts";
import { INSTANT, tokensSent } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { pastTalk, roomIn, withStore } from "../harness/stored-rooms.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { remark } from "../inputs/prose.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const LENGTHS = [500, 2000, 5000];
const TARGET = { atMost: 1.2 };
/** Enough for older talk to be folded into the summary twice in each room. */
const TURNS = { batches: 6, each: 15, warming: 60 };

/** In the web room, which has no pacing to hold up a run of turns in one thread. */
export const measure = (): Promise<Table[]> =>
  onStage(["web"], INSTANT, async (stage) => {
    const rooms = await inTurn(LENGTHS, async (messages) => ({
      messages,
      thread: await longThread(stage, messages),
      times: [] as number[],
      tokens: [] as number[],
      cpuMs: [] as number[],
    }));
    // The first turn has the whole past summarised, which a room that grew by talking did along the way.
    for (const { thread } of rooms) await turn(thread, -1).then(() => stage.afterLull());

    // Or the room that goes first would pay for the code to warm up.
    const warming = await (await Thread.in(stage.chat)).openRoom();
    await inTurn(range(TURNS.warming), (at) => turn(warming, at));
    await stage.afterLull();

    for (const { thread, times, tokens, cpuMs } of range(TURNS.batches).flatMap(() => rooms)) {
      const cpuBefore = stage.cpuMs();
      stage.model.requests.length = 0;
      times.push(...(await inTurn(range(TURNS.each), (at) => turn(thread, times.length + at))));
      await stage.afterLull();
      tokens.push(tokensSent(stage.model.requests));
      cpuMs.push(stage.cpuMs() - cpuBefore);
    }

    const results = rooms.map(({ messages, times, tokens, cpuMs }) => ({
      messages,
      ms: middleMean(times),
      cpuMs: sum(cpuMs) / times.length,
      tokens: sum(tokens) / times.length,
    }));
    const [short, ...longer] = results;
    return [
      targets(
        longer.flatMap(({ messages, ms, tokens }) => {
          const name = `A turn at ${show(messages)} messages against ${show(short.messages)}`;
          return [
            figure(`${name}: time`, ms / short.ms, "x", TARGET),
            figure(`${name}: tokens`, tokens / short.tokens, "x", TARGET),
          ];
        }),
      ),
      [
        ["Messages", "A turn", "Our CPU time", "Tokens a turn"],
        ...results.map(({ messages, ms, cpuMs, tokens }) => [
          show(messages),
          show(ms, "ms"),
          show(cpuMs, "ms"),
          show(tokens),
        ]),
      ],
    ];
  });

async function turn(thread: Thread, number: number): Promise<number> {
  await thread.say(`@Mary ${remark(`turn ${number}`)}`);
  return thread.msUntil(1, byPersona);
}

async function longThread(stage: Stage, messages: number): Promise<Thread> {
  const thread = await Thread.in(stage.chat);
  await thread.command("team is a week long enough for a trial?");
  await thread.posts(5, byPersona);
  await stage.stop();
  await withStore(stage, async (store) => {
    const room = await roomIn(store, thread.channel);
    await new Rooms(store.lists).append(room.key, pastTalk(room, messages, room.seq));
  });
  await stage.start();
  return thread;
}
