import type { Pace } from "./platform.ts";

/** For each of a platform's paces, the times that it must remember. */
export type PaceState = number[][];

export interface Booking {
  at: number;
  state: PaceState;
}

/** Books the earliest time at which a channel's next post keeps to every pace. */
export function bookSlot(
  paces: Pace[],
  state: PaceState,
  post: { now: number; byPersona: boolean },
): Booking {
  const counts = (pace: Pace): boolean => post.byPersona || !pace.personasOnly;
  const at = Math.max(
    post.now,
    ...paces.map((pace, index) => (counts(pace) ? earliest(pace, state[index] ?? []) : 0)),
  );
  return {
    at,
    state: paces.map((pace, index) =>
      counts(pace) ? withPost(pace, state[index] ?? [], at) : (state[index] ?? []),
    ),
  };
}

/** The part of a channel's pace that one person's posts may use, which keeps the rest free for others. */
const ONE_PERSON = 0.8;

export interface ChannelBooking extends Booking {
  /** The pace of each person who was posted for of late, and when it can be forgotten. */
  people?: Record<string, { state: PaceState; until: number }>;
  /** `at` is only the person's turn: the channel's slot is to be booked then. */
  isTurn?: boolean;
}

/** As `bookSlot`, but a person who is past their part waits without holding any of the channel's slots. */
export function bookFor(
  paces: Pace[],
  last: ChannelBooking,
  post: { now: number; byPersona: boolean; person?: string },
): ChannelBooking {
  const people = Object.fromEntries(
    Object.entries(last.people ?? {}).filter(([, { until }]) => until > post.now),
  );
  if (post.person !== undefined) {
    const own = paces.filter(({ personasOnly }) => !personasOnly).map(partOf);
    const { at, state } = bookSlot(own, people[post.person]?.state ?? [], post);
    const span = Math.max(
      0,
      ...own.map((pace) => ("burst" in pace ? pace.burst * pace.everyMs : pace.windowMs)),
    );
    people[post.person] = { state, until: at + span };
    if (at > post.now) return { at, state: last.state, people, isTurn: true };
  }
  return { ...bookSlot(paces, last.state, post), people };
}

/** Of a burst only one post is kept back, so that two rounds in a row are not slowed. */
const partOf = (pace: Pace): Pace =>
  "burst" in pace
    ? { burst: Math.max(1, pace.burst - 1), everyMs: pace.everyMs / ONE_PERSON }
    : { count: Math.max(1, Math.floor(pace.count * ONE_PERSON)), windowMs: pace.windowMs };

/** The platform counts a post when it arrives, so a window runs from the answer and not from the booking. */
export function confirmSlot(paces: Pace[], state: PaceState, booked: number, answered: number): PaceState {
  return state.map((times, index) => {
    const at = times.indexOf(booked);
    return at < 0 || "burst" in (paces[index] ?? {}) ? times : times.with(at, answered).sort((a, b) => a - b);
  });
}

// A burst keeps one time, when its allowance will be whole again; a window keeps its latest posts' times.
function earliest(pace: Pace, times: number[]): number {
  if ("burst" in pace) return (times[0] ?? 0) - (pace.burst - 1) * pace.everyMs;
  return times.length < pace.count ? 0 : (times[0] ?? 0) + pace.windowMs;
}

function withPost(pace: Pace, times: number[], at: number): number[] {
  return "burst" in pace ? [Math.max(times[0] ?? 0, at) + pace.everyMs] : [...times, at].slice(-pace.count);
}
