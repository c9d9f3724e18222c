import { leadingNames } from "../../base/mentions.ts";
import { Problem } from "../../base/problem.ts";
import { type Catalog, MODES, type Party, type Persona } from "../../cast/cast.ts";
import { MAX_MEMBERS } from "../../cast/schema.ts";
import type { Flag } from "../format/format.ts";
import { callable } from "../room/addressing.ts";
import { FLAG_MARK, type KnownFlags, takeFlags } from "./flags.ts";
import { plainPunctuation } from "./grammar.ts";
import { improvise } from "./improvise.ts";
import { t } from "./lines.ts";
import { namesIn, nearParties, nearPersonas, partyCalled, unknownParty, unknownPersona } from "./names.ts";

/** What the words of a command ask for when they hold no verb. */
export interface Invitation {
  party?: Party;
  /** Added to the party, or without one the whole cast. */
  personas: Persona[];
  /** The words start with a persona's name, which calls that persona and opens no party. */
  solo?: boolean;
  /** The party's name is an everyday word with more after it, so the whole may be a sentence. */
  loose?: boolean;
  flags: Record<string, string>;
  topic: string;
}

export const COMMON_FLAGS: Record<string, Flag> = {
  party: "text",
  group: "text",
  mode: MODES,
  model: "text",
  "non-interactive": "switch",
};

/** Names are looked for only this far into a command. */
const HEAD = 4_000;

export function readInvitation(words: string, catalog: Catalog, formatFlags: KnownFlags = {}): Invitation {
  const { flags, rest } = takeFlags(words.trim(), { ...formatFlags, ...COMMON_FLAGS });
  const text = rest.replace(new RegExp(`^[\\s${FLAG_MARK}]+`), "");
  const plain = plainPunctuation(text.slice(0, HEAD));
  const topicFrom = (at: number): string =>
    text
      .slice(at)
      .replace(new RegExp(` ?${FLAG_MARK}`, "g"), "")
      .replace(/^[^\S\n]*[:：,，]?[^\S\n]*/, "")
      .replace(/^\n+/, "")
      .trimEnd();

  const flagged = flags.party ?? flags.group;
  const chosen = flagged === undefined ? undefined : partyCalled(catalog, flagged);
  if (flagged !== undefined && !chosen) throw unknownParty(catalog, flagged);

  const named = chosen ? undefined : namesIn(catalog).parties.at(plain);
  const called = chosen ? undefined : leadingNames(callable(catalog), plain);
  if (called && called.end > (named?.end ?? 0) && !NOT_A_NAME.test(plain.slice(called.end))) {
    const isSentence = plain[0] !== "@" && mayRunOn(plain, called.end) && plain.split(" ", 4).length > 3;
    return { personas: called.values, solo: true, flags, topic: topicFrom(isSentence ? 0 : called.end) };
  }

  const start = named && !NOT_A_NAME.test(plain.slice(named.end)) ? named.end : 0;
  const party = chosen ?? (start > 0 ? named?.value : undefined);
  const { personas, end } = readCast(plain, start, catalog);
  if (!party && !named && personas.length === 0) refuseNearMiss(plain, catalog);
  const loose =
    start > 0 &&
    personas.length === 0 &&
    !/[-_]/.test(plain.slice(0, end)) &&
    /^ +[\p{L}\p{N}]/u.test(plain.slice(end));
  return { party, personas, loose, flags, topic: topicFrom(loose && mayRunOn(plain, end) ? 0 : end) };
}

/** What follows a word that is not being used as a name: "Level of detail", "pricing's a mess". */
const NOT_A_NAME = /^(?:'s\b| (?:of|between|\d+)\b)/;

const STARTS_A_REQUEST =
  /^ +(?:what|which|who|why|how|when|where|should|shall|can|could|would|do|let's|we|i|our|please)\b/;

/** In "team morale is low" the name is part of the sentence, and the topic must keep it. */
const mayRunOn = (plain: string, end: number): boolean =>
  /^ +\p{Ll}/u.test(plain.slice(end)) && !STARTS_A_REQUEST.test(plain.slice(end));

const LIST_START = /^\s*(?:\+ *|with +)/i;
const SEPARATOR = /^ *(?:,(?: *(?:and|&) )?|and |&|\+) */i;

/** The list ends at a flag, a colon, or the first item with no comma or "and" after it. */
function readCast(plain: string, start: number, catalog: Catalog): { personas: Persona[]; end: number } {
  const personas: Persona[] = [];
  let end = start;
  for (let joint = LIST_START.exec(plain.slice(end)); joint; joint = SEPARATOR.exec(plain.slice(end))) {
    const at = end + joint[0].length;
    const [quoted, description] = /^"([^"\n]*)"/.exec(plain.slice(at)) ?? [];
    const known = namesIn(catalog).personas.at(plain, plain[at] === "@" ? at + 1 : at);
    if (quoted !== undefined && description !== undefined) {
      personas.push(callable(catalog).exactly(description) ?? improvise(description.trim(), personas.length));
      end = at + quoted.length;
    } else if (known) {
      personas.push(known.value);
      end = known.end;
    } else {
      // "With Postgres, do we need Redis?" has named nobody yet, so it is a topic unless the word is a slip.
      const afterAName = joint[0].includes("+") ? "any" : "name-like";
      refuseUnknownName(plain.slice(at), catalog, end === 0 ? "slip" : afterAName);
      break;
    }
    if (personas.length > MAX_MEMBERS) throw new Problem(t("open.tooMany", { most: MAX_MEMBERS }));
  }
  return { personas, end };
}

/** A word that stands where only a name could, or is a slip of one, is not quietly taken for the topic. */
function refuseUnknownName(text: string, catalog: Catalog, refused: "any" | "name-like" | "slip"): void {
  const [, word, after = ""] = /^@?([\p{L}\p{N}-]{1,60})(.{0,5})/u.exec(text) ?? [];
  if (word === undefined) return;
  const looksLikeName = /^\p{Lu}/u.test(word);
  const isSlip = nearPersonas(catalog, word).length > 0;
  const standsAlone = refused === "name-like" && /^(?: ?[,:]| and |$)/.test(after);
  if (refused === "any" || (looksLikeName && (isSlip || standsAlone))) throw unknownPersona(catalog, word);
}

/** A first word that nearly names a party gets a question, and not a paid round with the wrong cast. */
function refuseNearMiss(plain: string, catalog: Catalog): void {
  const [word] = /^[\p{L}\p{N}_-]{1,90}(?=[\s:]|$)/u.exec(plain) ?? [];
  if (word === undefined) return;
  const isCompound = /\p{L}[-_]\p{L}/u.test(word);
  const near = nearParties(catalog, word).filter((party) => isCompound || party !== catalog.defaultParty);
  if (near.length > 0 || (isCompound && word === plain.trim())) throw unknownParty(catalog, word);
}
