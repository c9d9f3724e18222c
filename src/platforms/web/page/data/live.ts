import { type ChatEvent, type Conversation, type Draft, type Note, OWNER_ID } from "../../wire.ts";
import { Cell } from "./cell.ts";
import { isSameConversation } from "./route.ts";
import { apiUrl, lockedOut, noteConnected, request } from "./server.ts";

const RETRY_MS = 500;
const HIDDEN_MS = 60_000;

/** The newest event. Watch it to hear them all. */
export const events = new Cell<ChatEvent>({ type: "hello" });
export const reconnecting = new Cell(false);
export const drafts = new Cell<Draft[]>([]);
export const thinking = new Cell<(Conversation & { names: string[] })[]>([]);
export const notes = new Cell<Note[]>([]);
/** Where an answer is on its way. */
export const working = new Cell<Conversation[]>([]);

export const isForMe = (note: Note): boolean => note.onlyFor.id === OWNER_ID;

function setDraft(draft: Draft): void {
  const all = drafts.value;
  const index = all.findIndex(
    (old) => isSameConversation(old, draft) && old.speaker.code === draft.speaker.code,
  );
  drafts.set((index < 0 ? [...all, draft] : all.with(index, draft)).filter(({ text }) => text));
}

function clearSigns(): void {
  drafts.set([]);
  thinking.set([]);
  working.set([]);
}

function apply(event: ChatEvent): void {
  if (event.type === "hello") {
    reconnecting.set(false);
    noteConnected();
    clearSigns();
  } else if (event.type === "thinking") {
    const others = thinking.value.filter((sign) => !isSameConversation(sign, event));
    thinking.set(event.names.length > 0 ? [...others, event] : others);
  } else if (event.type === "working") {
    const others = working.value.filter((where) => !isSameConversation(where, event));
    working.set(event.isWorking ? [...others, event] : others);
  } else if (event.type === "draft") {
    setDraft(event.draft);
  } else if (event.type === "note" && isForMe(event.note)) {
    notes.set([...notes.value, event.note]);
  } else if (event.type === "posted" && !event.message.author) {
    const { channel, thread, speaker } = event.message;
    if (speaker) setDraft({ channel, thread, speaker, text: "" });
  }
  events.set(event);
}

/** Keeps the page told of what happens, across restarts of the bot. */
export function connect(): void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    clearTimeout(timer);
    source?.close();
    source = undefined;
  }

  function open(): void {
    source = new EventSource(apiUrl("/events"));
    source.addEventListener("message", ({ data }) => apply(JSON.parse(data as string) as ChatEvent));
    source.addEventListener("error", () => {
      // A stream does not say why it was refused, but a request does.
      if (source?.readyState === EventSource.CLOSED) request("GET", "/home").catch(() => undefined);
      close();
      reconnecting.set(true);
      clearSigns();
      if (!lockedOut.value) timer = setTimeout(open, RETRY_MS);
    });
  }

  // A browser has six connections to a server for all its tabs, so one that is left hidden gives its own back.
  document.addEventListener("visibilitychange", () => {
    clearTimeout(timer);
    if (!source) open();
    if (document.hidden) timer = setTimeout(close, HIDDEN_MS);
  });
  open();
}
