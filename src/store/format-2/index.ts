import { agentEntry } from "./agent.ts";
import { auditEntry } from "./audit.ts";
import { coreEntry } from "./core.ts";
import { createEntry } from "./create.ts";
import { focusEntry } from "./focus.ts";
import type { Change, EntryUpgrade, Json } from "./json.ts";
import { memoryEntry, record } from "./kept.ts";
import { meetingEntry } from "./meeting.ts";
import { openerEntry, UnloggedOpener } from "./opener.ts";
import { retroEntry } from "./retro.ts";
import { reviewEntry } from "./review.ts";
import { schedule } from "./schedule.ts";
import { sourcesEntry } from "./sources.ts";

const ENTRY_UPGRADES: EntryUpgrade[] = [
  coreEntry,
  openerEntry,
  agentEntry,
  auditEntry,
  createEntry,
  focusEntry,
  meetingEntry,
  retroEntry,
  reviewEntry,
  sourcesEntry,
];

export function toFormat2(key: string): Change | undefined {
  if (key.startsWith("memory:")) return (batch) => (batch as Json[]).map((entry) => memoryEntry(entry, key));
  if (key.startsWith("schedule:")) return (stored) => schedule(stored as Json);
  if (key.startsWith("opening:")) return (stored) => opening(stored as Json);
  if (key.startsWith("record:")) return (filed) => record(filed as Json);
  return key.startsWith("room:") ? roomUpgrade() : undefined;
}

function roomUpgrade(): Change {
  const [upgrade, opener] = [logUpgrade(), new UnloggedOpener()];
  function change(entry: unknown): Json {
    opener.see(entry as Json);
    return upgrade(entry);
  }
  return Object.assign(change, { added: () => opener.entries() });
}

/** A room that a crash left half opened holds what will be its first entries. */
function opening(stored: Json): Json {
  const upgrade = logUpgrade();
  const { setup } = upgrade({ type: "opened", setup: stored.setup });
  return { ...stored, setup, cue: (stored.cue as Json[]).map(upgrade) };
}

function logUpgrade(): (entry: unknown) => Json {
  let format = "chat";
  let before: Json | undefined;
  return (value) => {
    const entry = value as Json;
    format = (entry.setup as { format?: string } | undefined)?.format ?? format;
    const where = { format, before };
    before = entry;
    return ENTRY_UPGRADES.reduce((now, upgrade) => upgrade(now, where), entry);
  };
}
