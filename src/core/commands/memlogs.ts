import { Problem } from "../../base/problem.ts";
import { textOf } from "../../base/utf8.ts";
import { countOf, shorten } from "../../base/wording.ts";
import type { Party } from "../../cast/cast.ts";
import { type Memlog, parseMemlog, writeMemlog } from "../../cast/memlog.ts";
import { MEMORY_LENGTH, type NewMemory } from "../../memory/remembered.ts";
import type { Words } from "../room/posts.ts";
import { defaultParty } from "./room-setup.ts";
import { memoryIsOff, type VerbRequest, type Services } from "./verb.ts";

const MOST_ENTRIES = 5_000;
const CHANNELS_OWN = ["fact", "decision", "action"];

export const isMemlog = (file: string): boolean => /\.md$|memlog/i.test(file);

export async function importMemlog(
  bytes: Uint8Array,
  party: Party | undefined,
  request: VerbRequest,
  services: Services,
): Promise<string> {
  const text = textOf(bytes);
  // Any Markdown list would otherwise pass for one.
  if (!text.trimStart().startsWith("---"))
    throw new Problem("It is not a memlog, which opens with a header between `---` lines.");
  return remember(parseMemlog(text), party, request, services);
}

/** Imports the memlog that a BMAD project on PARTY_PATH keeps for a party. */
export function projectMemlog(
  named: Party | undefined,
  request: VerbRequest,
  services: Services,
): Promise<string> {
  const party = named ?? defaultParty(request);
  const mayRead = services.viewOf(request.place, request.author)?.operatorFiles;
  const text = mayRead ? services.library.memlog(party.id) : undefined;
  if (text === undefined)
    throw new Problem(
      `No BMAD project here keeps a memlog for ${party.name}. Attach the file to \`import\`.`,
    );
  return remember(parseMemlog(text), party, request, services);
}

/** A memlog is one party's. Where none is named, facts, decisions and actions are the channel's own. */
async function remember(
  { header, entries }: Memlog,
  named: Party | undefined,
  request: VerbRequest,
  { memory }: Services,
): Promise<string> {
  const { place, author, catalog } = request;
  if (entries.length === 0)
    throw new Problem("The memlog has no entries: each is a line that starts with `- `.");
  if (entries.length > MOST_ENTRIES)
    throw new Problem(`It has over ${countOf(MOST_ENTRIES, "entry", "entries")}: keep the newest.`);
  if (!(await memory.isOn(place))) throw memoryIsOff();

  const owner = named ?? catalog.findParty(header.party ?? "");
  const party = owner ?? defaultParty(request);
  const identity = (entry: NewMemory): string => `${entry.party}/${entry.text}`;
  const known = new Set((await memory.list(place)).map(identity));
  const fresh = entries
    .map(({ type = "note", by, text }) => ({
      type: shorten(type, 40),
      text: shorten(text, MEMORY_LENGTH),
      by: by && shorten(catalog.personas.find(({ code }) => code === by)?.name ?? by, 80),
      party: owner || !CHANNELS_OWN.includes(type) ? party.id : undefined,
      people: [author.id],
    }))
    .filter((entry) => !known.has(identity(entry)));
  const kept = await memory.add(place, fresh);

  const theirs = kept.filter((entry) => entry.party !== undefined).length;
  const cut = entries.filter(({ text }) => text.length > MEMORY_LENGTH).length;
  const share = theirs === kept.length ? "for" : `${theirs} of them for`;
  const whose = theirs > 0 ? `, ${share} ${party.name}` : "";
  return [
    `Imported ${countOf(kept.length, "entry", "entries")} into this channel's memory${whose}.`,
    kept.length < entries.length && `It had the other ${entries.length - kept.length} already.`,
    cut > 0 &&
      `${countOf(cut, "entry was", "entries were")} cut to ${MEMORY_LENGTH.toLocaleString("en")} characters.`,
    theirs > 0 && !party.memory && `That party has memory off: \`edit ${party.id}\` turns it on.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export async function exportMemory(
  party: Party | undefined,
  { place, platform }: VerbRequest,
  { memory }: Services,
): Promise<Words> {
  const entries = (await memory.list(place)).filter(
    (entry) => !entry.done && (!party || entry.party === party.id),
  );
  const whose = party?.name ?? "This channel";
  if (entries.length === 0)
    throw new Problem(`${whose} remembers nothing yet, so there is nothing to export.`);
  const header: Memlog["header"] = party
    ? { topic: party.name, party: party.id }
    : { topic: "Channel memory" };
  return {
    text: platform.unattended
      ? ""
      : `${whose} remembers ${countOf(entries.length, "entry", "entries")}. BMAD reads this file as \`.memlog.md\`.`,
    documents: [{ name: "memlog.md", text: writeMemlog({ header, entries }, new Date()) }],
  };
}
