import { namesIn } from "./names.ts";
import type { AnyVerb, VerbContext } from "./verb.ts";

export interface FoundVerb {
  verb: AnyVerb;
  /** The words after its name. */
  rest: string;
  /** A colon follows its name, so it cannot be a sentence that starts with the same word. */
  marked: boolean;
}

export interface ParsedCommand {
  text: string;
  found?: FoundVerb;
}

const FORMATTED = /^(\*{1,3}|_{1,3}|`)([^\n*`]{1,200}?)\1(?![\p{L}\p{N}])/u;

/** A command that was pasted from a page comes in bold or as code. */
const unformatted = (text: string): string => text.replace(FORMATTED, "$2").replace(FORMATTED, "$2");

/** No words at all are `help`, unless they come with a file. */
export function parseCommand(text: string, verbs: AnyVerb[], context: VerbContext): ParsedCommand {
  const plain = unformatted(text);
  const found = text || context.uploads.length === 0 ? findVerb(plain, verbs, context) : undefined;
  const isCommand =
    plain !== text && (found || /^(?:--|with )/.test(plain) || startsWithName(plain, context));
  return { text: isCommand ? plain : text, found };
}

function startsWithName(text: string, { catalog }: VerbContext): boolean {
  const { parties, personas } = namesIn(catalog);
  return Boolean(parties.at(text) ?? personas.at(text));
}

/** Undoes what phones and input methods do to a command. It keeps every character in its place. */
export function plainPunctuation(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[“”„«»「」]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[\u00a0\u3000]/g, " ")
    .replaceAll("、", ",")
    .replaceAll("。", ".");
}

/** A verb counts only when the rest fits it: `end` wraps up, while `end users hate this` is a topic. */
export function findVerb(text: string, verbs: AnyVerb[], context: VerbContext): FoundVerb | undefined {
  const typed = text.trim().replace(/^(?:please|thanks|ok(?:ay)?),? +/i, "");
  const usable = verbs.filter((verb) => verb.bare || !context.bare);
  return match(typed, usable, context);
}

const FILLER =
  /^(?:[\s,.!]|\b(?:it|now|talking|stop|please|thanks|thank you|all|(?:the|this) (?:room|party|meeting|session))\b)*$/i;

/** Words that add nothing to a verb without an argument: "stop it", "end the party, thanks". */
export const isFiller = (rest: string): boolean => rest.length < 40 && FILLER.test(rest);

function match(typed: string, verbs: AnyVerb[], context: VerbContext): FoundVerb | undefined {
  const plain = plainPunctuation(typed.slice(0, 60)).toLowerCase().replace(/^[–—]/, "--");
  const shift = /^[–—]/.test(typed) ? 1 : 0;
  const candidates = verbs
    .flatMap((verb) => verb.names.map((name) => ({ verb, name })))
    .filter(({ name }) =>
      name === ""
        ? typed === ""
        : plain.startsWith(name) && /^(?:$|[\s:,.!?])/.test(plain.slice(name.length)),
    )
    .sort((a, b) => b.name.length - a.name.length);

  for (const { verb, name } of candidates) {
    const after = typed.slice(name.length - shift).trim();
    const rest = /^[,，]? ?(?:please)?[.!?。！？]*$/i.test(after) ? "" : after.replace(/^[:：]\s*/, "");
    const marked = context.marked === true || /^[:：]/.test(after);
    if (verb.fits ? verb.fits(rest, { ...context, marked }) : isFiller(rest))
      return { verb, rest: verb.fits ? rest : "", marked };
  }
  return undefined;
}

/** A verb's short argument, such as a name or a mode, without the quotes and full stop around it. */
export const argumentOf = (rest: string): string =>
  plainPunctuation(unformatted(rest.trim()))
    .replace(/,? please[.!]?$/i, "")
    .replace(/^["'@]|["']?[.!?]?$/g, "")
    .replace(/^[–—]/, "--");

/** The number of an entry or a schedule, as lists show it or as people type it: `3`, `#3`. */
export function numberIn(rest: string): number | undefined {
  const digits = /^[#`]?(\d+)`?$/.exec(argumentOf(rest))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** One word can only have been meant as a name, unless it is asked. */
export const isOneWord = (rest: string): boolean => /^[^\s?？]*$/.test(rest);

export const readsNoOldTalk = ({ found }: ParsedCommand): boolean => found?.verb.readsNoOldTalk === true;
