import type { Catalog } from "../../cast/cast.ts";
import { isCommitment, type Remembered } from "../../memory/remembered.ts";
import { typeName } from "../../memory/type-name.ts";
import { safeLink } from "../../record/escape.ts";
import type { MemoryEntry } from "./wire.ts";

function kindOf(entry: Remembered): MemoryEntry["kind"] {
  if (isCommitment(entry)) return entry.type === "action" ? "action" : "decision";
  return entry.party === undefined ? "fact" : "note";
}

/** All of a channel's memory as the page shows it, oldest first. */
export function memoryEntries(all: Remembered[], catalog: Catalog): MemoryEntry[] {
  const replaced = new Set(all.map(({ replaces }) => replaces));
  return all.map((entry) => {
    const { id, at, type, text, by, party, link, owner, due, done } = entry;
    return {
      id,
      at,
      kind: kindOf(entry),
      type: typeName(type),
      text,
      by,
      party: party && (catalog.findParty(party)?.name ?? party),
      link: safeLink(link),
      owner: owner?.name,
      due,
      done,
      replaced: replaced.has(id) || undefined,
    };
  });
}
