import { FIRST_CHANNEL, type Spot } from "../../wire.ts";
import { Cell } from "./cell.ts";

export interface Route extends Spot {
  /** The message that a link points at. */
  message?: string;
}

function readRoute(): Route {
  const [, channel = FIRST_CHANNEL, thread, message] =
    /^#\/(\w+)(?:\/(\w+))?(?:\/(\w+))?/.exec(location.hash) ?? [];
  return { channel, thread, message };
}

export const route = new Cell(readRoute());
addEventListener("hashchange", () => route.set(readRoute()));

export const hrefOf = ({ channel, thread }: Spot): string => `#/${channel}${thread ? `/${thread}` : ""}`;
export const isSameSpot = (a: Spot, b: Spot): boolean => a.channel === b.channel && a.thread === b.thread;

export function goTo(spot: Spot): void {
  location.hash = hrefOf(spot);
}
