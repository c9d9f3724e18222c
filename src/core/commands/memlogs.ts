import { textOf } from "../../base/decode.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { Party } from "../../cast/cast.ts";
import { type Memlog, parseMemlog, writeMemlog } from "../../cast/memlog.ts";
import { MEMORY_LENGTH, type NewMemory } from "../../memory/remembered.ts";
import type { Words } from "../room/posts.ts";
import { t } from "./lines.ts";
import { defaultParty } from "./room-setup.ts";
import { memoryIsOff, type Needs, type VerbRequest } from "./verb.ts";

const MOST_ENTRIES = 5_000;
const CHANNELS_OWN = ["fact", "decision", "action"];

/** How `import` and `export` name the channel's memory, or with a name after it one party's. */
export const MEMORY =
  /^(?:(?:the|this|our) )?(?:channel's )?(?:memory|memlog)(?: (?:of |for |into |from )?(.+))?$/i;

export const isMemlog = (file: string): boolean => /\.md$|memlog/i.test(file);

export async function importMemlog(
  bytes: Uint8Array,
  party: Party | undefined,
  request: VerbRequest,
  services: Needs<"memory">,
): Promise<string> {
  const text = textOf(bytes);
  // Any Markdown list would otherwise pass for one.
  if (!text.trimStart().startsWith("---")) throw new Problem(t("memlog.noHeader"));
  return remember(parseMemlog(text), party, request, services);
}

/** Imports the memlog that a BMAD project on PARTY_PATH keeps for a party. */
export function projectMemlog(
  named: Party | undefined,
  request: VerbRequest,
  services: Needs<"memory" | "library" | "viewOf">,
): Promise<string> {
  const party = named ?? defaultParty(request);
  const mayRead = services.viewOf(request.place, request.author)?.operatorFiles;
  const text = mayRead ? services.library.memlog(party.id) : undefined;
  if (text === undefined) throw new Problem(t("memlog.noneInProject", { party: party.name }));
  return remember(parseMemlog(text), party, request, services);
}

/** A memlog is one party's. Where none is named, facts, decisions and actions are the channel's own. */
async function remember(
  { header, entries }: Memlog,
  named: Party | undefined,
  request: VerbRequest,
  { memory }: Needs<"memory">,
): Promise<string> {
  const { place, author, catalog } = request;
  if (entries.length === 0) throw new Problem(t("memlog.empty"));
  if (entries.length > MOST_ENTRIES) throw new Problem(t("memlog.tooLong", { most: MOST_ENTRIES }));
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
  const count = kept.length;
  return [
    theirs === 0
      ? t("memlog.imported", { count })
      : theirs === count
        ? t("memlog.importedFor", { count, party: party.name })
        : t("memlog.importedSomeFor", { count, some: theirs, party: party.name }),
    count < entries.length && t("memlog.known", { count: entries.length - count }),
    cut > 0 && t("memlog.cut", { count: cut, length: MEMORY_LENGTH }),
    theirs > 0 && !party.memory && t("memlog.partyMemoryOff", { party: party.id }),
  ]
    .filter(Boolean)
    .join(" ");
}

export async function exportMemory(
  party: Party | undefined,
  { place, platform }: VerbRequest,
  { memory }: Needs<"memory">,
): Promise<Words> {
  const entries = (await memory.list(place)).filter(
    (entry) => !entry.done && (!party || entry.party === party.id),
  );
  const count = entries.length;
  if (count === 0)
    throw new Problem(party ? t("export.partyEmpty", { party: party.name }) : t("export.channelEmpty"));
  const summary = party
    ? t("export.partyMemory", { count, party: party.name })
    : t("export.channelMemory", { count });
  const header: Memlog["header"] = party
    ? { topic: party.name, party: party.id }
    : { topic: "Channel memory" };
  return {
    text: platform.unattended ? "" : `${summary} ${t("export.forBmad")}`,
    documents: [{ name: "memlog.md", text: writeMemlog({ header, entries }, new Date()) }],
  };
}
