import { conversationOf } from "./places.ts";
import type { ChatEvent, Conversation } from "./wire.ts";

/** `emitted` counts the events since the start, so a listener can tell whether it has had them all. */
type Listener = (event: ChatEvent, emitted: number) => void;

/** Tells every open tab what happens, and a new one what is under way. */
export class Events {
  readonly #listeners = new Set<Listener>();
  /** The last word on each draft, thinking sign and wait that still stands. */
  readonly #underWay = new Map<string, ChatEvent>();
  /** How many pieces of work people are waiting for, by conversation. */
  readonly #work = new Map<string, number>();
  #emitted = 0;

  /** Returns the function that stops listening. */
  listen(listener: Listener): () => void {
    listener({ type: "hello" }, this.#emitted);
    for (const event of this.#underWay.values()) listener(event, this.#emitted);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: ChatEvent): void {
    const keep = (key: string, stands: boolean): unknown =>
      stands ? this.#underWay.set(key, event) : this.#underWay.delete(key);
    if (event.type === "draft")
      keep(keyOf(event.draft, `draft/${event.draft.speaker.code}`), event.draft.text !== "");
    else if (event.type === "posted" && event.message.speaker)
      keep(keyOf(event.message, `draft/${event.message.speaker.code}`), false);
    else if (event.type === "thinking") keep(keyOf(event, "thinking"), event.names.length > 0);
    else if (event.type === "working") keep(keyOf(event, "working"), event.isWorking);
    this.#emitted++;
    for (const listener of this.#listeners) listener(event, this.#emitted);
  }

  /** One piece of work `begins` or ends. A conversation is at work until its last has ended. */
  noteWork(where: Conversation, begins: boolean): void {
    const key = keyOf(where, "working");
    const count = (this.#work.get(key) ?? 0) + (begins ? 1 : -1);
    if (count > 0) this.#work.set(key, count);
    else this.#work.delete(key);
    if (count === Number(begins)) this.emit({ type: "working", ...conversationOf(where), isWorking: begins });
  }
}

const keyOf = ({ channel, thread }: Conversation, what: string): string => `${channel}/${thread}/${what}`;
