import type { Place } from "../../base/place.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import { DeliveryError, type LinkedMessage, type Platform, type Posted } from "../../core/room/platform.ts";
import type { ChatParts } from "./chat.ts";
import { MODERATOR } from "./directory.ts";
import { linkTo, toMessage } from "./incoming.ts";
import { t } from "./lines.ts";
import { conversationOf, placeOf } from "./places.ts";
import type { StoredMessage } from "./threads.ts";
import { MAX_TEXT_BYTES, withLinksAt } from "./wire.ts";

type PlatformMethods = Omit<Platform, "name" | "start" | "stop" | "connected">;

/** What the core can do in the web room. */
export function platformMethods(
  parts: Pick<ChatParts, "directory" | "threads" | "events" | "origin">,
): PlatformMethods {
  const { directory, threads, events, origin } = parts;
  const gone = (): DeliveryError => new DeliveryError("gone", t("gone"));
  const postedOf = (message: StoredMessage): Posted => ({ id: message.id, link: linkTo(origin(), message) });

  function messageAt(given: string): LinkedMessage | undefined {
    const [link, start] = [withLinksAt(origin(), given), `${origin()}/#/`];
    const [channel, thread, id = thread] = link.startsWith(start) ? link.slice(start.length).split("/") : [];
    return channel && thread && id ? { id, place: placeOf({ channel, thread }) } : undefined;
  }

  /** A thread's messages, or all those of a channel. */
  async function messagesIn({ channel, thread }: Place): Promise<StoredMessage[]> {
    const ids = thread ? [thread] : await threads.ids(channel);
    const all = await Promise.all(ids.map((id) => threads.read({ channel, thread: id })));
    return all.flat().sort((a, b) => Number(a.id) - Number(b.id));
  }

  return {
    pace: [],
    isMessageLink: (address) => messageAt(address) !== undefined,
    messageAt: async (link) => messageAt(link),
    fits: (text) => Buffer.byteLength(text) <= MAX_TEXT_BYTES,

    async post(place, { key, text, speaker, buttons, documents = [], notify }) {
      if (!(await directory.has(place.channel))) throw gone();
      const files = documents.map((document) => ({
        name: document.name,
        base64: Buffer.from(document.text).toString("base64"),
      }));
      const message = await threads.add(place, { postKey: key, text, speaker, buttons, notify, files });
      if (!message) throw gone();
      return postedOf(message);
    },

    async update({ channel, thread }, id, { text, buttons }) {
      const updated = await threads.change({ channel, thread: thread ?? id }, id, (message) => {
        if (message.author || message.speaker) throw new Error("Only the host's posts can be updated");
        return { ...message, text, buttons, notify: undefined, edited: true };
      });
      if (!updated) throw gone();
    },

    async findPost(place, post, after = "") {
      const found = (await messagesIn(place)).find(({ id, postKey }) => postKey === post.key && id > after);
      return found && postedOf(found);
    },

    async openThread({ channel, thread }, messageId, title) {
      const where = { channel, thread: messageId };
      // A title is erased with the first message, so it is kept only where it was made from that one.
      if (!thread && title !== HOST_NAME)
        await threads.change(where, messageId, (head) => ({ title, ...head }));
      if (!(await threads.head(where))) throw gone();
      return messageId;
    },

    async history(place, { afterId = "", since = 0, withPersonas } = {}) {
      return (await messagesIn(place)).flatMap((message) => {
        const persona =
          withPersonas && message.speaker
            ? { id: message.speaker.code, name: message.speaker.name, bot: true }
            : undefined;
        const author = message.author ?? persona;
        return author && message.id > afterId && message.at >= since ? toMessage(message, author, parts) : [];
      });
    },

    async acknowledge(place, messageId) {
      events.emit({ type: "heard", channel: place.channel, thread: place.thread ?? messageId });
    },

    async showThinking(place, names) {
      events.emit({ type: "thinking", ...conversationOf(place), names });
    },

    showWorking: (place, isWorking) => events.noteWork(place, isWorking),

    expire: (place) => threads.drop(conversationOf(place)),
    async retract(place, id) {
      await threads.erase(conversationOf(place), id);
    },
    isModerator: async (_, person) => person.roles?.includes(MODERATOR) ?? false,
    locale: () => directory.locale(),
    // The browser is on the same machine.
    timeZone: async () => Intl.DateTimeFormat().resolvedOptions().timeZone,
    draft: (place, speaker, text) =>
      events.emit({ type: "draft", draft: { ...conversationOf(place), speaker, text } }),
  };
}
