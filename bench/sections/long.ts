import { Rooms } from "../../src/core/log/rooms.ts";
import { inTurn, median, range, sum } from "../harness/measuring.ts";
import { INSTANT, tokensSent } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { pastTalk, roomIn, withStore } from "../harness/stored-rooms.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { remark } from "../inputs/prose.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const LENGTHS = [500, 5000];
/** Enough for older talk to be folded into the summary at least once in each room. */
const TURNS = { batches: 3, each: 15 };

/** In the web room, which has no pacing to hold up a run of turns in one thread. */
export const measure = (): Promise<Table[]> =>
  onStage(["web"], INSTANT, async (stage) => {
    const rooms = await inTurn(LENGTHS, async (messages) => ({
      messages,
      thread: await longThread(stage, messages),
      times: [] as number[],
      tokens: [] as number[],
    }));
    // The first turn has the whole past summarised, which a room that grew by talking did along the way.
    for (const { thread } of rooms) await turn(thread, -1).then(() => stage.afterLull());

    for (const { thread, times, tokens } of range(TURNS.batches).flatMap(() => rooms)) {
      stage.model.requests.length = 0;
      times.push(...(await inTurn(range(TURNS.each), (at) => turn(thread, times.length + at))));
      await stage.afterLull();
      tokens.push(tokensSent(stage.model.requests));
    }

    const [short, long] = rooms.map(({ messages, times, tokens }) => {
      return { messages, ms: median(times), tokens: sum(tokens) / times.length };
    });
    return [
      targets([
        figure("A turn at 5,000 messages against 500: time", long.ms / short.ms, "x", { atMost: 1.5 }),
        figure("A turn at 5,000 messages against 500: tokens", long.tokens / short.tokens, "x", {
          atMost: 1.5,
        }),
      ]),
      [
        ["Messages", "A turn", "Tokens a turn"],
        ...[short, long].map(({ messages, ms, tokens }) => [show(messages), show(ms, "ms"), show(tokens)]),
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
