import type { EntryUpgrade } from "./json.ts";

export const retroEntry: EntryUpgrade = (entry) =>
  entry.type === "result" && entry.key === "retro/box" ? { ...entry, verbatim: true } : entry;
