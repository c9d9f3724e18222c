import { mentionPositions, NameIndex, speechOf } from "../base/mentions.ts";
import { namesOfPeople } from "../base/names.ts";
import type { Catalog, Persona } from "../cast/cast.ts";
import type { Audience } from "../log/entry.ts";
import { HOST_NAME, type Room } from "../log/room.ts";
import type { Message } from "./platform.ts";

export interface Address {
  /** The bot itself is mentioned. */
  host: boolean;
  /** The text without that mention. */
  text: string;
  /** Personas called with `@`, or in a room by a leading name or a reply. */
  personas: Persona[];
  /** In a room: an `@Name` that is nobody we know. */
  unknown?: string;
  to: Audience;
}

type Spoken = Pick<Message, "text" | "mentions" | "replyTo"> & { hasFiles?: boolean };
type Named = { persona: Persona } | "host" | "person";

const indexes = new WeakMap<Catalog, NameIndex<Persona>>();

/** Where personas share a name, the catalog says whose it is. */
export const namesHeldBy = (catalog: Catalog, persona: Persona, names: string[]): string[] =>
  names.filter((name) => catalog.findPersona(name)?.code === persona.code);

/** The personas that can be called from anywhere: by name alone, since a code such as `qa` may mean people. */
export function callable(catalog: Catalog): NameIndex<Persona> {
  const index =
    indexes.get(catalog) ??
    new NameIndex(catalog.personas, (persona) => namesHeldBy(catalog, persona, [persona.name]));
  indexes.set(catalog, index);
  return index;
}

const EVERYBODY = ["here", "channel", "everyone"];

/** Whom a message is for. `room` is the room that it was said in, if any. */
export function addressOf(message: Spoken, catalog: Catalog, room?: Room): Address {
  const speech = withoutRealMentions(speechOf(message.text), message.mentions);
  const cast = new NameIndex(room?.setup.cast ?? [], ({ code, name }) => [code, name]);
  const people = new NameIndex(namesOfPeople(room?.people ?? []), (name) => [name]);
  const others = new NameIndex([HOST_NAME, ...EVERYBODY], (name) => [name]);

  function namedAt(at: number): { named: Named; end: number } | undefined {
    const [inCast, person, other, outside] = [
      cast.at(speech, at),
      people.at(speech, at),
      others.at(speech, at),
      callable(catalog).at(speech, at),
    ];
    const matches: ({ named: Named; end: number } | undefined)[] = [
      other && { named: other.value === HOST_NAME ? "host" : "person", end: other.end },
      inCast && { named: { persona: inCast.value }, end: inCast.end },
      person && { named: "person", end: person.end },
      outside && { named: { persona: outside.value }, end: outside.end },
    ];
    return matches.filter((match) => match !== undefined).sort((a, b) => b.end - a.end)[0];
  }

  const mentions = mentionPositions(speech).map((at) => ({ at, ...namedAt(at) }));
  const hostMention = mentions.find(({ named }) => named === "host");
  const text = hostMention
    ? withoutSpan(message.text, hostMention.at - 1, hostMention.end ?? 0)
    : message.text;
  const personas = mentions.flatMap(({ named }) => (typeof named === "object" ? named.persona : []));

  const start = speech.search(/\S|$/);
  const isVocative = (end: number): boolean => /^\s?[,:，：、]/.test(speech.slice(end, end + 2));
  const [leadingPerson, leadingPersona] = [people.at(speech, start), cast.at(speech, start)];
  const forPerson =
    message.mentions.length > 0 ||
    mentions.some(({ named }) => named === "person") ||
    (leadingPerson !== undefined && isVocative(leadingPerson.end)) ||
    people.exactly(/, ?([^,\n]{1,40}?)[.!?\s]{0,3}$/.exec(speech.slice(-50))?.[1] ?? "") !== undefined;
  if (leadingPersona && isVocative(leadingPersona.end) && leadingPersona.end > (leadingPerson?.end ?? 0))
    personas.push(leadingPersona.value);

  const repliedTo = message.replyTo === undefined ? undefined : room?.messages.get(message.replyTo);
  if (repliedTo?.type === "said" && personas.length === 0 && !forPerson) {
    const { code } = repliedTo.speaker;
    personas.push(
      ...[
        room?.setup.cast.find((persona) => persona.code === code) ?? catalog.findPersona(code) ?? [],
      ].flat(),
    );
  }

  const stranger =
    room &&
    mentions.find(
      ({ at, named }) =>
        !named && /^\p{L}[\p{L}\p{M}\p{N}]*(?![\p{L}\p{M}\p{N}]|[-_./(]\w)/u.test(speech.slice(at, at + 60)),
    );
  const unknown =
    stranger && personas.length === 0
      ? /^[\p{L}\p{M}\p{N}]{1,40}/u.exec(speech.slice(stranger.at, stranger.at + 40))?.[0]
      : undefined;
  const distinct = [...new Map(personas.map((persona) => [persona.code, persona])).values()];
  const host = hostMention !== undefined;
  const to =
    distinct.length > 0
      ? distinct.map(({ code }) => code)
      : audienceOf(speech, {
          host,
          forPerson: forPerson || unknown !== undefined,
          hasFiles: message.hasFiles,
        });
  return { host, text, personas: distinct, unknown: host ? undefined : unknown, to };
}

/** A real mention always means the person, even one who shares a persona's name. */
function withoutRealMentions(speech: string, names: string[]): string {
  return names.reduce((rest, name) => rest.replace(`@${name}`, (found) => "\0".repeat(found.length)), speech);
}

function withoutSpan(text: string, start: number, end: number): string {
  const before = text.slice(0, start);
  const after = text.slice(end).replace(/^[,:，：]?[^\S\n]*/, "");
  return (/^\s*(?:(?:hey|hi|ok|okay),?\s*)?$/i.test(before) ? after : before + after).trim();
}

const EVERYONE =
  /^\W*(?:(?:ok|okay|so|hey|and)\W+)?(?:everyone|everybody|all of you)\s*(?:[,:?!]|$|\s(?:please|weigh|what|give|tell))|[,:] ?(?:everyone|everybody)[.?!\s]*$|\b(?:does|do|from|ask) (?:everyone|everybody|each of you|all of you)\b|\b(?:each|all) of you\b/i;
const GROUP =
  /\b(?:you all|y['’]all|any of you|personas|crew|the room|the panel)\b[^.\n]{0,80}[?？]|^\W*(?:anyone|anybody|thoughts)\b[^.\n]{0,80}[?？]/i;
const COURTESY =
  /^(?:(?:thanks?|thank|you|thx|ty|cheers|ok|okay|lol|haha|nice|great|cool|got|it|all|folks|everyone|so|much|a|lot|very|merci|danke|gracias|obrigad[oa]|grazie|谢谢|ありがとう) ?)*$/u;

function audienceOf(
  speech: string,
  facts: { host: boolean; forPerson: boolean; hasFiles?: boolean },
): Audience {
  const words = speech
    .replace(/:[\w+-]{1,40}:|\+1\b/g, " ")
    .replace(/[^\p{L}\p{N}\0]+/gu, " ")
    .trim()
    .toLowerCase();
  const isCourtesy =
    words.length < 40 && COURTESY.test(words.replace(/^party /, "")) && !/[?？]/.test(speech);
  if (isCourtesy && !facts.hasFiles) return "nobody";
  if (facts.forPerson && !facts.host) return "person";
  if (EVERYONE.test(speech.slice(0, 2_000))) return "everyone";
  return facts.host || GROUP.test(speech.slice(0, 2_000)) ? "group" : "room";
}

/** An aside is between people: it is never logged. */
export const isAside = (text: string): boolean => /^\s*(?:\/\/|／／)/.test(text);

export const isSignOff = (text: string): boolean =>
  text.length < 80 &&
  !text.includes("?") &&
  /\b(?:that['’]?s a wrap|that['’]?s (?:all|it) for (?:today|now)|we['’]?re done(?: here)?(?=\W*$|,)|let['’]?s (?:wrap(?: it)? up|call it a day)|bye,? (?:all|everyone|folks)|good ?night)/i.test(
    text,
  );
