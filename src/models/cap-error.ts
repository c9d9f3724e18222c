import type { Person } from "../base/place.ts";
import { countOf } from "../base/wording.ts";
import { ModelError } from "./call.ts";
import { type Cap, CAP_SETTINGS, type Scope } from "./settings.ts";

/** What a call needs of every cap, in the ledger's whole units. */
export interface Need {
  unit: keyof Cap;
  amount: number;
}

export interface Shortfall {
  scope: Scope;
  need: Need;
  /** In dollars or tokens. */
  cap: number;
  used: number;
  /** What the room's cap keeps back from this call for the record. */
  kept: number;
  /** When the cap starts afresh. Absent if waiting would not help. */
  until?: number;
  payer?: Person;
}

/** The next call does not fit under a spending cap. */
export class CapError extends ModelError {
  readonly shortfall: Shortfall;

  constructor(shortfall: Shortfall) {
    const { scope, until } = shortfall;
    const otherwise = scope === "room" ? "open a new room, or " : "";
    const first = until === undefined ? otherwise : `wait until ${resetOf(scope)}, or `;
    super("cap", `${describeShortfall(shortfall)}: ${first}raise ${settingOf(shortfall)}.`);
    this.shortfall = shortfall;
  }
}

export const resetOf = (scope: Scope): string => (scope === "month" ? "the 1st (UTC)" : "midnight UTC");

export const settingOf = ({ scope, need }: Shortfall): string =>
  `${CAP_SETTINGS[scope]}${need.unit === "tokens" ? "_TOKENS" : ""}`;

/** `whose` stands before "cap" if it is a person's. */
export function describeShortfall(
  { scope, need, cap, used, kept }: Shortfall,
  whose = "one person's",
): string {
  const show = (amount: number): string =>
    need.unit === "dollars" ? `$${Number(amount.toFixed(4))}` : countOf(Math.round(amount), "token");
  const caps = {
    room: `this room's cap of ${show(cap)}`,
    personDay: `${whose} cap of ${show(cap)} a day`,
    channelDay: `this channel's cap of ${show(cap)} a day`,
    month: `Partyline's cap of ${show(cap)} a month`,
  };
  const forRecord = kept > 0 ? `, ${show(kept)} kept for the record` : "";
  return `The next model call would not fit under ${caps[scope]} (${show(used)} used${forRecord})`;
}
