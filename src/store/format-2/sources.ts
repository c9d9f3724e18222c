import type { EntryUpgrade, Json } from "./json.ts";

const OUTLASTS: [keys: RegExp, outlasts: string][] = [
  [/^review\//, "rewording"],
  [/^(?:audit\/(?!brief\/)|meeting\/(?!draft-))/, "edits"],
];

/** Any edit of a request used to take with it all that had been found for it. */
export const sourcesEntry: EntryUpgrade = (entry) => {
  const [, outlasts] = OUTLASTS.find(([keys]) => keys.test(String(entry.key))) ?? [];
  return outlasts && entry.sources ? { ...entry, sources: { ...(entry.sources as Json), outlasts } } : entry;
};
