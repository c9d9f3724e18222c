import type { AnyVerb, VerbContext } from "./verb.ts";

export interface FoundVerb {
  verb: AnyVerb;
  /** The words after its name. */
  rest: string;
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
  const found = match(typed, usable, context);
  const asked = typed.replace(/^(?:can you|could you|let['’]s) (?:please )?/i, "");
  if (found || asked === typed) return found;
  // Only a verb that steers a room may be put as a request: "let's create a market" is a topic.
  const steering = usable.filter(({ bare }) => bare);
  return match(asked, steering, context);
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
    if (verb.fits ? verb.fits(rest, context) : isFiller(rest)) return { verb, rest: verb.fits ? rest : "" };
  }
  return undefined;
}

/** A verb's short argument, such as a name or a mode, without the quotes and full stop around it. */
export const argumentOf = (rest: string): string =>
  plainPunctuation(rest)
    .trim()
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
