import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type ChatMessage, type Note, OWNER_ID } from "../../wire.ts";
import { useCell } from "../data/cell.ts";
import { notes } from "../data/live.ts";
import { isSameConversation, type Route } from "../data/route.ts";
import { t } from "../lines.ts";
import { Drafts } from "./drafts.tsx";
import { Message } from "./message.tsx";
import { NoteRow } from "./note.tsx";
import { nameOf } from "./row.tsx";

const GROUPED_WITHIN_MS = 120_000;

interface FeedProps {
  where: Route;
  messages: ChatMessage[];
  /** Present while there are earlier messages to show. */
  onEarlier?: () => void;
  onReply?: (message: ChatMessage) => void;
}

type Item = ChatMessage | Note;

const isNote = (item: Item): item is Note => "onlyFor" in item;

export const useNotes = (where: Route): Note[] =>
  useCell(notes).filter((note) => isSameConversation(note, where));

function joinsRowAbove(message: ChatMessage, above: Item | undefined): boolean {
  if (
    !above ||
    isNote(above) ||
    above.deleted ||
    above.thread !== message.thread ||
    (message.author && message.edited)
  )
    return false;
  const sameVoice = nameOf(above) === nameOf(message) && above.author?.id === message.author?.id;
  return sameVoice && message.at - above.at < GROUPED_WITHIN_MS;
}

/** Presses itself when the reader scrolls near it. */
function Earlier({ onEarlier, first }: { onEarlier: () => void; first?: string }): VNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const near = { root: button.current?.closest(".feed"), rootMargin: "800px" };
    const observer = new IntersectionObserver(
      (seen) => seen.some((entry) => entry.isIntersecting) && onEarlier(),
      near,
    );
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [first]);
  return (
    <button ref={button} type="button" class="button earlier" onClick={onEarlier}>
      {t("showEarlier")}
    </button>
  );
}

export function Feed({ where, messages, onEarlier, onReply }: FeedProps): VNode {
  const feed = useRef<HTMLElement>(null);
  const items = [...messages, ...useNotes(where)].sort((a, b) => Number(a.id) - Number(b.id));
  const newest = items.at(-1);

  // Others' words leave the reader where they are; their own, and answers to their commands, do not.
  useEffect(() => {
    if (newest && (isNote(newest) || newest.author?.id === OWNER_ID)) feed.current?.scrollTo({ top: 0 });
  }, [newest?.id]);
  useEffect(() => {
    if (where.message) document.getElementById(where.message)?.scrollIntoView({ block: "center" });
  }, [where.message]);

  return (
    <section ref={feed} class="feed" aria-label={t("messages")} tabIndex={0}>
      <div class="feed-items">
        {onEarlier && <Earlier onEarlier={onEarlier} first={messages[0]?.id} />}
        {items.map((item, index) =>
          isNote(item) ? (
            <NoteRow key={item.id} note={item} />
          ) : (
            <Message
              key={item.id}
              message={item}
              continues={joinsRowAbove(item, items[index - 1])}
              marked={item.id === where.message}
              onReply={onReply}
            />
          ),
        )}
        <Drafts where={where} />
      </div>
    </section>
  );
}
