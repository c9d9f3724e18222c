import type { EntryUpgrade, Json } from "./json.ts";

/** The skill that opened a room was among its flags. */
export const agentEntry: EntryUpgrade = (entry) => {
  const setup = entry.setup as { format?: string; options?: Json } | undefined;
  if (setup?.format !== "agent") return entry;
  const { skill, ...options } = setup.options ?? {};
  return { ...entry, setup: { ...setup, options, given: { skill } } };
};
