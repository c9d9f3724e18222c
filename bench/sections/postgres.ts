import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../../src/store/open.ts";
import { skipPostgres, startPostgres, type TestPostgres } from "../../test/fakes/postgres.ts";
import { talkFor, withCrowd } from "../harness/crowd.ts";
import { folderOf } from "../harness/folder.ts";
import { inTurn, p95, range, until } from "../harness/measuring.ts";
import { narrowed, options } from "../harness/options.ts";
import { delayFigures } from "../harness/own-delay.ts";
import { remark } from "../inputs/prose.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const SECONDS = 60;
const TARGET_MS = 100;
const BURST = { rooms: 100, times: 10, apartMs: 300 };

interface Result {
  figures: string[][];
  cost: string[];
}

const RUNS = {
  one: (postgres: TestPostgres, url: string) => crowd(postgres, url, 1, "One process"),
  three: (postgres: TestPostgres, url: string) => crowd(postgres, url, 3, "Three processes"),
  burst,
};

export async function measure(): Promise<Table[]> {
  if (skipPostgres) return [[["Skipped"], ["PostgreSQL is not installed."]]];
  const postgres = await startPostgres(["fsync=on", "shared_preload_libraries=pg_stat_statements"]);
  try {
    const results = await inTurn(narrowed<keyof typeof RUNS>(["one", "three", "burst"]), async (name) => {
      const url = await postgres.newDatabase();
      await postgres.sql(url, "CREATE EXTENSION pg_stat_statements");
      return RUNS[name](postgres, url);
    });
    return [
      targets(results.flatMap(({ figures }) => figures)),
      [["For each", "Statements", "Commits that write", "Our CPU time"], ...results.map(({ cost }) => cost)],
    ];
  } finally {
    await postgres.close();
  }
}

/** Gives a function that tells what the server has done since, as an average over so many `times`. */
async function startCounting(
  postgres: TestPostgres,
  url: string,
): Promise<(times: number) => Promise<string[]>> {
  // Only a transaction that writes or notifies takes a number.
  const count = async (): Promise<number[]> => {
    const sql = "SELECT SUM(calls), pg_snapshot_xmax(pg_current_snapshot()) FROM pg_stat_statements";
    return Object.values((await postgres.sql(url, sql))[0]).map(Number);
  };
  const before = await count();
  return async (times) => (await count()).map((total, at) => show((total - before[at]) / times));
}

/** Slack hands each event to the next process in turn. The one Discord server is on one process's shard. */
const crowd = (postgres: TestPostgres, url: string, count: number, name: string): Promise<Result> =>
  withCrowd(
    async (stage, talking) => {
      const costOf = await startCounting(postgres, url);
      const cpuBefore = stage.cpuMs();
      const { delays } = await talkFor(options.seconds ?? SECONDS, stage, talking);
      const cpuMs = (stage.cpuMs() - cpuBefore) / delays.length;
      return {
        figures: delayFigures(name, delays, TARGET_MS),
        cost: [
          `Turn, with its background work: ${name.toLowerCase()}`,
          ...(await costOf(delays.length)),
          show(cpuMs, "ms"),
        ],
      };
    },
    range(count).map((shard) => ({ PARTY_DATABASE_URL: url, PARTY_DISCORD_SHARDS: `${shard}/${count}` })),
  );

/** The store alone: every room gets a message in the same instant, and its job starts and reads it. */
async function burst(postgres: TestPostgres, databaseUrl: string): Promise<Result> {
  const { queue, lists, ...store } = await openStore({ dataDir: folderOf(), databaseUrl });
  const delays: number[] = [];
  let sentAt = 0;
  async function room({ key }: { key: string }): Promise<undefined> {
    await lists.read(key, { last: 1 });
    delays.push(performance.now() - sentAt);
  }
  async function sendToAll(round: number): Promise<void> {
    const wanted = delays.length + BURST.rooms;
    const message = { id: `message ${round}`, value: remark(`burst ${round}`) };
    sentAt = performance.now();
    await Promise.all(range(BURST.rooms).map((at) => lists.append(`room:${at}`, [message], { wake: true })));
    await until("every room's job", () => delays.length >= wanted);
    await sleep(BURST.apartMs);
  }
  try {
    await queue.start({ room }, () => true);
    // Opens the connections.
    await sendToAll(-1);
    delays.length = 0;
    const costOf = await startCounting(postgres, databaseUrl);
    await inTurn(range(BURST.times), sendToAll);
    const name = "The store alone, 100 in one instant: message to job, p95";
    return {
      figures: [figure(name, p95(delays), "ms", { atMost: TARGET_MS })],
      cost: ["Message and its job, in the store alone", ...(await costOf(delays.length)), "n/a"],
    };
  } finally {
    await store.close();
  }
}
