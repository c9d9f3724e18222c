import type { EntryUpgrade } from "./json.ts";

export const RENAMED_KINDS = { obeyed: "handled", owed: "unhandled" };

/** A handled command was called obeyed, and `more` named its personas in one string. */
export const coreEntry: EntryUpgrade = (entry) => {
  const { type, name, value } = entry;
  if (type === "obeyed") return { ...entry, type: "handled" };
  const isList = type === "signal" && name === "more" && typeof value === "string" && value !== "everyone";
  return isList ? { ...entry, value: value.split(",") } : entry;
};
