import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ChatEvent } from "../../wire.ts";
import { events } from "../data/live.ts";
import { isSameSpot, route } from "../data/route.ts";
import { isHead } from "../data/use-messages.ts";
import { renderMarkdown } from "../parts/render-markdown.ts";
import { nameOf } from "./row.tsx";

const KEPT = 10;

const spoken = (markdown: string): string =>
  new DOMParser().parseFromString(renderMarkdown(markdown), "text/html").body.textContent;

function announcementOf(event: ChatEvent): { id: string; line: string } | undefined {
  if (event.type === "note")
    return { id: event.note.id, line: `Party, only to you: ${spoken(event.note.text)}` };
  if (event.type !== "posted" || event.message.author) return undefined;
  const { message } = event;
  if (!isSameSpot(isHead(message) ? { channel: message.channel } : message, route.value)) return undefined;
  const words = message.files[0] ? `attached ${message.files[0].name}` : spoken(message.text);
  return { id: message.id, line: `${nameOf(message)}: ${words}` };
}

/** Reads finished turns to a screen reader. The feed itself is silent, or loading history would be read too. */
export function Announcer(): VNode {
  const [lines, setLines] = useState<{ id: string; line: string }[]>([]);
  useEffect(
    () =>
      events.watch((event) => {
        const announcement = announcementOf(event);
        if (announcement) setLines((before) => [...before.slice(-KEPT), announcement]);
        if (event.type === "removed" || (event.type === "changed" && event.message.deleted)) setLines([]);
      }),
    [],
  );
  return (
    <div class="unseen" role="log" aria-label="New turns">
      {lines.map(({ id, line }) => (
        <p key={id}>{line}</p>
      ))}
    </div>
  );
}
