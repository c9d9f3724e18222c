import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { threadTitle } from "../../core/commands/opener.ts";
import type { Room } from "../../core/log/room.ts";
import { roomKey } from "../../core/log/rooms.ts";
import type { Uses } from "../../core/room/parts.ts";
import type { Inbox, Incoming } from "../../core/room/platform.ts";
import type { Store } from "../../store/store.ts";
import type { Directory } from "./directory.ts";
import type { Events } from "./events.ts";
import { toMessage, uploadOf } from "./incoming.ts";
import { t } from "./lines.ts";
import { nextId, placeOf, placeOfMessage } from "./places.ts";
import { sizeOf, type StoredMessage, type Threads } from "./threads.ts";
import { COMMAND_PREFIX, type Sending, type Sent, type Conversation } from "./wire.ts";

export interface ChatParts extends Uses<"rooms" | "memory"> {
  store: Pick<Store, "scrub" | "oweScrub">;
  directory: Directory;
  threads: Threads;
  events: Events;
  inbox: Inbox;
  origin: () => string;
}

/** What people do in the web room: each action is stored and shown first, and then told to the core. */
export class Chat {
  readonly #parts: ChatParts;

  constructor(parts: ChatParts) {
    this.#parts = parts;
  }

  async send(channel: string, author: Person, sending: Sending): Promise<Sent> {
    const where = { channel, thread: sending.thread };
    return COMMAND_PREFIX.test(sending.text) && !author.bot
      ? this.#command(where, author, sending)
      : this.#say(where, author, sending);
  }

  async edit(where: Conversation, id: string, author: Person, text: string): Promise<void> {
    const { threads, rooms, store } = this.#parts;
    const readRoom = (): Promise<Room | undefined> => rooms.read(roomKey(placeOf(where)));
    const opener = id === where.thread ? (await readRoom())?.opened.setup.party.name : undefined;
    let party: string | undefined;
    await store.oweScrub();
    const edited = await threads.change(where, id, (message) => {
      if (message.author?.id !== author.id) throw new Problem(t("notAuthor"));
      party = opener && message.title?.startsWith(opener) ? opener : undefined;
      // A title is made from the old words, so it goes with them.
      return { ...message, text, edited: true, title: message.title && threadTitle(party, text) };
    });
    if (!edited) throw new Problem(t("messageDeleted"));
    await this.#tell(where, { type: "edit", ...toMessage(edited, author, this.#parts) });
    // Only the core can tell a command's words from its topic.
    const topic = edited.title && (await readRoom())?.messages.get(id);
    if (topic && topic.type === "heard")
      await threads.change(where, id, (head) =>
        head.text === text ? { ...head, title: threadTitle(party, topic.text) } : head,
      );
    await store.scrub();
  }

  /** What the channels remember by the old name goes by the new one, or the personas would know two people. */
  async rename(name: string): Promise<void> {
    const { directory, memory } = this.#parts;
    const was = await directory.owner();
    for (const { id } of await directory.channels()) await memory.rename(placeOf({ channel: id }), was, name);
    await directory.rename(name);
  }

  async erase(where: Conversation, id: string): Promise<void> {
    const { threads, inbox, store } = this.#parts;
    await store.oweScrub();
    if (!(await threads.erase(where, id))) return;
    await inbox.receive({ type: "delete", place: placeOfMessage(where, id), id });
    await store.scrub();
  }

  /** Deletes a thread, or with none the channel. */
  async destroy(where: Conversation): Promise<void> {
    const { directory, threads, inbox, store } = this.#parts;
    await store.oweScrub();
    if (!where.thread) await directory.removeChannel(where.channel);
    await threads.drop(where);
    await inbox.receive({ type: "closed", place: placeOf(where), reason: "deleted" });
    await store.scrub();
  }

  /** The host may have a model read it first, so the page shows that an answer is on its way. */
  async #tell(where: Conversation, incoming: Incoming): Promise<void> {
    const { events, inbox } = this.#parts;
    events.noteWork(where, true);
    await inbox.receive(incoming).finally(() => events.noteWork(where, false));
  }

  async #say(
    where: Conversation,
    author: Person,
    { text, files = [], replyTo, mentions = [], topicBox }: Sending,
  ): Promise<Sent> {
    const { threads } = this.#parts;
    if (!text.trim() && files.length === 0) throw new Problem(t("emptyMessage"));
    const answered = replyTo
      ? (await threads.read(where)).find(({ id }) => id === replyTo)?.author
      : undefined;
    if (answered && answered.id !== author.id) mentions = [...mentions, answered.name];
    const message = await threads.add(where, {
      author,
      text,
      files,
      replyTo,
      mentions,
      topicBox,
    });
    if (!message) throw new Problem(t("threadDeleted"));
    await this.#tell(where, { type: "message", ...toMessage(message, author, this.#parts) });
    await threads.keepFiles(message);
    const opened = !where.thread && isOpened(await threads.head(message));
    return { id: message.id, opened: opened ? message.id : undefined };
  }

  async #command(where: Conversation, author: Person, { text, files = [], form }: Sending): Promise<Sent> {
    const { threads, events } = this.#parts;
    if (where.thread && !(await threads.head(where))) throw new Problem(t("threadDeleted"));
    const id = nextId();
    let refused: boolean | undefined;
    await this.#tell(where, {
      type: "command",
      id,
      place: placeOf(where),
      author,
      text: text.replace(COMMAND_PREFIX, ""),
      form,
      uploads: files.map((file) => uploadOf(file.name, sizeOf(file), async () => file)),
      async reply({ text, buttons, problem, documents: [document] = [] }) {
        refused ||= problem;
        const note = { ...where, id: nextId(), at: Date.now(), onlyFor: author, text, buttons, document };
        events.emit({ type: "note", note });
      },
    });
    if (refused) return { refused };
    const thread = (await threads.ids(where.channel)).find((thread) => thread > id);
    return thread && isOpened(await threads.head({ ...where, thread })) ? { opened: thread } : {};
  }
}

const isOpened = (head: StoredMessage | undefined): boolean =>
  head?.title !== undefined || Boolean(head?.replies);
