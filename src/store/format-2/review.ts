import type { EntryUpgrade, Json } from "./json.ts";

const MOVED_FROM = /(?:renamed|copied) from (.*?)(?:, mode now \d+)?(?:, symbolic link)?$/s;

/** A file under review said where it was renamed from only in the words of its `change`. */
export const reviewEntry: EntryUpgrade = (entry) => {
  const { type, key, value } = entry;
  if (type !== "result" || !/^review\/.*\/read$/.test(String(key)) || !value) return entry;
  const files = (value as { files: Json[] }).files.map((file) => {
    const from = MOVED_FROM.exec(String(file.change))?.[1];
    return from ? { from, ...file } : file;
  });
  return { ...entry, value: { ...value, files } };
};
