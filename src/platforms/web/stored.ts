import { isDeepStrictEqual } from "node:util";
import { channelPath } from "../../base/place.ts";
import { mapProse } from "../../base/prose.ts";
import { type Erasure, excerptsOf, type StoredKind } from "../../core/erasure/stored-kind.ts";
import { withoutPerson } from "../../core/erasure/strike-log.ts";
import { strikeDocument } from "../../record/strike-document.ts";
import type { Store } from "../../store/store.ts";
import { webKey } from "./places.ts";
import { deleted, type StoredMessage } from "./threads.ts";
import { OWNER_ID, type SentFile } from "./wire.ts";

// The web room is its own chat service, so the posts and files there are ours to hand over and erase.

const fileKeys = (threadKey: string, { id, files }: StoredMessage): string[] =>
  files.map((_, index) => `${threadKey.replace("web-thread:", "web-file:")}/${id}/${index}`);

const thread: StoredKind = {
  name: "web-thread",
  async rowsOf(row, person, { values }) {
    const message = row.value as StoredMessage;
    if (message.author?.id !== person) return [];
    const files = await Promise.all(fileKeys(row.key, message).map((key) => values.get(key)));
    return excerptsOf(row, [{ ...message, files }]);
  },
  async erase(erasure, store) {
    const { place } = erasure.request;
    const prefix = `web-thread:${channelPath(place)}/`;
    for (const key of erasure.hasSpread ? await store.lists.names(prefix) : [prefix + place.thread])
      await store.lock(key, () => eraseFromThread(store, key, erasure));
  },
};

async function eraseFromThread(store: Store, key: string, { request, strikerFor }: Erasure): Promise<void> {
  const items = await store.lists.read<StoredMessage>(key);
  const strike = strikerFor(items[0]?.value.thread);
  const person = request.type === "person" ? request.id : undefined;
  const tookPart = person !== undefined && items.some(({ value }) => value.author?.id === person);
  for (const { seq, value } of items) {
    const { author, text, title, buttons, mentions, files } = value;
    // The host's files are records and keepsakes, which quote everyone who was there.
    const goes = author ? author.id === person : tookPart && files.length > 0;
    const own = author ? { mentions } : { text, title, buttons };
    const struck = { ...value, ...(person || !author ? mapProse(own, strike) : {}) };
    const left = JSON.parse(
      JSON.stringify(goes ? deleted(value) : person ? withoutPerson(struck, person) : struck),
    ) as StoredMessage;
    for (const file of goes || !author ? fileKeys(key, value) : [])
      await store.values.update<SentFile>(file, (sent) =>
        goes || !sent ? undefined : struckFile(sent, strike),
      );
    if (!isDeepStrictEqual(left, value)) await store.lists.replace(key, seq, left);
  }
}

function struckFile(file: SentFile, strike: (text: string) => string): SentFile {
  const { text } = strikeDocument(
    { name: file.name, text: Buffer.from(file.base64, "base64").toString() },
    strike,
  );
  return { ...file, base64: Buffer.from(text).toString("base64") };
}

const ownersName: StoredKind = {
  name: "web-name",
  rowsOf: (row, person) => (person === OWNER_ID ? [row] : []),
  async erase({ request }, { values }) {
    if (request.type === "person" && request.id === OWNER_ID) await values.delete(webKey("name"));
  },
};

export const WEB_KINDS: StoredKind[] = [
  thread,
  ownersName,
  // A file is exported and erased with its message.
  { name: "web-file" },
  { name: "web-channels" },
  { name: "web-locale" },
  { name: "web-token" },
];
