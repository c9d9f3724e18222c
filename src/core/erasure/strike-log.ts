import { isDeepStrictEqual } from "node:util";
import type { ErasedWords } from "../../base/erased-words.ts";
import type { Person } from "../../base/place.ts";
import { mapProse, proseOf } from "../../base/prose.ts";
import type { Persona } from "../../cast/cast.ts";
import { strikeDocument } from "../../record/strike-document.ts";
import type { Entry } from "../log/entry.ts";
import { fateOf } from "./rewording.ts";
import type { Revision } from "./sources.ts";

type Strike = (text: string) => string;

export interface Striking {
  /** Learns, as the log is read, what the thread heard and what it has from elsewhere. */
  words: ErasedWords;
  strike: Strike;
  revisions: Revision[];
  /** The erased words of each memory entry that had any. */
  recalled: ReadonlyMap<number, string>;
  /** Nothing older can have come from the erased words. */
  since: number;
}

/** The entries that were made from erased words, each as it is without them. The revised ones are left out. */
export function strikeLog(log: Entry[], { words, strike, revisions, recalled, since }: Striking): Entry[] {
  const revised = new Set(revisions.map(({ before }) => before.seq));
  // Many entries have the same sources, and a diff is slow to compare.
  const fates = new Map<string, ReturnType<typeof fateOf>>();
  function fateIn(entry: Entry): ReturnType<typeof fateOf> {
    const sources = "sources" in entry ? entry.sources : undefined;
    if (!sources) return { isKept: true, isReworded: false };
    const name = JSON.stringify(sources);
    const fate = fates.get(name) ?? fateOf(sources, revisions);
    fates.set(name, fate);
    return fate;
  }
  // An opener or an echo is logged just ahead of the words that it repeats.
  const ahead = [...revisions].sort((a, b) => b.before.at - a.before.at);
  return log.flatMap((entry): Entry[] => {
    for (let next; (next = ahead.at(-1)) && next.before.at <= entry.at; ahead.pop()) {
      words.addHeard(wordsLostIn(next));
      words.addStanding(wordsIn(next.after));
    }
    if (revised.has(entry.seq)) return [];
    if (entry.type === "recalled") for (const id of entry.ids) words.addHeard(recalled.get(id) ?? "");
    const { isKept, isReworded } = fateIn(entry);
    const marked = (now: Entry): Entry =>
      isReworded && now.type === "result" ? { ...now, reworded: true } : now;
    if (!isKept) return [marked(emptied(entry))];
    // A schedule gives its room a quotation to talk about.
    if (entry.type === "heard" && entry.author.bot) words.addHeard(words.foundIn(entry.text).join("\n"));
    const left = marked(entry.at < since || isPeoples(entry) ? entry : struck(entry, strike));
    words.addStanding(proseOf(left));
    return isDeepStrictEqual(left, entry) ? [] : [left];
  });
}

/** An edit that keeps a message's files takes none of their words back. */
const wordsLostIn = ({ before, after }: Revision): string =>
  "attachments" in before && "attachments" in after
    ? proseOf([
        "text" in before && before.text,
        before.attachments?.filter((file) => !after.attachments?.includes(file)),
      ])
    : wordsIn(before);

/** The words that go with an entry. The host's own are nobody's secret. */
function wordsIn(entry: Entry): string {
  if (entry.type === "heard") return proseOf([entry.text, entry.attachments]);
  if (entry.type === "fetched") return proseOf(entry.attachments);
  if (entry.type === "signal") return entry.verbatim ? proseOf(entry.value) : "";
  return entry.type === "said" ? proseOf([entry.text, entry.documents]) : "";
}

/** A step stays done, so that it is not paid for again. */
export const emptied = (entry: Entry): Entry =>
  entry.type === "result"
    ? { type: "result", key: entry.key, lasting: entry.lasting, seq: entry.seq, at: entry.at }
    : { type: "erased", seq: entry.seq, at: entry.at };

const isPeoples = (entry: Entry): boolean =>
  (entry.type === "heard" && !entry.author.bot) ||
  entry.type === "fetched" ||
  (entry.type === "result" && entry.verbatim === true);

function struck(entry: Entry, strike: Strike): Entry {
  switch (entry.type) {
    case "opened":
    case "changed": {
      const cast = entry.setup.cast?.map((persona) => struckCard(persona, strike));
      return { ...entry, setup: { ...entry.setup, ...(cast && { cast }) } } as Entry;
    }
    case "heard": {
      const attachments = entry.attachments?.map((file) =>
        file.kind === "text" && file.pointedAt?.isWords ? { ...file, text: strike(file.text) } : file,
      );
      return { ...entry, text: strike(entry.text), ...(attachments && { attachments }) };
    }
    case "summary":
      return { ...entry, text: strike(entry.text) };
    case "said":
    case "notice": {
      const { text, buttons, documents } = entry;
      return {
        ...entry,
        text: strike(text),
        ...(buttons && { buttons: mapProse(buttons, strike) }),
        ...(documents && { documents: documents.map((document) => strikeDocument(document, strike)) }),
      };
    }
    case "result": {
      const { value, failure } = entry;
      // A server that refuses a request may quote it.
      return {
        ...entry,
        ...(failure !== undefined && { failure: strike(failure) }),
        ...(typeof value === "object" && {
          value: mapProse(value, (text, field) => (isState(text, field) ? text : strike(text))),
        }),
      };
    }
    case "signal":
      if (!entry.fromModel) return entry;
      return {
        ...entry,
        value: mapProse(entry.value, (text, field) => (field === "text" ? strike(text) : text)),
      };
    default:
      return entry;
  }
}

/** A model wrote such a card from what the room held, such as a focus group's notes. People know it by its face. */
function struckCard(persona: Persona, strike: Strike): Persona {
  const { name, icon } = persona;
  return persona.improvised ? { ...mapProse(persona, strike), name, icon } : persona;
}

const ALWAYS_PROSE = new Set(["", "text", "title", "topic", "say", "quote", "claim"]);

/** A format's state is spelled with ordinary words, such as `high` or `BLOCK`, and with notes' numbers. */
const isState = (text: string, field: string): boolean =>
  /^\d+\.\d+$/.test(text) || (!ALWAYS_PROSE.has(field) && /^(?:[a-z_-]+|[A-Z]+)$/.test(text));

const SOMEONE: Person = { id: "erased", name: "Someone" };

/** With nobody in particular wherever it held this person. */
export const withoutPerson = <T>(value: T, id: string): T =>
  JSON.parse(
    JSON.stringify(value, (_, inner: Partial<Person> | null) => (inner?.id === id ? SOMEONE : inner)),
  ) as T;

/** The person behind an entry, or whom it is for. */
export function personOf(entry: Entry): Person | undefined {
  if ("author" in entry) return entry.author;
  if ("by" in entry) return entry.by;
  return "notify" in entry ? entry.notify : undefined;
}
