import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "../../base/place.ts";
import { messageOf, Problem } from "../../base/problem.ts";
import { DAY_MS } from "../../base/time.ts";
import { asLabel } from "../../cast/label.ts";
import { inThread } from "../../core/commands/request.ts";
import type { Services } from "../../core/commands/verb.ts";
import type { Room } from "../../core/log/room.ts";
import { roomKey } from "../../core/log/rooms.ts";
import { STOP } from "../../core/log/signals.ts";
import { dropTranscript } from "../../core/room/expiry.ts";
import { RoomRunner } from "../../core/room/room-runner.ts";
import { type Answer, answerOf } from "./answer.ts";
import type { AgentPlatform } from "./platform.ts";
import { logQuestion, type Question } from "./questions.ts";

/** Only a thread with such an id is ours, so a caller cannot reach a room that `ask` has left to be resumed. */
const ID = /^mcp-[0-9a-f]{12}$/;
/** A transcript holds the project's files, and is kept only so that it can be followed up. */
const LONGEST_KEPT_MS = 7 * DAY_MS;
/** Calls that are cut off need a moment to give back what they reserved under the caps. */
const CLOSING_MS = 1_500;

/** A room that is left for this reason is stopped. One that is left because we close is only interrupted. */
const CANCELLED = Symbol("cancelled");

/** One tool call's patience. */
export interface Waiting {
  /** The caller has cancelled. */
  signal: AbortSignal;
  /** When it must have an answer, whole or not. */
  until: number;
  onProgress: (line: string) => void;
}

interface Run {
  leaving: AbortController;
  notes: string[];
  /** Resolves once its question is in the log. */
  logged: Promise<void>;
  answer: Promise<Answer>;
}

/** The rooms that a coding agent has opened in one folder. Each runs until it is done, whether or not a call waits. */
export class AgentRooms {
  readonly #services: Services;
  readonly #platform: AgentPlatform;
  readonly #runner: RoomRunner;
  readonly #keptMs: number;
  readonly #runs = new Map<string, Run>();
  readonly #swept: Promise<void>;
  #isClosing = false;

  private constructor(services: Services, platform: AgentPlatform, runner: RoomRunner) {
    this.#services = services;
    this.#platform = platform;
    this.#runner = runner;
    this.#keptMs = Math.min(services.lifetimes.transcriptMs, LONGEST_KEPT_MS);
    this.#swept = this.#dropExpired().catch((error: unknown) => this.#report(error));
  }

  static async open(services: Services, platform: AgentPlatform): Promise<AgentRooms> {
    // The caller reads every turn, so a record would only cost it time. It could also change the channel's decisions.
    const formats = Object.entries(services.formats).map(
      ([name, format]) => [name, { ...format, leavesNoRecord: true }] as const,
    );
    const runner = await RoomRunner.start({ ...services, formats: Object.fromEntries(formats) });
    return new AgentRooms(services, platform, runner);
  }

  /** Puts a question to a new room, or to the one called `id`. */
  async ask(
    id: string | undefined,
    question: Question & { notes: string[] },
    waiting: Waiting,
  ): Promise<Answer> {
    const room = id === undefined ? undefined : await this.#roomCalled(id);
    const thread = id ?? `mcp-${randomBytes(6).toString("hex")}`;
    const earlier = this.#runs.get(thread);
    if (earlier?.leaving.signal.aborted) await earlier.answer.catch(() => {});
    waiting.signal.throwIfAborted();
    if (this.#runs.has(thread))
      throw new Problem(`That room is still answering. Call wait_for_party with room "${thread}" first.`);
    const place = this.#placeOf(thread);
    const run = this.#start(thread, question.notes, async (leaving) => {
      // A process that ended while the room did has left that to finish.
      if (room?.status === "ending") await this.#runner.run(room.key, leaving);
      await logQuestion(question, place, this.#platform, this.#services);
    });
    return this.#await(thread, run, waiting);
  }

  /** The answer to a room's newest question. Work that an earlier process left is taken up again. */
  async wait(id: string, waiting: Waiting): Promise<Answer> {
    if (!this.#runs.has(id)) await this.#roomCalled(id);
    return this.#await(id, this.#runs.get(id) ?? this.#start(id, [], async () => {}), waiting);
  }

  /** Cuts off every model call. What is unfinished stays in the log, for `wait` in the next process. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const runs = [...this.#runs.values()];
    for (const { leaving } of runs) leaving.abort();
    const ended = Promise.allSettled([this.#swept, ...runs.map(({ answer }) => answer)]);
    await Promise.race([ended, sleep(CLOSING_MS, undefined, { ref: false })]);
    await this.#services.store.queue.drain(CLOSING_MS / 5);
    await this.#services.store.close();
  }

  #placeOf(thread: string): Place {
    return { ...this.#platform.channel, thread };
  }

  async #roomCalled(id: string): Promise<Room> {
    await this.#swept;
    const room = ID.test(id) ? await this.#services.rooms.read(roomKey(this.#placeOf(id))) : undefined;
    if (room) return room;
    throw new Problem(
      `This folder has no room "${asLabel(id)}", or it has expired. Call ask_party to open one.`,
    );
  }

  #start(thread: string, notes: string[], log: (leaving: AbortSignal) => Promise<void>): Run {
    const leaving = new AbortController();
    if (this.#isClosing) leaving.abort();
    const logged = log(leaving.signal);
    const answer = logged
      .then(() => this.#work(thread, leaving.signal))
      .then(() => this.#answer(thread, { isRunning: false, notes }))
      .finally(() => this.#runs.delete(thread));
    // There may be no call waiting by then.
    answer.catch((error: unknown) => error instanceof Problem || this.#report(error));
    const run = { leaving, notes, logged, answer };
    this.#runs.set(thread, run);
    return run;
  }

  async #answer(thread: string, state: Parameters<typeof answerOf>[2]): Promise<Answer> {
    return answerOf(this.#services, await this.#roomCalled(thread), state);
  }

  async #await(thread: string, run: Run, { signal, until, onProgress }: Waiting): Promise<Answer> {
    const { progress } = this.#platform;
    const waited = new AbortController();
    progress.on(thread, onProgress);
    try {
      await run.logged;
      onProgress(`Room ${thread} is at work`);
      const patience = { signal: AbortSignal.any([signal, waited.signal]) };
      const timeUp = sleep(Math.max(0, until - Date.now()), undefined, patience).catch(() => undefined);
      const whole = await Promise.race([run.answer, timeUp]);
      if (whole) return whole;
      if (signal.aborted) run.leaving.abort(CANCELLED);
      signal.throwIfAborted();
      return await this.#answer(thread, { isRunning: true, notes: run.notes });
    } finally {
      waited.abort();
      progress.off(thread, onProgress);
    }
  }

  async #work(thread: string, leaving: AbortSignal): Promise<void> {
    const { rooms } = this.#services;
    const key = roomKey(this.#placeOf(thread));
    await this.#runner.run(key, leaving);
    if (leaving.reason === CANCELLED && (await rooms.read(key))?.status === "open")
      await rooms.append(key, [STOP.entry(undefined)]);
  }

  /** In every folder, since nothing may ever run again in some. */
  async #dropExpired(): Promise<void> {
    const services = this.#services;
    const { lists } = services.store;
    const { platform, workspace } = this.#platform.channel;
    const before = Date.now() - this.#keptMs;
    for (const key of await lists.names(`room:${platform}/${workspace}/`)) {
      const [, , channel = "", thread = ""] = key.split("/");
      if (this.#isClosing || !ID.test(thread)) continue;
      const [last] = await lists.read<{ at: number }>(key, { last: 1 });
      if (!last || last.value.at >= before) continue;
      await inThread({ platform, workspace, channel, thread }, services, async (held) => {
        const room = await held.read();
        if (room && room.at < before) await dropTranscript(services, room);
      });
    }
  }

  #report(error: unknown): void {
    if (!this.#isClosing) this.#services.telemetry.log.error({ reason: messageOf(error) }, "job failed");
  }
}
