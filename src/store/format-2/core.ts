import type { EntryUpgrade } from "./json.ts";

/** `more` named its personas in one string. */
export const coreEntry: EntryUpgrade = (entry) => {
  const { type, name, value } = entry;
  const isList = type === "signal" && name === "more" && typeof value === "string" && value !== "everyone";
  return isList ? { ...entry, value: value.split(",") } : entry;
};
