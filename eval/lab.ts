import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { createServices } from "../src/app/services.ts";
import { createTelemetry } from "../src/app/telemetry.ts";
import { secrets } from "../src/base/common-settings.ts";
import type { Environment } from "../src/base/environment.ts";
import type { Place } from "../src/base/place.ts";
import { Problem } from "../src/base/problem.ts";
import { createInbox } from "../src/core/commands/inbox.ts";
import type { Services } from "../src/core/commands/verb.ts";
import type { Room } from "../src/core/log/room.ts";
import { roomKey } from "../src/core/log/rooms.ts";
import { STOP } from "../src/core/log/signals.ts";
import { formatOf } from "../src/core/room/plan.ts";
import { workRoom } from "../src/core/room/worker.ts";
import type { Upload } from "../src/material/upload.ts";
import type { Call, Caller, Tool } from "../src/models/call.ts";
import { createTerminal } from "../src/platforms/terminal/terminal.ts";
import type { ModelRequest } from "./stand-in.ts";

/** The product as `ask` runs it, with a store that is thrown away. Every call counts against one cap. */
export interface Lab {
  services: Services;
  /** Opens a room in a channel of its own. Resolves when the talk pauses, and throws if a turn failed. */
  open(words: string, uploads?: Upload[]): Promise<Room>;
  /** Says more there, in the same way. */
  say(room: Room, text: string): Promise<Room>;
  /** A call outside any room: a `voice` one is to the personas' model, a `record` one to the judge. */
  write(role: Call["role"], rules: string, task: string): Promise<string>;
  answer<T>(
    schema: z.ZodType<T>,
    role: Call["role"],
    rules: string,
    task: string,
    tools?: Tool[],
  ): Promise<T>;
  /** Works in a lab whose terminal is in this folder. What it spends counts here. */
  inFolder<T>(folder: string, work: (lab: Lab) => Promise<T>): Promise<T>;
  /** Every request to a model so far. */
  requests: ModelRequest[];
  spent(): Promise<{ dollars: number; tokens: number }>;
  close(): Promise<void>;
}

const LOOK_EVERY_MS = 15;
const STOP_MS = 100;
const GRACE_MS = 2_000;
const TOKENS_A_DOLLAR = 1_000_000;
const LEAST_CAP = 1e-9;
/** The plain prompt gets as much room as one of the crew. */
const REVIEWER_TOKENS = 8_000;

export async function openLab(environment: Environment, capDollars: number): Promise<Lab> {
  const folder = await mkdtemp(join(tmpdir(), "partyline-eval-"));
  // Someone is there to push back, so rooms stay open, and no record is paid for.
  const terminal = { ...createTerminal(folder), unattended: false };
  const requests: ModelRequest[] = [];
  const closing = new AbortController();
  const elsewhere = { dollars: 0, tokens: 0 };
  // A call off the reply path outlasts `stop`, and would complain that the store has gone.
  const destination = { write: (line: string) => closing.signal.aborted || process.stderr.write(line) };
  const services = await createServices(isolated(environment, folder, capDollars), {
    telemetry: createTelemetry({ level: "error", secrets: secrets(environment), destination }),
    platforms: [terminal],
    onFileProblems: () => {},
    onRequest: (body) => requests.push(structuredClone(body) as ModelRequest),
  });
  const { store, rooms, models, ledger } = services;
  await store.queue.start({ room: (job) => workRoom(services, job) }, () => true);
  const inbox = createInbox(services, terminal, AbortSignal.abort());
  const author = { id: "local", name: "Sam" };

  /** The rooms that are still at work. */
  const busy = new Set<string>();

  async function paused(place: Place): Promise<Room> {
    busy.add(roomKey(place));
    for (; ; await sleep(LOOK_EVERY_MS, undefined, closing)) {
      const room = await rooms.read(roomKey(place));
      if (!room) throw new Problem("No room opened.");
      const [failed] = room.failures;
      if (failed) throw new Problem(failed.failure ?? "A turn failed.");
      const steps = formatOf(services, room).next(room);
      if (steps.some(({ key }) => !room.results.has(key))) continue;
      busy.delete(room.key);
      return room;
    }
  }

  const callOf = (role: Call["role"], rules: string, task: string, tools?: Tool[]): [Call, Caller] => [
    {
      role,
      prompt: { rules, shared: [], task },
      tools,
      maxTokens: role === "voice" || tools ? REVIEWER_TOKENS : undefined,
    },
    { place: terminal.channel, opened: 0, signal: closing.signal },
  ];

  /** A call that is given up still writes to the ledger, so the store waits for it. */
  const calls: Promise<unknown>[] = [];
  function tracked<T>(call: Promise<T>): Promise<T> {
    calls.push(call);
    return call;
  }

  async function spent(): ReturnType<Lab["spent"]> {
    const { dollars, tokens } = (await ledger.spend(terminal.channel)).month;
    return { dollars: dollars + elsewhere.dollars, tokens: tokens + elsewhere.tokens };
  }

  return {
    services,
    async open(text, uploads = []) {
      const place = { ...terminal.channel, channel: randomUUID() };
      let refusal: string | undefined;
      const reply = async (post: { text: string; problem?: boolean }): Promise<void> => {
        if (post.problem) refusal = post.text;
      };
      await inbox.receive({ type: "command", id: randomUUID(), place, author, text, uploads, reply });
      if (refusal) throw new Problem(refusal);
      return paused({ ...place, thread: terminal.thread });
    },
    async say({ place }, text) {
      const id = randomUUID();
      await inbox.receive({
        type: "message",
        id,
        place,
        author,
        text,
        uploads: [],
        mentions: [],
        at: Date.now(),
      });
      return paused(place);
    },
    write: (...what) => tracked(models.write(...callOf(...what))),
    answer: (schema, ...what) => tracked(models.answer(schema, ...callOf(...what))),
    requests,
    spent,
    async inFolder(checkout, work) {
      const { dollars, tokens } = await spent();
      const left = Math.max(capDollars - dollars - tokens / TOKENS_A_DOLLAR, LEAST_CAP);
      const lab = await openLab(environment.in(checkout), left);
      try {
        return await work(lab);
      } finally {
        const there = await lab.spent();
        elsewhere.dollars += there.dollars;
        elsewhere.tokens += there.tokens;
        await lab.close();
      }
    },
    async close() {
      closing.abort();
      for (const key of busy) await rooms.append(key, [STOP.entry(undefined)], { wake: true });
      await Promise.allSettled(calls);
      if (busy.size > 0) await sleep(STOP_MS);
      await store.queue.drain(GRACE_MS);
      await store.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The operator's models, without their data, parties or limits. In a new store, the month's cap is the run's. */
const isolated = (environment: Environment, folder: string, capDollars: number): Environment =>
  environment.with({
    PARTY_LINKS: "off",
    PARTY_DATA_DIR: folder,
    PARTY_DATABASE_URL: "",
    PARTY_PATH: "",
    PARTY_WEB_SEARCH: "",
    PARTY_IDLE_MINUTES: "",
    PARTY_RATE_LIMIT: "10000",
    PARTY_CAP_ROOM: "off",
    PARTY_CAP_ROOM_TOKENS: "",
    PARTY_CAP_CHANNEL_DAY: "off",
    PARTY_CAP_CHANNEL_DAY_TOKENS: "",
    PARTY_CAP_MONTH: capDollars.toFixed(9),
    PARTY_CAP_MONTH_TOKENS: "",
  });
