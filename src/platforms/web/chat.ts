import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { Inbox } from "../../core/room/platform.ts";
import type { Store } from "../../store/store.ts";
import type { Directory } from "./directory.ts";
import type { Events } from "./events.ts";
import { heardAs, uploadOf } from "./incoming.ts";
import { nextId, placeOf } from "./places.ts";
import { sizeOf, type Stored, type Threads } from "./threads.ts";
import { COMMAND_PREFIX, type Sending, type Sent, type Spot } from "./wire.ts";

export interface ChatParts {
  store: Pick<Store, "scrub">;
  directory: Directory;
  threads: Threads;
  events: Events;
  inbox: Inbox;
  origin: () => string;
}

const NO_THREAD = "That thread was deleted: write in the channel instead.";
const NO_MESSAGE = "That message was deleted: write a new one.";

/** What people do in the web room: each deed is stored and shown first, and then told to the core. */
export class Chat {
  readonly #parts: ChatParts;

  constructor(parts: ChatParts) {
    this.#parts = parts;
  }

  async send(channel: string, author: Person, sending: Sending): Promise<Sent> {
    const spot = { channel, thread: sending.thread };
    return COMMAND_PREFIX.test(sending.text) && !author.bot
      ? this.#command(spot, author, sending)
      : this.#say(spot, author, sending);
  }

  async edit(spot: Spot, id: string, author: Person, text: string): Promise<void> {
    const { threads, inbox, store } = this.#parts;
    const edited = await threads.change(spot, id, (message) => {
      if (message.author?.id !== author.id) throw new Problem("Only its author can edit a message.");
      // A title is made from the old words, so it goes with them.
      return { ...message, text, edited: true, title: message.title && shorten(text, 80) };
    });
    if (!edited) throw new Problem(NO_MESSAGE);
    await inbox.receive({ type: "edit", ...heardAs(edited, author, this.#parts) });
    await store.scrub();
  }

  async erase(spot: Spot, id: string): Promise<void> {
    const { threads, inbox, store } = this.#parts;
    if (!(await threads.erase(spot, id))) return;
    await inbox.receive({
      type: "delete",
      place: placeOf(id === spot.thread ? { channel: spot.channel } : spot),
      id,
    });
    await store.scrub();
  }

  /** Deletes a thread, or with none the channel. */
  async destroy(spot: Spot): Promise<void> {
    const { directory, threads, inbox, store } = this.#parts;
    if (!spot.thread) await directory.removeChannel(spot.channel);
    await threads.drop(spot);
    await inbox.receive({ type: "closed", place: placeOf(spot), reason: "deleted" });
    await store.scrub();
  }

  async #say(
    spot: Spot,
    author: Person,
    { text, files = [], replyTo, mentions = [] }: Sending,
  ): Promise<Sent> {
    const { threads, inbox } = this.#parts;
    if (!text.trim() && files.length === 0)
      throw new Problem("The message is empty: write or attach something.");
    const answered = replyTo
      ? (await threads.read(spot)).find(({ id }) => id === replyTo)?.author
      : undefined;
    if (answered && answered.id !== author.id) mentions = [...mentions, answered.name];
    const message = await threads.add(spot, { author, text, files, replyTo, mentions });
    if (!message) throw new Problem(NO_THREAD);
    await inbox.receive({ type: "message", ...heardAs(message, author, this.#parts) });
    await threads.keepFiles(message);
    const opened = !spot.thread && isOpened(await threads.head(message));
    return { id: message.id, opened: opened ? message.id : undefined };
  }

  async #command(spot: Spot, author: Person, { text, files = [] }: Sending): Promise<Sent> {
    const { threads, events, inbox } = this.#parts;
    if (spot.thread && !(await threads.head(spot))) throw new Problem(NO_THREAD);
    const id = nextId();
    await inbox.receive({
      type: "command",
      id,
      place: placeOf(spot),
      author,
      text: text.replace(COMMAND_PREFIX, ""),
      uploads: files.map((file) => uploadOf(file.name, sizeOf(file), async () => file)),
      async reply({ text, buttons, document }) {
        const note = { ...spot, id: nextId(), at: Date.now(), onlyFor: author, text, buttons, document };
        events.emit({ type: "note", note });
      },
    });
    const thread = (await threads.ids(spot.channel)).find((thread) => thread > id);
    return thread && isOpened(await threads.head({ ...spot, thread })) ? { opened: thread } : {};
  }
}

const isOpened = (head: Stored | undefined): boolean => head?.title !== undefined || Boolean(head?.replies);
