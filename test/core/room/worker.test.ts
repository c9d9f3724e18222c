import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createServices } from "../../../src/app/services.ts";
import { Environment } from "../../../src/base/environment.ts";
import { Problem } from "../../../src/base/problem.ts";
import { type NewEntry, notice } from "../../../src/core/log/entry.ts";
import type { Room } from "../../../src/core/log/room.ts";
import { roomKey } from "../../../src/core/log/rooms.ts";
import { END, STOP } from "../../../src/core/log/signals.ts";
import { DeliveryError, type Platform } from "../../../src/core/room/platform.ts";
import { workRoom } from "../../../src/core/room/worker.ts";
import { announce, type Step } from "../../../src/core/steps/step.ts";
import { holdBack } from "../../fakes/model/model.ts";
import { silentTelemetry } from "../../fakes/store.ts";

const place = { platform: "test", workspace: "w", channel: "c", thread: "t" };
const key = roomKey(place);
const sam = { id: "sam", name: "Sam" };
const heard = (text: string): NewEntry => ({ type: "heard", author: sam, text, to: "room" });
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 10_000, interval: 2 });

/** The real worker, log and outbox, with a format that is `next`. The test is the queue. */
async function roomOf(next: (room: Room) => Step[]) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  const posts: string[] = [];
  const post = vi.fn<Platform["post"]>(async (_, { text }) => ({ id: String(posts.push(text)) }));
  const platform = { name: "test", fits: () => true, pace: [], post, findPost: async () => undefined };
  const services = await createServices(new Environment({ PARTY_DATA_DIR: folder }, folder), {
    telemetry: silentTelemetry,
    platforms: [platform as unknown as Platform],
    onFileProblems() {},
  });
  onTestFinished(async () => {
    await services.store.close();
    rmSync(folder, { recursive: true });
  });
  const { rooms } = services;
  const parts = { ...services, formats: { test: { next, leavesNoRecord: true } } };
  const party = { id: "p", name: "P", scene: "" };
  const setup = {
    party,
    cast: [],
    mode: "session",
    format: "test",
    briefing: [],
    onComplete: [],
    options: {},
  };
  const opened = { type: "opened", place, by: sam, origin: "command", setup } as unknown as NewEntry;
  await rooms.append(key, [opened, heard("Hello?")]);

  const read = async () => (await rooms.read(key))!;
  let wake = () => {};
  return {
    ...services,
    posts,
    post,
    read,
    done: async () => [...(await read()).results.keys()],
    idleAt: async () => (await read()).activeAt + services.lifetimes.idleMs,
    work: (signals: { closing?: AbortSignal; lost?: AbortSignal } = {}) =>
      workRoom(parts, {
        key,
        onWake: (listener) => (wake = listener),
        closing: new AbortController().signal,
        ...signals,
      }),
    log: (...entries: NewEntry[]) => rooms.append(key, entries).then(() => wake()),
  };
}

/** A step that posts its key once it is released, whether or not it was aborted. `runs` has each run's signal. */
function heldStep(name: string, more: Partial<Step> = {}) {
  const held = holdBack();
  const runs: AbortSignal[] = [];
  const step: Step = {
    key: name,
    ...more,
    async run({ signal }) {
      runs.push(signal);
      await held;
      return { entries: [notice(name)] };
    },
  };
  return { step, runs, release: held.release, began: () => until(() => expect(runs).not.toEqual([])) };
}

describe("steps", () => {
  test("they run side by side and once, and the worker asks to come back when the room goes idle", async () => {
    const [a, b] = [heldStep("a"), heldStep("b")];
    const room = await roomOf(() => [a.step, b.step]);
    const working = room.work();
    await Promise.all([a.began(), b.began()]);
    await room.log(heard("Anyone?"));
    b.release();
    await until(() => expect(room.posts).toEqual(["b"]));
    a.release();
    expect(await working).toBe(await room.idleAt());
    await room.work();
    expect([room.posts, a.runs.length, b.runs.length]).toEqual([["b", "a"], 1, 1]);
  });

  test("one for later is left to the queue, and does not keep the job running", async () => {
    const at = Date.now() + 60_000;
    const room = await roomOf(() => [{ ...announce("later", notice("later")), at }]);
    expect([await room.work(), room.posts]).toEqual([at, []]);
  });

  test("one that falls due while another runs starts without a wake", async () => {
    const slow = heldStep("slow");
    let at: number | undefined;
    const room = await roomOf(() => [
      slow.step,
      { ...announce("due", notice("due")), at: (at ??= Date.now() + 50) },
    ]);
    const working = room.work();
    await until(() => expect(room.posts).toEqual(["due"]));
    slow.release();
    await working;
  });

  test("failures are told in one line, after the others have spoken", async () => {
    const slow = heldStep("slow");
    const failing = (who: string): Step => ({
      key: who,
      who,
      run: () => Promise.reject(new Problem("Down.")),
    });
    const room = await roomOf(() => [failing("Vex"), failing("Yui"), slow.step]);
    const working = room.work();
    await until(async () => expect(await room.done()).toEqual(["Vex", "Yui"]));
    slow.release();
    await working;
    expect(room.posts).toEqual(["slow", expect.stringMatching(/^Vex and Yui .* Down\.$/)]);
  });

  test.each([
    ["stop", STOP.entry(sam)],
    ["the wrap-up", END.entry(sam, "silent")],
  ])("%s drops a step on the reply path, and lets a background one finish", async (_, signal) => {
    const [reply, background] = [heldStep("reply"), heldStep("background", { background: true })];
    const room = await roomOf(() => [reply.step, background.step]);
    const working = room.work();
    await Promise.all([reply.began(), background.began()]);
    await room.log(signal);
    await until(() => expect(reply.runs[0]!.aborted).toBe(true));
    reply.release();
    background.release();
    await working;
    expect(room.posts).toEqual(["background"]);
  });

  test("an edit starts again a step that quotes the talk, and no other", async () => {
    const [quoting, other] = [heldStep("quoting", { quotesTalk: true }), heldStep("other")];
    const room = await roomOf(() => [quoting.step, other.step]);
    const working = room.work();
    await Promise.all([quoting.began(), other.began()]);
    await room.log({ type: "revised", of: [2] });
    await until(() => expect(quoting.runs[0]!.aborted).toBe(true));
    quoting.release();
    other.release();
    await working;
    expect([room.posts.toSorted(), quoting.runs.length, other.runs.length]).toEqual([
      ["other", "quoting"],
      2,
      1,
    ]);
  });
});

describe("leaving", () => {
  test("at shutdown it finishes and posts what is under way, and leaves the rest for the next start", async () => {
    const first = heldStep("first");
    const room = await roomOf(({ results }) => [
      results.has("first") ? announce("second", notice("second")) : first.step,
    ]);
    const closing = new AbortController();
    const working = room.work({ closing: closing.signal });
    await first.began();
    closing.abort();
    first.release();
    expect(await working).toBeLessThanOrEqual(Date.now());
    expect(room.posts).toEqual(["first"]);
    await room.work();
    expect(room.posts).toEqual(["first", "second"]);
  });

  test("once the room may be another worker's, nothing more is logged", async () => {
    const slow = heldStep("slow");
    const room = await roomOf(() => [slow.step]);
    const lost = new AbortController();
    const working = room.work({ lost: lost.signal });
    await slow.began();
    lost.abort();
    slow.release();
    await working;
    expect([await room.done(), room.posts]).toEqual([[], []]);
  });

  test("it does not end while its post is on the way, so the next worker finds it logged", async () => {
    const held = holdBack();
    const room = await roomOf(() => [announce("a", notice("a"))]);
    room.post.mockImplementationOnce(() => held.then(() => ({ id: "1" })));
    const lost = new AbortController();
    const outboxAtEnd = room.work({ lost: lost.signal }).then(async () => (await room.read()).outbox.length);
    await until(() => expect(room.post).toHaveBeenCalled());
    lost.abort();
    // A read of the log takes as long as a worker that does not wait would take to end.
    for (let reads = 0; reads < 10; reads++) await room.read();
    held.release();
    expect(await outboxAtEnd).toBe(0);
  });

  test("what a step logs as its thread is erased is dropped too", async () => {
    const slow = heldStep("slow");
    const room = await roomOf(() => [slow.step]);
    const working = room.work();
    await slow.began();
    await room.rooms.drop(key);
    slow.release();
    expect(await working).toBeUndefined();
    expect([await room.rooms.entries(key), room.posts]).toEqual([[], []]);
  });

  test("an ended room is kept for its time, and then dropped", async () => {
    const room = await roomOf(() => []);
    await room.log(END.entry(sam, "silent"));
    expect(await room.work()).toBe((await room.read()).activeAt + room.lifetimes.transcriptMs);
    room.lifetimes.transcriptMs = 0;
    expect([await room.work(), await room.rooms.entries(key)]).toEqual([undefined, []]);
  });
});

describe("a platform that is out of reach", () => {
  test("posts that fail stay in order for a later job, and steps go on meanwhile", async () => {
    const room = await roomOf(({ results }) => [
      results.has("a") ? announce("b", notice("b")) : announce("a", notice("a")),
    ]);
    const post = room.post.getMockImplementation()!;
    room.post.mockRejectedValue(new DeliveryError("wait", "Busy.", 1));
    expect(await room.work()).toBeLessThan(await room.idleAt());
    expect([await room.done(), room.posts]).toEqual([["a", "b"], []]);
    room.post.mockImplementation(post);
    // The post that had no answer is given two seconds to land, counted from the newest entry.
    await room.work();
    expect(room.posts).toEqual(["a", "b"]);
  });

  test("a deadline waits until the thread has been read, and then sees what was missed", async () => {
    const room = await roomOf(({ talk }) => [
      { ...announce("deadline", notice(`${talk.length} said`)), at: 1 },
    ]);
    const readThread = vi.fn(() => room.log(heard("Missed.")));
    readThread.mockRejectedValueOnce(new DeliveryError("wait", "Busy."));
    room.catchUps.set("test", { readThread });
    expect(await room.work()).toBeLessThan(await room.idleAt());
    expect(room.posts).toEqual([]);
    await room.work();
    expect([room.posts, readThread.mock.calls.length]).toEqual([["2 said"], 2]);
  });
});

test("a room that is set aside asks its format nothing", async () => {
  const next = vi.fn(() => []);
  const room = await roomOf(next);
  await room.log({ type: "set-aside" });
  expect(await room.work()).toBe(await room.idleAt());
  expect(next).not.toHaveBeenCalled();
});
