import { ErasedWords } from "../base/erased-words.ts";
import type { Place } from "../base/place.ts";
import { mapProse, strikePhrases } from "../base/prose.ts";
import { roomKey } from "../core/log/rooms.ts";
import type { Remembered } from "../memory/remembered.ts";
import { holdsQuote, openingOf } from "./check.ts";
import { KINDS, type Lost, pairUp } from "./commitments.ts";
import { t } from "./lines.ts";
import type { Commitment, Minutes, Quote } from "./minutes.ts";
import type { StoredRecord } from "./stored-record.ts";

export interface LineChange {
  seq: number;
  /** Its text after an edit. Without one it is gone. */
  now?: string;
  isTypo?: boolean;
}

/** What an erasure did to one thread. */
export interface ThreadChange {
  place: Place;
  /** When its log began. Numbers start again once a transcript has expired, so `lines` says nothing of older rooms. */
  began: number;
  lines: LineChange[];
  strike: (text: string) => string;
  /** A record is waiting to be posted there. */
  unposted?: boolean;
}

/** What was asked for, by which a record that has outlasted its transcript is revised too. */
export interface Cause {
  messageId?: string;
  now?: string;
  person?: string;
  forgotten: Remembered[];
}

export interface RevisedRecord extends Pick<StoredRecord, "openedAt" | "minutes"> {
  /** The first entry that it covers. */
  from: number;
  lost: Lost[];
}

/** In bytes. Without a floor, anyone could remember and forget "the" to strike it out of every record. */
const SHORTEST_PHRASE = 8;

/** The record without the erased words, by code alone. A model may make it whole again later. */
export function reviseRecord(
  stored: StoredRecord,
  change: ThreadChange,
  cause: Cause,
): { stored: StoredRecord; lost: Lost[] } {
  const hasLog = stored.openedAt >= change.began;
  const lines = hasLog
    ? change.lines.filter(({ seq }) => stored.sources.first <= seq && seq <= stored.sources.last)
    : expiredLines(stored, cause);
  const changes = new Map(lines.map((line) => [line.seq, line]));
  const attended = stored.minutes.people.find(({ id }) => id === cause.person);
  const expired = new ErasedWords();
  if (!hasLog) for (const text of wordsFrom(stored, changes)) expired.addQuoted(text);
  expired.addStanding(cause.now ?? "");
  const strike = (text: string): string =>
    strikePhrases(expired.strike(change.strike(text)), attended ? [attended.name] : []);

  const isReduced = attended !== undefined || lines.some(({ isTypo }) => !isTypo);
  // With no transcript to tell which words came from the message, every later turn may repeat it.
  const doubtedFrom = hasLog ? Infinity : Math.min(...changes.keys());
  const start = withoutForgotten(stored, cause.forgotten);
  const minutes = revised(isReduced ? withoutWording(start) : start, {
    changes,
    strike,
    person: cause.person,
    doubtedFrom,
  });
  // A record from before its messages were listed cannot tell whose notes are whose.
  if (attended && !hasLog && !stored.messages) delete minutes.formatReport;

  const lost = KINDS.flatMap(([type, list]) =>
    start[list].filter(({ quote }) => isGone(changes.get(quote.seq))).map(() => ({ type })),
  );
  const edited = lines.filter((line) => !isGone(line)).map(({ seq }) => seq);
  const reworded = [...start.decisions, ...start.actions].flatMap(({ quote }) => {
    const { now, isTypo } = changes.get(quote.seq) ?? {};
    return now !== undefined && !isTypo && !holdsQuote(now, quote.text) ? quote.seq : [];
  });
  const stale = {
    edited: [...(stored.stale?.edited ?? []), ...edited],
    reworded: [...(stored.stale?.reworded ?? []), ...reworded],
    unposted: stored.stale?.unposted || change.unposted,
  };
  const messages = stored.messages?.filter(({ seq }) => !isGone(changes.get(seq)));
  return {
    stored: {
      ...stored,
      minutes,
      ...(messages && { messages }),
      ...(hasLog && lines.length > 0 && { stale }),
    },
    lost,
  };
}

const isGone = (line: LineChange | undefined): boolean => line !== undefined && line.now === undefined;

export const quotesIn = ({ decisions, actions, disagreements, remarks }: Minutes): Quote[] => [
  ...[...decisions, ...actions].map(({ quote }) => quote),
  ...disagreements.flatMap(({ sides }) => sides),
  ...remarks,
];

function expiredLines(
  { messages = [], minutes }: StoredRecord,
  { messageId, now, person }: Cause,
): LineChange[] {
  const theirs = quotesIn(minutes).filter((quote) => person !== undefined && quote.person === person);
  const listed = messages.filter((message) => message.id === messageId || message.person === person);
  return [...theirs, ...listed].map(({ seq }) => ({ seq, now }));
}

/** All that the record itself still holds of these messages. */
function wordsFrom({ messages = [], minutes }: StoredRecord, changes: Map<number, LineChange>): string[] {
  const links = new Set(messages.flatMap(({ seq, link }) => (changes.has(seq) && link) || []));
  const points = minutes.formatReport?.sections.flatMap((section) => section.points ?? []) ?? [];
  return [
    ...quotesIn(minutes).filter(({ seq }) => changes.has(seq)),
    ...points.filter(({ link }) => link && links.has(link)),
  ].map(({ text }) => text);
}

/** A forgotten commitment leaves its record, and any forgotten entry's words are struck out of all. */
function withoutForgotten({ minutes, place, openedAt }: StoredRecord, forgotten: Remembered[]): Minutes {
  const own = forgotten.filter(({ source }) => source?.room === roomKey(place));
  const going = new Set(pairUp(own, minutes, openedAt).values());
  const phrases = forgotten
    .filter((entry) => own.includes(entry) || Buffer.byteLength(entry.text) >= SHORTEST_PHRASE)
    .map(({ text }) => text);
  const [decisions = [], actions = []] = KINDS.map(([, list]) =>
    minutes[list].filter((made) => !going.has(made)),
  );
  return mapProse({ ...minutes, decisions, actions }, (text) => strikePhrases(text, phrases));
}

/** A model read the whole room, so whatever it wrote without naming its sources may carry an erased message. */
const withoutWording = (minutes: Minutes): Minutes => ({
  ...minutes,
  title: minutes.party,
  complete: false,
  reduced: true,
  caveats: minutes.reduced ? minutes.caveats : [t("reduced"), ...minutes.caveats],
  takeaways: [],
  proposals: [],
  closing: "",
  disagreements: minutes.disagreements.map(({ sides }) => ({
    topic: sides.map(({ by }) => by).join(" / "),
    sides,
  })),
  voices: minutes.voices.map((voice) => ({ ...voice, stance: "" })),
});

interface Revising {
  changes: Map<number, LineChange>;
  strike: (text: string) => string;
  person?: string;
  /** Personas' quotes after this entry go. */
  doubtedFrom: number;
}

function revised(minutes: Minutes, { changes, strike, person, doubtedFrom }: Revising): Minutes {
  const quoted = (quote: Quote): Quote[] => {
    const change = changes.get(quote.seq);
    if (!quote.person && quote.seq > doubtedFrom) return [];
    if (!change) return [quote.person ? quote : { ...quote, text: strike(quote.text) }];
    if (change.now === undefined) return [];
    return [holdsQuote(change.now, quote.text) ? quote : { ...quote, text: openingOf(change.now) }];
  };
  // Where the model's wording may carry what was taken back, the maker's own words stand in.
  const committed = (made: Commitment): Commitment[] =>
    (person && made.owner?.id === person ? [] : quoted(made.quote)).map((quote) => {
      const hasChanged = made.sources.some((seq) => changes.has(seq) && !changes.get(seq)?.isTypo);
      // Even a typo can turn a decision round, as "now" to "not" does.
      const isDoubted = hasChanged || quote.text !== made.quote.text || strike(made.text) !== made.text;
      const text = isDoubted ? quote.text : made.text;
      const owner = made.owner && !made.owner.id ? { name: strike(made.owner.name) } : made.owner;
      const sources = made.sources.filter((seq) => !isGone(changes.get(seq)));
      return { ...made, text, quote, sources, ...(owner && { owner }) };
    });
  const { title, takeaways, proposals, documents, closing, formatReport } = minutes;
  return {
    ...minutes,
    ...mapProse(
      {
        title,
        takeaways,
        proposals,
        closing,
        ...(documents && { documents }),
        ...(formatReport && { formatReport }),
      },
      strike,
    ),
    people: minutes.people.filter(({ id }) => id !== person),
    decisions: minutes.decisions.flatMap(committed),
    actions: minutes.actions.flatMap(committed),
    disagreements: minutes.disagreements
      .map(({ topic, sides }) => ({ topic: strike(topic), sides: sides.flatMap(quoted) }))
      .filter(({ sides }) => sides.length > 1),
    remarks: minutes.remarks.flatMap(quoted),
    voices: minutes.voices.map((voice) => ({
      ...voice,
      stance: strike(voice.stance),
      lines: voice.lines.flatMap(quoted),
    })),
  };
}
