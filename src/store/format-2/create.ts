import type { EntryUpgrade, Json } from "./json.ts";

/** A drafting room's options held two comma lists, of which only "just for me" cannot be worked out again. */
export const createEntry: EntryUpgrade = (entry) => {
  const setup = entry.setup as { format?: string; options?: Json } | undefined;
  if (setup?.format !== "create") return entry;
  const { edit, scopes } = setup.options ?? {};
  return { ...entry, setup: { ...setup, options: {}, given: { edit, onlyForOpener: scopes === "me" } } };
};
