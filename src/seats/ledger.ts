import { channelPath, type Place, threadPath } from "../base/place.ts";
import type { Counters, Store } from "../store/store.ts";
import { type Caller, SeatError, type Usage } from "./seat.ts";
import { type Cap, CAP_SETTINGS, type Caps, type Price } from "./settings.ts";
import { unlessAborted } from "./waiting.ts";

/** What one call used, or at most will. */
export interface Tokens extends Omit<Usage, "calls" | "dollars" | "savedDollars"> {
  searches: number;
}

/** What counts against a cap, calls under way included. `tokens` are those of models without a price. */
export interface Spend {
  dollars: number;
  tokens: number;
  cap: Cap;
}

/** Replaces a reservation with what was used; with nothing, if the call never began. */
type Settle = (used: Tokens | undefined) => Promise<void>;

type Scope = keyof Caps;

const SCOPES: Scope[] = ["room", "channelDay", "month"];
const COUNTS = ["inputTokens", "cacheWriteTokens", "cacheReadTokens", "outputTokens"] as const;
const CACHE_WRITE_RATE = 1.25;
const SEARCH_DOLLARS = 0.01;
/** Money is counted in whole billionths of a dollar, so that sums are exact. */
const UNITS = { dollars: 1e9, tokens: 1 };

/** Counts spend by room, by channel and day, and by month, and keeps each under its cap. Days are UTC. */
export class Ledger {
  readonly #counters: Counters;
  readonly #caps: Caps;
  readonly #underWay = new Set<{ keys: string[]; settled: Promise<void> }>();

  constructor(store: Pick<Store, "counters">, caps: Caps) {
    this.#counters = store.counters;
    this.#caps = caps;
  }

  /** The calls that have ended. */
  async room(place: Place, opened: number): Promise<Usage> {
    const { room } = pathsOf(place, opened);
    const [
      calls = 0,
      inputTokens = 0,
      cacheWriteTokens = 0,
      cacheReadTokens = 0,
      outputTokens = 0,
      paid = 0,
      saved = 0,
    ] = await this.#counters.read(["calls", ...COUNTS, "paid", "saved"].map((name) => `${room}/${name}`));
    const money = { dollars: paid / UNITS.dollars, savedDollars: saved / UNITS.dollars };
    return { calls, inputTokens, cacheWriteTokens, cacheReadTokens, outputTokens, ...money };
  }

  /** How near each cap is. Without `opened`, the room's figures are zero. */
  async spend(place: Place, opened = 0): Promise<Record<Scope, Spend>> {
    const paths = pathsOf(place, opened);
    const read = async (scope: Scope): Promise<Spend> => {
      const [money = 0, tokens = 0] = await this.#counters.read([
        `${paths[scope]}/dollars`,
        `${paths[scope]}/tokens`,
      ]);
      return { dollars: money / UNITS.dollars, tokens, cap: this.#caps[scope] };
    };
    return { room: await read("room"), channelDay: await read("channelDay"), month: await read("month") };
  }

  /** Counts `most` as spent before a call, so calls side by side cannot overshoot and a crash forgets nothing. */
  async reserve({ place, opened, signal }: Caller, price: Price | undefined, most: Tokens): Promise<Settle> {
    const paths = pathsOf(place, opened);
    const unit = price ? "dollars" : "tokens";
    const amountOf = (tokens: Tokens): number =>
      Math.round(
        UNITS[unit] * (price ? costOf(tokens, price) : promptTokensOf(tokens) + tokens.outputTokens),
      );
    const held = SCOPES.map((scope) => {
      const limit = Math.round(this.#caps[scope][unit] * UNITS[unit]);
      const key = `${paths[scope]}/${unit}`;
      return { scope, key, amount: amountOf(most), limit: Number.isFinite(limit) ? limit : undefined };
    });

    for (;;) {
      const before = [...this.#underWay];
      const full = await this.#counters.add(held);
      const refused = held.find(({ key }) => key === full);
      if (!refused) break;
      // Calls under way hold more than they will use, so the cap is reached only once they have settled.
      const holders = [...before, ...this.#underWay].filter(({ keys }) => keys.includes(refused.key));
      if (holders.length === 0) throw this.#capReached(refused.scope, unit);
      await unlessAborted(Promise.race(holders.map(({ settled }) => settled)), signal);
    }

    let markSettled = (): void => {};
    const reservation = {
      keys: held.map(({ key }) => key),
      settled: new Promise<void>((resolve) => (markSettled = resolve)),
    };
    this.#underWay.add(reservation);
    return async (used) => {
      const changes = [
        ...held.map(({ key, amount }) => ({ key, amount: (used ? amountOf(used) : 0) - amount })),
        ...(used ? countsOf(used, price) : []).map(([name, amount]) => ({
          key: `${paths.room}/${name}`,
          amount,
        })),
      ];
      await this.#counters.add(changes.filter(({ amount }) => amount !== 0)).finally(() => {
        this.#underWay.delete(reservation);
        markSettled();
      });
    };
  }

  #capReached(scope: Scope, unit: keyof Cap): SeatError {
    const cap = this.#caps[scope][unit];
    const amount = unit === "dollars" ? `$${cap}` : `${cap.toLocaleString("en")} tokens`;
    const raise = `raise ${CAP_SETTINGS[scope]}${unit === "tokens" ? "_TOKENS" : ""}`;
    const lines = {
      room: `This room has reached its cap of ${amount}: open a new room, or ${raise}.`,
      channelDay: `This channel has reached its cap of ${amount} a day: wait until midnight UTC, or ${raise}.`,
      month: `Partyline has reached its cap of ${amount} a month: wait until the 1st, or ${raise}.`,
    };
    return new SeatError("cap", lines[scope]);
  }
}

export const promptTokensOf = (tokens: Tokens): number =>
  tokens.inputTokens + tokens.cacheWriteTokens + tokens.cacheReadTokens;

export function costOf(tokens: Tokens, price: Price): number {
  const perMillion =
    (tokens.inputTokens + tokens.cacheWriteTokens * CACHE_WRITE_RATE) * price.input +
    tokens.cacheReadTokens * price.cacheRead +
    tokens.outputTokens * price.output;
  return perMillion / 1e6 + tokens.searches * SEARCH_DOLLARS;
}

function countsOf(used: Tokens, price: Price | undefined): [string, number][] {
  const money = (tokens: Tokens): number => (price ? Math.round(costOf(tokens, price) * UNITS.dollars) : 0);
  const uncached = { ...used, inputTokens: promptTokensOf(used), cacheWriteTokens: 0, cacheReadTokens: 0 };
  return [
    ["calls", 1],
    ...COUNTS.map((name): [string, number] => [name, used[name]]),
    ["paid", money(used)],
    ["saved", money(uncached) - money(used)],
  ];
}

function pathsOf(place: Place, opened: number): Record<Scope, string> {
  const now = new Date().toISOString();
  return {
    room: `spend:${threadPath(place)}/${opened}`,
    channelDay: `spend:${channelPath(place)}/${now.slice(0, 10)}`,
    month: `spend:${now.slice(0, 7)}`,
  };
}
