import type { EntryUpgrade, Json } from "./json.ts";

function withAssumptions(file: Json): Json {
  const profile = file.profile as { assumed?: string[] } | undefined;
  if (!profile?.assumed) return file;
  const assumed = profile.assumed.map((sentence) => {
    const [, column = "", written = "", read = ""] = /^(.*): (\S+) is read as (\S+)$/s.exec(sentence) ?? [];
    return { column, written, read };
  });
  return { ...file, profile: { ...profile, assumed } };
}

/** A table's profile said in English how it had read an ambiguous number. */
export const focusEntry: EntryUpgrade = (entry) =>
  entry.type === "heard" && Array.isArray(entry.attachments)
    ? { ...entry, attachments: entry.attachments.map(withAssumptions) }
    : entry;
