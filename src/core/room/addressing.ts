import { leadingNames, mentionPositions, NameIndex, speechOf } from "../../base/mentions.ts";
import { namesOfPeople, spokenName } from "../../base/names.ts";
import { type Catalog, distinct, type Persona } from "../../cast/cast.ts";
import type { Audience } from "../log/entry.ts";
import { HOST_NAME, type Room } from "../log/room.ts";
import type { Message } from "./platform.ts";

export interface Address {
  /** The bot itself is mentioned. */
  host: boolean;
  /** The text without that mention. */
  text: string;
  /** Personas called with `@`, or in a room by name or by a reply. */
  personas: Persona[];
  /** In a room: an `@Name` that is nobody we know. */
  unknown?: string;
  to: Audience;
  /** Where the first `@Name` of a persona stands. */
  calledAt?: number;
}

type Spoken = Pick<Message, "text" | "mentions" | "replyTo"> & { hasFiles?: boolean };

interface Mention {
  /** Where the `@` is, and where the name ends. */
  start: number;
  end: number;
  who?: Persona | "host" | "person";
}

interface Present {
  cast: NameIndex<Persona>;
  people: NameIndex<string>;
}

/** Where personas share a name, the catalog says whose it is. */
export const namesHeldBy = (catalog: Catalog, persona: Persona, names: string[]): string[] =>
  names.filter((name) => (catalog.findPersona(name) ?? persona).code === persona.code);

/** A name as people say it, and as its card has it. */
export const namesOf = ({ name }: Pick<Persona, "name">): string[] => [spokenName(name), name];

const indexes = new WeakMap<Catalog, NameIndex<Persona>>();

/** The personas that can be called from anywhere: by name alone, since a code such as `qa` may mean people. */
export function callable(catalog: Catalog): NameIndex<Persona> {
  const index =
    indexes.get(catalog) ??
    new NameIndex(catalog.personas, (persona) => namesHeldBy(catalog, persona, namesOf(persona)));
  indexes.set(catalog, index);
  return index;
}

const RESERVED = new NameIndex([HOST_NAME, "here", "channel", "everyone"], (name) => [name]);

/** Whom a message is for. `room` is the room that it was said in, if any. */
export function addressOf(message: Spoken, catalog: Catalog, room?: Room): Address {
  const speech = withoutRealMentions(speechOf(message.text), message.mentions);
  const present = presentIn(room);
  const mentions = mentionPositions(speech).map((at) => mentionAt(speech, at, present, catalog));
  const hostMention = mentions.find(({ who }) => who === "host");
  const host = hostMention !== undefined;
  const text = hostMention ? withoutMention(message.text, hostMention) : message.text;

  // "@Vex 👍" asks Vex nothing, while a bare "@Vex" does.
  const said =
    speech.length > 300
      ? speech
      : mentions.reduceRight((rest, mention) => (mention.who ? withoutMention(rest, mention) : rest), speech);
  if (!message.hasFiles && isOnlyEmoji(said) && (said !== "" || mentions.length === 0))
    return { host, text, personas: [], to: "nobody" };

  const byName = calledByName(speech, present);
  const forPerson =
    message.mentions.length > 0 || byName === "person" || mentions.some(({ who }) => who === "person");
  const called = [
    ...mentions.flatMap(({ who }) => (typeof who === "object" ? who : [])),
    ...(byName === "person" ? [] : byName),
  ];
  if (called.length === 0 && !forPerson) called.push(...repliedTo(message, catalog, room));
  const personas = distinct(called);
  const calledAt = mentions.find(({ who }) => typeof who === "object")?.start;
  if (personas.length > 0) return { host, text, personas, to: personas.map(({ code }) => code), calledAt };
  if (forPerson && !host) return { host, text, personas, to: "person" };

  // "@Zed, hello" was for someone; "the @Override is wrong" is still for the room.
  const stranger = room && !host ? strangerAmong(mentions, speech) : undefined;
  return {
    host,
    text,
    personas,
    unknown: stranger?.name,
    to: stranger?.leads ? "nobody" : groupOf(speech, host),
  };
}

/** In the room, one word of a longer name is enough if nobody else has it. */
function presentIn(room: Room | undefined): Present {
  const cast = room?.setup.cast ?? [];
  const words = cast.flatMap(({ name }) => name.split(" "));
  const isOwn = (word: string): boolean =>
    /^\p{Lu}\p{L}{2,}$/u.test(word) && words.indexOf(word) === words.lastIndexOf(word);
  return {
    cast: new NameIndex(cast, ({ code, name }) => [
      code,
      ...name.split(" ").filter(isOwn),
      ...namesOf({ name }),
    ]),
    people: new NameIndex(namesOfPeople(room?.people ?? []), (name) => [name]),
  };
}

/** The longest name wins; of equal ones, the first in this order. */
function mentionAt(speech: string, at: number, { cast, people }: Present, catalog: Catalog): Mention {
  const [reserved, inCast, person, outside] = [
    RESERVED.at(speech, at),
    cast.at(speech, at),
    people.at(speech, at),
    callable(catalog).at(speech, at),
  ];
  const matches: (Omit<Mention, "start"> | undefined)[] = [
    reserved && { who: reserved.value === HOST_NAME ? "host" : "person", end: reserved.end },
    inCast && { who: inCast.value, end: inCast.end },
    person && { who: "person", end: person.end },
    outside && { who: outside.value, end: outside.end },
  ];
  return {
    start: at - 1,
    end: at,
    ...matches.filter((match) => match !== undefined).sort((a, b) => b.end - a.end)[0],
  };
}

/** "Vex, Dana: …", "Hey Vex, …" and "…, Vex?". A name that a person here shares means the person. */
function calledByName(speech: string, { cast, people }: Present): Persona[] | "person" {
  const start = /^\s{0,20}(?:(?:hey|hi|ok|so|and),? )?/i.exec(speech)?.[0].length ?? 0;
  // Chinese and Japanese put nothing between a name and the question for it.
  const isVocative = (end: number): boolean =>
    /^\s?(?:[,:，：、]|[?？]$)/.test(speech.slice(end, end + 3)) ||
    /^[\u2e80-\u9fff]{1,12}[?？]$/.test(speech.slice(end, end + 14));
  const [person, personas] = [people.at(speech, start), leadingNames(cast, speech, start)];
  if (personas && isVocative(personas.end) && personas.end > (person?.end ?? 0)) return personas.values;
  const [, closing = "", mark] = /, ?([^,\n]{1,40}?)([.!?\s]{0,3})$/.exec(speech.slice(-50)) ?? [];
  if ((person && isVocative(person.end)) || people.exactly(closing)) return "person";
  return mark?.includes("?") ? [cast.exactly(closing) ?? []].flat() : [];
}

function repliedTo({ replyTo }: Spoken, catalog: Catalog, room: Room | undefined): Persona[] {
  const entry = replyTo === undefined ? undefined : room?.messages.get(replyTo);
  if (entry?.type !== "said") return [];
  const { code } = entry.speaker;
  return [
    room?.setup.cast.find((persona) => persona.code === code) ?? catalog.findPersona(code) ?? [],
  ].flat();
}

/** An `@word` that looks meant as a name: it leads the message, or has a capital. */
function strangerAmong(mentions: Mention[], speech: string): { name: string; leads: boolean } | undefined {
  for (const { start, end } of mentions.filter(({ who }) => !who)) {
    const [name] =
      /^\p{L}[\p{L}\p{M}\p{N}]{0,39}(?![\p{L}\p{M}\p{N}]|[-_./(]\w)/u.exec(speech.slice(end, end + 60)) ?? [];
    if (name && (start === 0 || /^\p{Lu}/u.test(name))) return { name, leads: start === 0 };
  }
  return undefined;
}

/** A real mention always means the person, even one who shares a persona's name. */
function withoutRealMentions(speech: string, names: string[]): string {
  return names.reduce((rest, name) => rest.replace(`@${name}`, (found) => "\0".repeat(found.length)), speech);
}

function withoutMention(text: string, { start, end }: Mention): string {
  const before = text.slice(0, start);
  const after = text.slice(end).replace(/^[,:，：]?[^\S\n]*/, "");
  return (/^(?:hey|hi|ok|okay)?,?$/i.test(before.trim()) ? after : before + after).trim();
}

/** The name that calls the whole cast. */
export const EVERYONE = "everyone";
const CALLS_EVERYONE = new RegExp(`^\\s*(?:@${HOST_NAME}\\W+)?${EVERYONE} ?[,:，：]`, "i");

const groupOf = (speech: string, host: boolean): Audience =>
  CALLS_EVERYONE.test(speech) ? "everyone" : host ? "group" : "room";

export const isOnlyEmoji = (text: string): boolean =>
  text.length < 200 && !/[\p{L}\p{N}\0?？]/u.test(text.replace(/:[\w+-]{1,40}:|\+1\b/g, ""));

/** Words in a box for topics are one, unless they call the host or begin by calling a persona. */
export const topicBoxOf = ({ topicBox }: Message, { host, calledAt }: Address): Message["topicBox"] =>
  host || calledAt === 0 ? undefined : topicBox;

/** An aside is between people: it is never logged. */
export const isAside = (text: string): boolean => /^\s*(?:\/\/|／／)/.test(text);
