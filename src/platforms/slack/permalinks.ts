import type { Place } from "../../base/place.ts";
import type { LinkedMessage } from "../../core/room/platform.ts";
import { archivesOf, type Self } from "./directory.ts";
import { isTs } from "./wire.ts";

const PATH = /^\/archives\/(\w+)\/p(\d+)(\d{6})$/;

/** The message that a permalink names, whichever of Slack's addresses it is on. `from` is where it was given. */
export function permalinked(link: string, from: Place): Required<LinkedMessage> | undefined {
  const url = URL.parse(link);
  const [, channel, seconds, fraction] = PATH.exec(url?.pathname ?? "") ?? [];
  if (!channel) return undefined;
  const thread = url?.searchParams.get("thread_ts") ?? undefined;
  return {
    id: `${seconds}.${fraction}`,
    place: { ...from, channel, thread: isTs(thread) ? thread : undefined },
  };
}

export function messageAt(link: string, self: Self, from: Place): LinkedMessage | undefined {
  const message = permalinked(link, from);
  if (!message || link.startsWith(archivesOf(self))) return message;
  return new URL(link).hostname.endsWith(".slack.com") ? { id: message.id } : undefined;
}
