import { z } from "zod";
import type { Person } from "../base/place.ts";
import { ModelError } from "./call.ts";
import { t } from "./lines.ts";
import { CAP_SETTINGS, type Scope } from "./settings.ts";

/** What a call needs of every cap, in the ledger's whole units. */
export const Need = z.object({ unit: z.enum(["dollars", "tokens"]), amount: z.number() });
export type Need = z.infer<typeof Need>;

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
    const otherwise = scope === "room" ? "newRoom" : "raise";
    const remedy = until === undefined ? otherwise : scope === "month" ? "nextMonth" : "nextDay";
    super(
      "cap",
      t(`capped.${remedy}`, { cause: describeShortfall(shortfall), setting: settingOf(shortfall) }),
    );
    this.shortfall = shortfall;
  }
}

export const settingOf = ({ scope, need }: Shortfall): string =>
  `${CAP_SETTINGS[scope]}${need.unit === "tokens" ? "_TOKENS" : ""}`;

/** With `person`, a personal cap is called theirs. */
export function describeShortfall({ scope, need, cap, used, kept }: Shortfall, person?: string): string {
  const show = (amount: number): string =>
    need.unit === "dollars" ? `$${Number(amount.toFixed(4))}` : t("tokens", { count: Math.round(amount) });
  const amounts = { cap: show(cap), used: show(used) };
  if (kept > 0) return t("cap.roomWithRecord", { ...amounts, kept: show(kept) });
  return scope === "personDay" && person
    ? t("cap.named", { ...amounts, person })
    : t(`cap.${scope}`, amounts);
}
