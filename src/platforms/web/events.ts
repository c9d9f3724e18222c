import type { ChatEvent, Draft, Conversation } from "./wire.ts";

/** `emitted` counts the events since the start, so a listener can tell whether it has had them all. */
type Listener = (event: ChatEvent, emitted: number) => void;

/** Tells every open tab what happens, and a new one which turns are being written. */
export class Events {
  readonly #listeners = new Set<Listener>();
  readonly #drafts = new Map<string, Draft>();
  #emitted = 0;

  /** Returns the function that stops listening. */
  listen(listener: Listener): () => void {
    listener({ type: "hello" }, this.#emitted);
    for (const draft of this.#drafts.values()) listener({ type: "draft", draft }, this.#emitted);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: ChatEvent): void {
    if (event.type === "draft") {
      const key = draftKey(event.draft, event.draft.speaker.code);
      if (event.draft.text) this.#drafts.set(key, event.draft);
      else this.#drafts.delete(key);
    } else if (event.type === "posted" && event.message.speaker) {
      this.#drafts.delete(draftKey(event.message, event.message.speaker.code));
    }
    this.#emitted++;
    for (const listener of this.#listeners) listener(event, this.#emitted);
  }
}

const draftKey = ({ channel, thread }: Conversation, speaker: string): string =>
  `${channel}/${thread}/${speaker}`;
