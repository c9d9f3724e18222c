import { channelPath, type Person, type Place, threadPath, type TraitsAt } from "../base/place.ts";
import { unlessAborted } from "../base/unless-aborted.ts";
import type { Counters, Store } from "../store/store.ts";
import type { Account, Caller, Usage } from "./call.ts";
import { CapError, type Need } from "./cap-error.ts";
import { costOf, promptTokensOf, type Tokens } from "./cost.ts";
import type { Cap, Caps, Price, Scope } from "./settings.ts";

/** What counts against a cap, calls under way included. `tokens` are those of models without a price. */
export interface Spend {
  dollars: number;
  tokens: number;
  cap: Cap;
}

/** What a call may cost. */
export interface CostEstimate {
  /** Absent for a model that counts against the token caps. */
  price?: Price;
  most: Tokens;
  /** A closer `most` that takes time to find, asked for only if the first does not fit. */
  closer?: () => Promise<Tokens>;
  /** The shortest answer that is still worth paying for. */
  leastOutput?: number;
}

export interface Reservation {
  /** The longest answer that is paid for. */
  outputTokens: number;
  /** Set if that is less than was asked for: the error for an answer that turns out to need more. */
  tooShort?: CapError;
  /** Replaces the reservation with what was used; with nothing, if the call never began. */
  settle: (used: Tokens | undefined) => Promise<void>;
}

/** One cap, as it applies to one call. */
interface Limit {
  scope: Scope;
  key: string;
  limit: number;
  kept: number;
  until?: number;
}

const COUNTS = ["inputTokens", "cacheWriteTokens", "cacheReadTokens", "outputTokens"] as const;
/** Money is counted in whole billionths of a dollar, so that sums are exact. */
const UNITS = { dollars: 1e9, tokens: 1 };
/** The part of a room's cap that only its record may use. */
const RECORD_SHARE = 0.1;

/** Under this path, a person has the same counters in every channel and server. */
export const personPath = (id: string): string => `person/${id}`;

/** Counts spend by room, by person and by channel each day, and by month, and keeps each under its cap. Days are UTC. */
export class Ledger {
  /** When these caps were read from the settings. */
  readonly since = Date.now();
  readonly #counters: Counters;
  readonly #caps: Caps;
  readonly #traitsAt: TraitsAt;
  readonly #underWay = new Set<{ keys: string[]; settled: Promise<void> }>();

  constructor(store: Pick<Store, "counters">, caps: Caps, traitsAt: TraitsAt = () => ({})) {
    this.#counters = store.counters;
    this.#caps = caps;
    this.#traitsAt = traitsAt;
  }

  /** The calls that have ended. */
  async room(place: Place, opened: number): Promise<Usage> {
    const room = roomPath({ place, opened });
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
  async spend(
    place: Place,
    opened = 0,
    person?: Person,
  ): Promise<Record<Exclude<Scope, "personDay">, Spend> & { personDay?: Spend }> {
    const read = async ({ scope, path }: Period): Promise<[Scope, Spend]> => {
      const [money = 0, tokens = 0] = await this.#counters.read([`${path}/dollars`, `${path}/tokens`]);
      return [scope, { dollars: money / UNITS.dollars, tokens, cap: this.#caps[scope] }];
    };
    const spends = await Promise.all(periodsOf({ place, opened }, person, this.#traitsAt).map(read));
    return Object.fromEntries(spends) as Record<Scope, Spend>;
  }

  /** Whether a call that needs this much could be paid for now. */
  async fits(account: Account, { unit, amount }: Need): Promise<boolean> {
    for (const payer of payersOf(account)) {
      const limits = await this.#withTotals(this.#limits(account, payer, unit));
      if (limits.every(({ left }) => amount <= left)) return true;
    }
    return false;
  }

  /** Counts the most that a call can cost as spent, so calls side by side cannot overshoot and a crash forgets nothing. */
  async reserve(caller: Caller, estimate: CostEstimate): Promise<Reservation> {
    let refusal: unknown;
    for (const payer of payersOf(caller)) {
      try {
        return await this.#reserveFor(payer, caller, estimate);
      } catch (error) {
        if (!(error instanceof CapError) || error.shortfall.scope !== "personDay") throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }

  async #reserveFor(payer: Person | undefined, caller: Caller, estimate: CostEstimate): Promise<Reservation> {
    const { price } = estimate;
    const unit = price ? "dollars" : "tokens";
    const limits = this.#limits(caller, payer, unit);
    let { most, closer } = estimate;
    const amountWith = (outputTokens: number): number => amountOf({ ...most, outputTokens }, price);
    const take = (amount: number): Promise<string | undefined> =>
      this.#counters.add(limits.map(({ key, limit }) => ({ key, amount, limit })));

    for (;;) {
      const before = [...this.#underWay];
      const { outputTokens } = most;
      const whole = amountWith(outputTokens);
      const full = await take(whole);
      if (full === undefined) return { outputTokens, settle: this.#track(caller, limits, whole, price) };
      if (closer) {
        [most, closer] = [await closer(), undefined];
        continue;
      }
      // Calls under way hold more than they will use, so what is left is known only once they have settled.
      const holders = [...before, ...this.#underWay].filter(({ keys }) => keys.includes(full));
      if (holders.length > 0) {
        await unlessAborted(Promise.race(holders.map(({ settled }) => settled)), caller.signal);
        continue;
      }

      const totals = await this.#withTotals(limits);
      const refusal = (amount: number): CapError | undefined =>
        this.#refusal(totals, { unit, amount }, payer);
      const tooShort = refusal(whole);
      if (!tooShort) continue;
      const refused = refusal(amountWith(estimate.leastOutput ?? outputTokens));
      if (refused) throw refused;

      const spare = Math.min(...totals.map(({ left }) => left)) - amountWith(0);
      const shorter = Math.floor((outputTokens * spare) / (whole - amountWith(0)));
      // Rounding must not take it past what is left, or the same attempt would fail for ever.
      const amount = Math.min(amountWith(shorter), amountWith(0) + spare);
      if ((await take(amount)) === undefined)
        return { outputTokens: shorter, tooShort, settle: this.#track(caller, limits, amount, price) };
    }
  }

  #track(account: Account, limits: Limit[], held: number, price: Price | undefined): Reservation["settle"] {
    let markSettled = (): void => {};
    const reservation = {
      keys: limits.map(({ key }) => key),
      settled: new Promise<void>((resolve) => (markSettled = resolve)),
    };
    this.#underWay.add(reservation);
    return async (used) => {
      const changes = [
        ...limits.map(({ key }) => ({ key, amount: (used ? amountOf(used, price) : 0) - held })),
        ...(used ? countsOf(used, price) : []).map(([name, amount]) => ({
          key: `${roomPath(account)}/${name}`,
          amount,
        })),
      ];
      await this.#counters.add(changes.filter(({ amount }) => amount !== 0)).finally(() => {
        this.#underWay.delete(reservation);
        markSettled();
      });
    };
  }

  #limits(account: Account, payer: Person | undefined, unit: keyof Cap): Limit[] {
    return periodsOf(account, payer, this.#traitsAt).map(({ scope, path, until }) => {
      const cap = Math.round(this.#caps[scope][unit] * UNITS[unit]);
      const keeps = scope === "room" && !account.forRecord && Number.isFinite(cap);
      const kept = keeps ? Math.round(cap * RECORD_SHARE) : 0;
      return { scope, key: `${path}/${unit}`, limit: cap - kept, kept, until };
    });
  }

  async #withTotals(limits: Limit[]): Promise<(Limit & { used: number; left: number })[]> {
    const totals = await this.#counters.read(limits.map(({ key }) => key));
    return limits.map((each, at) => ({
      ...each,
      used: totals[at] ?? 0,
      left: each.limit - (totals[at] ?? 0),
    }));
  }

  /** Names the cap that will stand in the way for longest, if any does. */
  #refusal(
    limits: (Limit & { used: number; left: number })[],
    need: Need,
    payer?: Person,
  ): CapError | undefined {
    const { unit, amount } = need;
    const hopeless = limits.find(({ limit }) => amount > limit);
    const full = hopeless ?? limits.find(({ left }) => amount > left);
    if (!full) return undefined;
    const { scope } = full;
    const [used, kept] = [full.used / UNITS[unit], full.kept / UNITS[unit]];
    const until = hopeless ? undefined : full.until;
    return new CapError({ scope, need, cap: this.#caps[scope][unit], used, kept, until, payer });
  }
}

const payersOf = ({ payers }: Account): (Person | undefined)[] => (payers?.length ? payers : [undefined]);

const amountOf = (tokens: Tokens, price: Price | undefined): number =>
  price ? Math.round(costOf(tokens, price) * UNITS.dollars) : promptTokensOf(tokens) + tokens.outputTokens;

function countsOf(used: Tokens, price: Price | undefined): [string, number][] {
  const money = (tokens: Tokens): number => (price ? amountOf(tokens, price) : 0);
  const uncached = { ...used, inputTokens: promptTokensOf(used), cacheWriteTokens: 0, cacheReadTokens: 0 };
  return [
    ["calls", 1],
    ...COUNTS.map((name): [string, number] => [name, used[name]]),
    ["paid", money(used)],
    ["saved", money(uncached) - money(used)],
  ];
}

/** The counters that one cap watches now, and when it moves on to fresh ones. */
interface Period {
  scope: Scope;
  path: string;
  until?: number;
}

const roomPath = ({ place, opened }: Account): string => `spend:${threadPath(place)}/${opened}`;

/** The longest first. The operator has no personal cap, and a schedule is no person. */
function periodsOf(account: Account, payer: Person | undefined, traitsAt: TraitsAt): Period[] {
  const { place } = account;
  const now = new Date();
  const day = now.toISOString().slice(0, 10);
  const midnight = new Date(now).setUTCHours(24, 0, 0, 0);
  const first = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1);
  const periods: Period[] = [
    { scope: "room", path: roomPath(account) },
    { scope: "month", path: `spend:${day.slice(0, 7)}`, until: first },
    { scope: "channelDay", path: `spend:${channelPath(place)}/${day}`, until: midnight },
  ];
  if (!payer || payer.bot || traitsAt(place).operatorOnly) return periods;
  const path = `spend:${personPath(payer.id)}/${place.platform}/${day}`;
  return [...periods, { scope: "personDay", path, until: midnight }];
}
