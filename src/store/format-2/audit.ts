import type { EntryUpgrade, Json } from "./json.ts";

/** Points were matched by their wording. Stored votes name them by id, so those answers must go on being matched so. */
export const auditEntry: EntryUpgrade = (entry) => {
  const value = entry.value as Json | undefined;
  if (entry.type !== "result" || !String(entry.key).startsWith("audit/round-") || !value) return entry;
  return { ...entry, value: { ...value, answer: { ...(value.answer as Json), matchedByWording: true } } };
};
