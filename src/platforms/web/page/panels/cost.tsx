import type { VNode } from "preact";
import { countOf } from "../../../../base/wording.ts";
import type { Cost, Spot } from "../../wire.ts";
import { aboutPath } from "../data/server.ts";
import { useLoaded } from "../data/use-loaded.ts";

function amountOf({ dollars, tokens }: Cost): string {
  const money = `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;
  if (tokens === 0) return money;
  return dollars > 0 ? `${money} and ${countOf(tokens, "token")}` : countOf(tokens, "token");
}

export function CostSoFar({ spot }: { spot: Spot }): VNode | null {
  const { value: cost } = useLoaded<Cost>(aboutPath(spot, "cost"), {
    reloadOn: (event) => event.type === "posted" && event.message.channel === spot.channel,
  });
  return cost ? <span>{`${amountOf(cost)} ${spot.thread ? "so far" : "today"}`}</span> : null;
}
