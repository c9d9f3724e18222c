import fc from "fast-check";
import { expect, test } from "vitest";
import { bookFor, bookSlot, type ChannelBooking, type PaceState } from "../../../src/core/room/pacer.ts";
import type { Pace } from "../../../src/core/room/platform.ts";

function timesOf(paces: Pace[], gaps: number[]) {
  let state: PaceState = [];
  let now = 1_000_000;
  return gaps.map((gap) => {
    const booking = bookSlot(paces, state, { now: (now += gap), byPersona: true });
    state = booking.state;
    return booking.at - 1_000_000;
  });
}

test("a burst goes out at once, and then one a second", () => {
  expect(timesOf([{ burst: 3, everyMs: 1000 }], [0, 0, 0, 0, 0]).map((at) => Math.round(at / 1000))).toEqual([
    0, 0, 0, 1, 2,
  ]);
  expect(timesOf([{ burst: 3, everyMs: 1000 }], [0, 0, 0])).toEqual([0, 0, 0]);
});

test("no window ever holds more posts than it allows", () => {
  const paces = [
    { count: 5, windowMs: 2000 },
    { count: 30, windowMs: 60_000 },
  ];
  fc.assert(
    fc.property(fc.array(fc.nat(1500), { minLength: 40, maxLength: 90 }), (gaps) => {
      const times = timesOf(paces, gaps);
      for (const { count, windowMs } of paces) {
        expect(times.slice(count).every((at, index) => at - times[index] >= windowMs)).toBe(true);
      }
    }),
  );
});

test.for<Pace>([
  { burst: 8, everyMs: 1000 },
  { count: 30, windowMs: 60_000 },
])("however much one person has queued, another's post goes out within a second: %o", (pace) => {
  fc.assert(
    fc.property(fc.array(fc.nat(20_000), { maxLength: 200 }), fc.nat(200_000), (flood, asked) => {
      const due: { at: number; person?: string }[] = flood.map((at) => ({ at, person: "sam" }));
      due.push({ at: asked, person: "lee" });
      let booking: ChannelBooking = { at: 0, state: [] };
      for (let next; (next = due.sort((a, b) => a.at - b.at).shift());) {
        booking = bookFor([pace], booking, { now: 1e6 + next.at, byPersona: false, person: next.person });
        if (next.person === "lee") expect(booking.at - 1e6 - asked).toBeLessThanOrEqual(1000);
        if (booking.isTurn) due.push({ at: booking.at - 1e6 });
      }
    }),
  );
});
