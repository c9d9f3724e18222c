import type { EntryUpgrade } from "./json.ts";

export const COMMAND_KINDS = { obeyed: "handled", owed: "unhandled" };

export const commandEntry: EntryUpgrade = (entry) =>
  entry.type === "obeyed" ? { ...entry, type: "handled" } : entry;
