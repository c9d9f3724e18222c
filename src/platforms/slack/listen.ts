import type { App, BlockButtonAction, MessageShortcut, ViewSubmitAction } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Inbox, Incoming } from "../../core/room/platform.ts";
import { ChannelOrder } from "../channel-order.ts";
import { FORM, fromButton, fromForm, fromShortcut, fromSlash } from "./commands.ts";
import { fromMessageEvent } from "./messages.ts";
import type { Workspace } from "./workspace.ts";

const ChannelEvent = z.object({ type: z.string(), channel: z.string() });
const FormPlace = z.object({ channel: z.string() });

/** Hands Bolt's events to the inbox. Returns a function that waits for those still on their way. */
export function listen(app: App, slack: Workspace, inbox: Inbox): () => Promise<unknown> {
  const order = new ChannelOrder();

  function deliver(channel: string, read: () => Promise<Incoming[]>): void {
    const reading = Promise.resolve()
      .then(read)
      .catch((error: unknown) => {
        slack.log.warn({ channel, error: error instanceof Error && error.name }, "Slack event not handled");
        return [];
      });
    const handedOver = order.add(channel, reading, (events) => {
      // Not awaited: `stop` must not wait behind a slow answer.
      for (const event of events) void inbox.receive(event);
    });
    slack.track(handedOver);
  }

  // A mention comes as both events, in either order, unless it is the one that invited us.
  const firstCameAs = new LRUCache<string, string>({ max: 2000 });
  function hear(event: { type: string; channel: string; ts: string; subtype?: string }): void {
    const key = `${event.channel}/${event.ts}`;
    if ((firstCameAs.get(key) ?? event.type) !== event.type) return;
    firstCameAs.set(key, event.type);
    deliver(event.channel, () => fromMessageEvent(slack, event));
  }

  app.event("message", async ({ event }) => hear(event));
  app.event("app_mention", async ({ event }) => {
    // An edit comes as a changed message too.
    if (!event.edited) hear(event);
  });
  app.event(/^(channel|group)_/, async ({ event }) => {
    const { type, channel } = ChannelEvent.parse(event);
    deliver(channel, () => fromChannelEvent(slack, type, channel));
  });
  // The command may have been renamed in the manifest, where another app has `/party`.
  app.command(/^\//, async ({ ack, command }) => {
    await ack();
    deliver(command.channel_id, () => fromSlash(slack, command));
  });
  for (const { command } of slack.shortcuts)
    app.shortcut<MessageShortcut>(command, async ({ ack, shortcut }) => {
      await ack();
      deliver(shortcut.channel.id, () => fromShortcut(slack, shortcut));
    });
  app.action<BlockButtonAction>(/^button-/, async ({ ack, body }) => {
    await ack();
    deliver(body.channel?.id ?? "", () => fromButton(slack, body));
  });
  app.view<ViewSubmitAction>(FORM, async ({ ack, body }) => {
    await ack();
    deliver(FormPlace.parse(JSON.parse(body.view.private_metadata)).channel, () => fromForm(slack, body));
  });
  app.error(async (error) => slack.log.warn({ error: error.code }, "Slack event not handled"));

  return () => order.emptied();
}

async function fromChannelEvent({ directory }: Workspace, type: string, id: string): Promise<Incoming[]> {
  if (type.endsWith("_archive"))
    return [{ type: "closed", place: await directory.place(id), reason: "archived" }];
  if (type.endsWith("_deleted"))
    return [{ type: "closed", place: await directory.place(id), reason: "deleted" }];
  await directory.refreshChannel(id);
  return [];
}
