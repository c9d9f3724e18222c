import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { stacked } from "../../../../base/wording.ts";
import { type ChatEvent, OWNER_ID } from "../../wire.ts";
import { events, isForMe } from "../data/live.ts";
import { isSameConversation, route } from "../data/route.ts";
import { isHead } from "../data/use-messages.ts";
import { t } from "../lines.ts";
import { renderMarkdown } from "../parts/render-markdown.ts";
import { nameOf } from "./row.tsx";

const KEPT = 10;

const spoken = (markdown: string): string =>
  new DOMParser().parseFromString(renderMarkdown(markdown), "text/html").body.textContent;

function announcementOf(event: ChatEvent): { id: string; line: string } | undefined {
  if (event.type === "note" && isForMe(event.note))
    return { id: event.note.id, line: t("announceNote", { text: spoken(event.note.text) }) };
  if (event.type !== "posted" || event.message.author?.id === OWNER_ID) return undefined;
  const { message } = event;
  if (!isSameConversation(isHead(message) ? { channel: message.channel } : message, route.value))
    return undefined;
  const name = nameOf(message);
  const files = message.files.map((file) => t("announceFile", { name, file: file.name }));
  return { id: message.id, line: stacked(message.text && `${name}: ${spoken(message.text)}`, ...files) };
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
    <div class="unseen" role="log" aria-label={t("newTurns")}>
      {lines.map(({ id, line }) => (
        <p key={id}>{line}</p>
      ))}
    </div>
  );
}
