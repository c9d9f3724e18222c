import type { Entry } from "./entry.ts";

/** What an entry adds to a folded room, its files aside. */
export function roughSize(entry: Entry): number {
  if (entry.type === "opened" || entry.type === "changed") return 12_000;
  if (entry.type === "delivery") return 10 + (entry.link?.length ?? 0);
  if (entry.type === "result") return 10 + JSON.stringify(entry.value ?? "").length;
  return "text" in entry ? 450 + entry.text.length : 100;
}

/** One character outside Latin-1 makes a whole string take two bytes for each. */
export const TEXT_WEIGHT = 2;

export function sizeOfFiles(entry: Entry): number {
  const files = "attachments" in entry ? entry.attachments : "documents" in entry ? entry.documents : [];
  return (files ?? []).reduce(
    (sum, file) => sum + ("text" in file ? TEXT_WEIGHT * file.text.length : file.base64.length),
    0,
  );
}
