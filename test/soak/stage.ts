import { EventEmitter } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../../src/store/open.ts";
import type { FakeChat, Spot } from "../fakes/chat.ts";
import { startFakeDiscord } from "../fakes/discord/discord.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { startPostgres } from "../fakes/postgres.ts";
import { startFakeSlack } from "../fakes/slack/slack.ts";
import { type Sabotage, Worker } from "./fleet.ts";

export interface Plan {
  seed: number;
  rooms: number;
  kills: number;
  /** How often each of the other big faults comes. */
  repeats: number;
  /** The odds that an event, a post or a model call meets a small fault. */
  odds: number;
  /** The odds that an event in a thread is lost, also while all else is well. */
  losses?: number;
  /** With more than one, they share a Postgres. */
  workers: number;
  idleSeconds: number;
  /** How long erased words may take to go, once people have done. */
  recheckSeconds: number;
  /** The run stops by then, and has failed if it was not done. */
  mostSeconds: number;
  sabotage?: Sabotage;
}

/** Something that a person did in a room that they had seen open. */
export interface Deed {
  kind: "message" | "oversized" | "command" | "edit" | "deletion" | "thread-deletion" | "channel-deletion";
  spot: Spot;
  id: string;
  text: string;
  at: number;
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** The fakes, the data, the workers once they are started, and the notes that the checks go by. */
export async function setStage(plan: Plan) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-soak-"));
  const [model, slack, discord, postgres] = await Promise.all([
    startFakeModel(),
    startFakeSlack(),
    startFakeDiscord(),
    plan.workers > 1 ? startPostgres() : undefined,
  ]);
  // Discord drops a repeated nonce for some minutes, and an outage can last longer.
  discord.world.remembersNonces = false;
  const chats: FakeChat[] = [slack, discord];
  const dataDir = join(folder, "data");
  const databaseUrl = await postgres?.newDatabase();
  const store = await openStore({ dataDir, databaseUrl });
  const workers: Worker[] = [];
  const endsAt = Date.now() + plan.mostSeconds * 1000;
  const tally: Record<string, number> = {};

  function startWorkers() {
    for (let index = 0; index < plan.workers; index++) {
      // Two hear all of the Discord server's events, and a third none.
      const shard = (discord.world.shardOf(2) + Number(index >= 2)) % 2;
      const env = {
        ...model.env,
        ...slack.env,
        ...discord.env,
        PARTY_DATA_DIR: dataDir,
        ...(databaseUrl && { PARTY_DATABASE_URL: databaseUrl, PARTY_DISCORD_SHARDS: `${shard}/2` }),
        PARTY_IDLE_MINUTES: String(plan.idleSeconds / 60),
        PARTY_RATE_LIMIT: "10000",
        PARTY_CAP_ROOM: "100",
        PARTY_CAP_PERSON_DAY: "1000",
        PARTY_CAP_CHANNEL_DAY: "1000",
        PARTY_CAP_MONTH: "10000",
      };
      workers.push(new Worker(env, folder, plan.sabotage));
    }
  }

  return {
    plan,
    model,
    slack,
    discord,
    chats,
    store,
    workers,
    startWorkers,
    cutDatabase: postgres && (() => postgres.dropConnections(databaseUrl!)),
    /** Tells of each `event` handed over, `post` accepted and model `call`, just as it happens. */
    moments: new EventEmitter(),
    deeds: [] as Deed[],
    /** The word that is planted in each channel, by the channel's id. */
    markers: new Map<string, string>(),
    /** The words in the topics of scheduled meetings, and of rooms that were asked for by `/party`. */
    topics: { scheduled: [] as string[], slashed: [] as string[] },
    /** The words that people took back after End, and those of the decisions that they left standing. */
    words: { erased: [] as string[], decided: [] as string[] },
    /** When work in flight was lost for a good reason. */
    blows: [] as number[],
    tally,
    count: (what: string, amount = 1) => void (tally[what] = (tally[what] ?? 0) + amount),
    isOver: () => Date.now() > endsAt,
    /** Resolves to what `look` finds, or to nothing when the time is up. */
    async until<T>(look: () => T | Promise<T>, mostMs = Infinity, everyMs = 50) {
      const last = Math.min(endsAt, Date.now() + mostMs);
      for (;;) {
        const found = await look();
        if (found || Date.now() > last) return found || undefined;
        await sleep(everyMs);
      }
    },
    async close() {
      await Promise.all(workers.map((worker) => worker.retire()));
      await Promise.all([store.close(), model.close(), slack.close(), discord.close()]);
      await postgres?.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
