import type { Stored } from "../platforms/web/threads.ts";
import type { Traces } from "../room/traces.ts";
import type { Row } from "../store/export-file.ts";
import type { Store } from "../store/store.ts";

// The web room is its own chat service, so a person's posts and files there are ours to hand over and erase.

const fileKeys = (threadKey: string, { id, files }: Stored): string[] =>
  files.map((_, index) => `${threadKey.replace("web-thread:", "web-file:")}/${id}/${index}`);

/** An excerpt of a web message, with the files that are stored apart from it. Any other row stays as it is. */
export async function withWebFiles({ values }: Store, row: Row): Promise<Row> {
  if (row.type !== "value" || !row.key.startsWith("excerpt:web-thread:")) return row;
  const message = row.value as Stored;
  const keys = fileKeys(row.key.replace("excerpt:", ""), message);
  return { ...row, value: { ...message, files: await Promise.all(keys.map((key) => values.get(key))) } };
}

export async function eraseFromWebThread(
  { lists, values }: Store,
  key: string,
  traces: Traces,
): Promise<void> {
  const items = await lists.read<Stored>(key);
  for (const { value } of items) {
    if (value.author) traces.note(value.author, value.text);
    if (value.notify) traces.note(value.notify);
  }
  for (const { seq, value } of items) {
    const left = without(value, traces);
    if (JSON.stringify(left) === JSON.stringify(value)) continue;
    if (left.deleted) for (const file of fileKeys(key, value)) await values.delete(file);
    await lists.replace(key, seq, left);
  }
}

function without(message: Stored, traces: Traces): Stored {
  const { id, channel, thread, at, postKey, author, text, title, files } = message;
  // The host's files are records and keepsakes, which quote everyone who was there.
  const goes = author
    ? author.id === traces.id
    : (traces.tookPart && files.length > 0) || traces.echoedIn(text);
  if (goes) return { id, channel, thread, at, postKey, text: "", files: [], deleted: true };
  if (author) return { ...message, mentions: traces.struck(message.mentions) };
  return {
    ...traces.anonymous(message),
    text: traces.struck(text),
    title: title && traces.echoedIn(title) ? undefined : title,
  };
}
