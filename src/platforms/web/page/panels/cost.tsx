import type { VNode } from "preact";
import type { Cost, Conversation } from "../../wire.ts";
import { aboutPath } from "../data/server.ts";
import { useLoaded } from "../data/use-loaded.ts";
import { t } from "../lines.ts";

function costLine({ dollars, tokens: count }: Cost, period: "soFar" | "today"): string {
  const money = `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;
  if (count === 0) return t(`money.${period}`, { money });
  return dollars > 0 ? t(`moneyAndTokens.${period}`, { money, count }) : t(`tokens.${period}`, { count });
}

export function CostSoFar({ where }: { where: Conversation }): VNode | null {
  const { value: cost } = useLoaded<Cost>(aboutPath(where, "cost"), {
    reloadOn: (event) => event.type === "posted" && event.message.channel === where.channel,
  });
  return cost ? <span>{costLine(cost, where.thread ? "soFar" : "today")}</span> : null;
}
