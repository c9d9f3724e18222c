import type { Json } from "./json.ts";

interface Setup {
  party: { name: string };
  cast: { name: string; icon: string }[];
  format: string;
  unattended?: boolean;
}

const BUTTONS = ["More", "Stop", "End"].map((label) => ({ label, command: label.toLowerCase() }));

const isOpener = ({ type, buttons }: Json): boolean =>
  type === "notice" && JSON.stringify(buttons) === JSON.stringify(BUTTONS);

/** An opener was posted once and never changed. */
export const openerEntry = (entry: Json): Json =>
  isOpener(entry) ? { ...entry, live: { kind: "opener" } } : entry;

/**
 * An opener that began its thread was not logged. Where it only introduced the cast of a room that is still open,
 * it can be written again, and is added to the log.
 */
export class UnloggedOpener {
  #opened: Json | undefined;
  #isFirstPost: boolean | undefined;
  #isOpen = true;
  #at: unknown;

  see(entry: Json): void {
    const { type, earlier, at } = entry;
    this.#at = at;
    if (type === "ended" || type === "reopened") this.#isOpen = type === "reopened";
    if (type === "opened" && this.#opened) this.#isFirstPost = false;
    else if (type === "opened") this.#opened = entry;
    // An opener inside the thread came straight after what the personas knew from the start.
    else if (type !== "recalled" && !earlier) this.#isFirstPost ??= type !== "notice" && type !== "erased";
  }

  entries(): Json[] {
    if (this.#opened?.origin !== "command" || this.#isFirstPost === false || !this.#isOpen) return [];
    const { party, cast, format, unattended } = this.#opened.setup as Setup;
    if (unattended || !["chat", "review", "retro"].includes(format)) return [];
    const names = cast.map(({ icon, name }) => `${icon} ${name}`.trim()).join(", ");
    const { thread } = this.#opened.place as Json;
    const text = `**${party.name}**: ${names || "whoever the talk calls for"}.\nThese are AI personas.`;
    const live = { kind: "opener", echoes: true };
    return [{ type: "notice", text, buttons: BUTTONS, live, postedAs: thread, at: this.#at }];
  }
}
