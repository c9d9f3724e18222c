import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Place } from "../../base/place.ts";
import {
  type HistoryRange,
  type Message,
  type Post,
  type Posted,
  ThreadDeleted,
} from "../../core/room/platform.ts";
import { isOurs, permalink } from "./directory.ts";
import { classify } from "./failures.ts";
import { toMessage } from "./messages.ts";
import { isTs, WireMessage } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

/** Slack lists threads by their first message, so a new reply in an older thread has to be looked for. */
const OLDEST_THREAD_SECONDS = 30 * 24 * 60 * 60;
const MAX_WAITS = 3;

const Messages = z.array(WireMessage).default([]);

/** A thread's messages oldest first, or a channel's newest first. */
async function* pages(slack: Workspace, place: Place, oldest?: string): AsyncGenerator<WireMessage[]> {
  const { conversations } = slack.client;
  let cursor: string | undefined;
  for (let waits = 0; ;) {
    const query = { channel: place.channel, oldest, cursor, limit: 200, include_all_metadata: true };
    try {
      const page = await (place.thread
        ? conversations.replies({ ...query, ts: place.thread })
        : conversations.history(query));
      yield Messages.parse(page.messages);
      cursor = page.response_metadata?.next_cursor;
      if (!cursor) return;
      waits = 0;
    } catch (error) {
      // A busy channel takes more calls than Slack allows in a minute, so starting again would never end.
      const failure = classify(error);
      if (failure.kind !== "wait" || ++waits > MAX_WAITS) throw failure;
      await sleep(failure.retryAfterMs, undefined, { ref: false });
    }
  }
}

async function readAll(slack: Workspace, place: Place, oldest: number): Promise<WireMessage[]> {
  const all: WireMessage[] = [];
  for await (const page of pages(slack, place, oldest > 0 ? oldest.toFixed(6) : undefined)) all.push(...page);
  return all;
}

export async function readHistory(
  slack: Workspace,
  place: Place,
  { afterId, since = 0, withPersonas }: HistoryRange = {},
): Promise<Message[]> {
  const after = Math.max(isTs(afterId) ? Number(afterId) : 0, since / 1000 - 0.000001);
  const found = await readAll(slack, place, place.thread ? after : after - OLDEST_THREAD_SECONDS);
  const hasNews = (root: WireMessage) => root.reply_count && Number(root.latest_reply ?? Infinity) > after;
  const threads = place.thread ? [] : found.filter(hasNews);
  for (const { ts } of threads) found.push(...(await readAll(slack, { ...place, thread: ts }, after)));

  // A thread's first message comes with every page, and a broadcast reply is listed in both places.
  const once = new Map(found.filter(({ ts }) => Number(ts) > after).map((wire) => [wire.ts, wire]));
  const ordered = [...once.values()].sort((a, b) => Number(a.ts) - Number(b.ts));
  const messages = await Promise.all(
    ordered.map((wire) => toMessage(slack, place.channel, wire, withPersonas)),
  );
  return messages.filter((message) => message !== undefined);
}

export async function findPost(
  slack: Workspace,
  place: Place,
  { key }: Post,
  after?: string,
): Promise<Posted | undefined> {
  const self = await slack.directory.self();
  const stamped = (wire: WireMessage): boolean =>
    wire.metadata?.event_payload?.key === key || wire.blocks?.[0]?.block_id === key;
  for await (const page of pages(slack, place, isTs(after) ? after : undefined)) {
    const found = page.find((wire) => isOurs(wire, self) && stamped(wire));
    if (found) return { id: found.ts, link: permalink(self, place, found.ts) };
    // With nothing to go by, read only a channel's latest page.
    if (!place.thread && !isTs(after)) break;
  }
  return undefined;
}

export async function findMessage(
  slack: Workspace,
  place: Place,
  id: string,
): Promise<Message | "ours" | undefined> {
  try {
    // The first page starts with it, or with the thread's first message.
    for await (const page of pages(slack, place, (Number(id) - 0.001).toFixed(6))) {
      const wire = page.find(({ ts, subtype }) => ts === id && subtype !== "tombstone");
      return wire && ((await toMessage(slack, place.channel, wire)) ?? "ours");
    }
  } catch (error) {
    if (!(error instanceof ThreadDeleted)) throw error;
  }
  return undefined;
}

/** One of our own posts, which the other readers pass over. */
export async function findOwnPost(
  slack: Workspace,
  place: Place,
  id: string,
): Promise<WireMessage | undefined> {
  return (await readAll(slack, place, Number(id) - 0.001)).find(({ ts }) => ts === id);
}
