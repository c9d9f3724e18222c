import type { EntryUpgrade, Json } from "./json.ts";

/** A drafting room held two comma lists, of which only "just for me" cannot be worked out again. */
export const createEntry: EntryUpgrade = (entry) => {
  const setup = entry.setup as { format?: string; options?: Json } | undefined;
  if (setup?.format !== "create") return entry;
  const { scopes, verbs: _, ...options } = setup.options ?? {};
  return { ...entry, setup: { ...setup, options: scopes === "me" ? { ...options, scope: "me" } : options } };
};
