import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import type { Block, Caller, Tool } from "../../src/models/call.ts";
import { pdfOf } from "../fakes/model/cache.ts";
import type { ModelRequest } from "../fakes/model/model.ts";
import { callerIn, callOf, failureOf, setUp, textOf } from "./set-up.ts";

const SONNET = { PARTY_MODEL: "sonnet" };
const by = (id: string, channel = "C1", thread = "1"): Caller => ({
  ...callerIn(channel, thread),
  payers: [{ id, name: id }],
});

/** What Sonnet's list prices make of what the server counted, apart from the ledger. */
const billed = (requests: ModelRequest[]) =>
  requests.reduce(
    (sum, { usage }) =>
      sum +
      (usage.input_tokens * 2 +
        usage.cache_creation_input_tokens * 2.5 +
        usage.cache_read_input_tokens * 0.1 +
        usage.output_tokens * 10) /
        1e6 +
      (usage.server_tool_use?.web_search_requests ?? 0) * 0.01,
    0,
  );

test("no cap is passed, whatever is asked side by side", async () => {
  const read: Tool = {
    name: "read",
    description: "Reads.",
    input: z.object({}),
    run: async () => "x".repeat(20_000),
  };
  const ask = fc.record({
    person: fc.constantFrom("U1", "U2"),
    channel: fc.constantFrom("C1", "C2"),
    thread: fc.constantFrom("1", "2"),
    kind: fc.constantFrom("plain", "tools", "repair", "retry", "search"),
    text: fc.integer({ min: 1, max: 8_000 }),
    pdf: fc.constantFrom(0, 0, 20_000, 60_000, 900_000),
    answer: fc.constantFrom(10, 1_500, 5_000),
  });
  const cents = (min: number, max: number) => fc.integer({ min, max }).map((amount) => amount / 100);
  const limits = fc.record({
    room: cents(3, 70),
    person: cents(10, 80),
    channel: cents(10, 80),
    month: cents(20, 120),
  });
  const seen = { refused: 0, shortened: 0, answered: 0 };

  await fc.assert(
    fc.asyncProperty(
      limits,
      fc.array(ask, { minLength: 10, maxLength: 24 }),
      fc.boolean(),
      async (caps, asks, dense) => {
        const { model, models } = await setUp(
          {
            ...SONNET,
            PARTY_WEB_SEARCH: "on",
            PARTY_CAP_ROOM: String(caps.room),
            PARTY_CAP_PERSON_DAY: String(caps.person),
            PARTY_CAP_CHANNEL_DAY: String(caps.channel),
            PARTY_CAP_MONTH: String(caps.month),
          },
          { counts: dense ? "nothing" : undefined },
        );
        const askOf = ({ task }: ModelRequest) => asks[Number(/\d+/.exec(task)![0])];
        model.script((request) => {
          const { kind, answer } = askOf(request);
          const text = "x".repeat(answer * 4);
          // The worst text there is takes a token for each byte.
          if (dense) request.usage.input_tokens += Math.floor(request.text.length * 0.74);
          if (kind === "tools" && request.toolResults.length < 3)
            return { text, tools: [{ name: "read", input: {} }].slice(0, answer > 10 ? 0 : 1) };
          if (
            kind === "retry" &&
            !model.requests.some((each) => each !== request && askOf(each) === askOf(request))
          )
            return { text, cut: "error" };
          if (kind !== "search") return text;
          request.usage.input_tokens += 100_000;
          return { text, citations: [{ url: "https://example.com" }] };
        });

        const outcomes = await Promise.allSettled(
          asks.map(({ person, channel, thread, kind, text, pdf }, index) => {
            const file: Block = {
              kind: "pdf",
              name: "a",
              mediaType: "application/pdf",
              base64: btoa(pdfOf(pdf)),
            };
            const more = { tools: kind === "tools" ? [read] : undefined, research: kind === "search" };
            const call = callOf([textOf(`${index}`, text), ...(pdf ? [file] : [])], more, `Voice ${index}`);
            const caller = by(person, channel, thread);
            return kind === "repair"
              ? models.answer(z.object({ a: z.string() }), call, caller)
              : models.write(call, caller);
          }),
        );

        const mostOf = (keyOf: (each: (typeof asks)[number]) => string) =>
          Math.max(
            ...asks.map((one) => billed(model.requests.filter((each) => keyOf(askOf(each)) === keyOf(one)))),
          );
        expect(mostOf(({ channel, thread }) => channel + thread)).toBeLessThanOrEqual(caps.room);
        expect(mostOf(({ person }) => person)).toBeLessThanOrEqual(caps.person);
        expect(mostOf(({ channel }) => channel)).toBeLessThanOrEqual(caps.channel);
        expect(billed(model.requests)).toBeLessThanOrEqual(caps.month);
        seen.refused += outcomes.filter(
          (each) => each.status === "rejected" && each.reason.kind === "cap",
        ).length;
        seen.answered += outcomes.filter(({ status }) => status === "fulfilled").length;
        seen.shortened += model.requests.filter(({ body }) => body.max_tokens < 4096).length;
      },
    ),
    { numRuns: 8 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});

test("a call that does not fit whole is asked for a shorter answer, and waits if that is cut off", async () => {
  const { model, write } = await setUp({ ...SONNET, PARTY_CAP_CHANNEL_DAY: "0.02" });
  expect(await write()).toContain("Vex");
  expect(model.requests[0].body.max_tokens).toBeLessThan(2_000);
  expect(model.requests[0].task).toMatch(/under \d+ words/);
  model.once("x".repeat(9_000));
  expect(await failureOf(write())).toMatchObject({ kind: "cap" });
  expect((await failureOf(write())).message).toMatch(
    /^The next model call would not fit under this channel's cap of \$0.02 a day \(\$0.019\d used\): wait until midnight/,
  );
});

test("a call that no fresh day could pay for promises none", async () => {
  const { write } = await setUp({ ...SONNET, PARTY_CAP_CHANNEL_DAY: "0.001" });
  expect((await failureOf(write())).message).toMatch(/\(\$0 used\): raise PARTY_CAP_CHANNEL_DAY.$/);
});

test("near a cap, a prompt is counted and not taken at its worst", async () => {
  const { model, write } = await setUp({ ...SONNET, PARTY_CAP_CHANNEL_DAY: "0.2" });
  await write();
  expect(model.counts).toEqual([]);
  await write(callOf([textOf("topic", 40_000)]));
  expect(model.requests[1].body.max_tokens).toBe(4096);
});

test("one person gets $5 a day across channels and servers, except in the operator's own rooms", async () => {
  const { model, write } = await setUp(SONNET);
  const spend = (caller: Caller, index: number) => write(callOf([textOf(`${index}`, 50_000)]), caller);
  await Promise.allSettled(
    Array.from({ length: 48 }, (_, index) => {
      const caller = by("U1", `C${index % 8}`);
      return spend({ ...caller, place: { ...caller.place, workspace: `T${index % 2}` } }, index);
    }),
  );
  expect(billed(model.requests)).toBeGreaterThan(4.8);
  expect(billed(model.requests)).toBeLessThanOrEqual(5);
  await expect(spend(by("U1", "C9"), 50)).rejects.toThrow("PARTY_CAP_PERSON_DAY");
  await spend(by("U2", "C9"), 51);
  await spend({ ...by("U1"), place: { ...by("U1").place, platform: "web" } }, 52);
});

test("Haiku's prompts of over 100,000 tokens are charged at its higher rate", async () => {
  const { model, write, usage } = await setUp();
  model.script(({ usage: counted }) => ((counted.input_tokens = 200_000), "x".repeat(400)));
  await write();
  expect((await usage()).dollars).toBeCloseTo((5 * (200_000 * 0.1 + 100 * 0.5)) / 1e6, 9);
});

test.each([undefined, "nothing"] as const)(
  "text of a token to a byte passes no cap (counts: %s)",
  async (counts) => {
    const { model, write } = await setUp({ ...SONNET, PARTY_CAP_MONTH: "1" }, { counts });
    model.script(
      ({ usage, text }) =>
        void Object.assign(usage, { input_tokens: 0, cache_creation_input_tokens: text.length }),
    );
    // A server that can count is overloaded, and gives no count either.
    model.countErrors.push(...Array(8).fill({ status: 529 }));
    await Promise.allSettled(
      Array.from({ length: 8 }, (_, index) => write(callOf([textOf(`${index}`, 30_000)]))),
    );
    expect(model.requests).toHaveLength(3);
    expect(billed(model.requests)).toBeLessThanOrEqual(1);
  },
);
