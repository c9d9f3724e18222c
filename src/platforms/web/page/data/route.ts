import { FIRST_CHANNEL, type Conversation } from "../../wire.ts";
import { Cell } from "./cell.ts";

export interface Route extends Conversation {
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

export const hrefOf = ({ channel, thread }: Conversation): string =>
  `#/${channel}${thread ? `/${thread}` : ""}`;
export const isSameConversation = (a: Conversation, b: Conversation): boolean =>
  a.channel === b.channel && a.thread === b.thread;

export function goTo(where: Conversation): void {
  location.hash = hrefOf(where);
}
