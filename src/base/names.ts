import { distance } from "fastest-levenshtein";

const UNDECOMPOSED: Record<string, string> = { ø: "o", ł: "l", đ: "d", ß: "ss", ı: "i" };

/** A name as people match it: without case, accents, character width or separators. */
export function foldName(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\ufe0f\s._\p{Pd}]/gu, "")
    .toLowerCase()
    .replace(/[øłđßı]/g, (letter) => UNDECOMPOSED[letter] ?? letter);
}

/** A name without what decorates it on a card: emoji, symbols, brackets, and a title after a bar or a dash. */
export function spokenName(name: string): string {
  const [head = ""] = name.replace(/[(（[][^()（）[\]]*[)）\]]/g, " ").split(/[|｜,，]| [-–—~] /);
  const spoken = head
    .replace(/[^\p{L}\p{N}\p{Mc}\p{Mn}'’. -]|\ufe0f/gu, " ")
    .replace(/ +/g, " ")
    .trim();
  return spoken || name;
}

/** The names that people go by: in full, and the first alone. */
export const namesOfPeople = (people: { name: string }[]): string[] =>
  people.flatMap(({ name }) => [name, name.split(" ")[0] ?? name]);

/** A name may have one slip from the first of these lengths, and two from the second. */
const SLIP_LENGTHS = [5, 8];

/** The names that `typed` could be a slip of, nearest first. */
export function nearNames(typed: string, names: string[]): string[] {
  const folded = foldName(typed);
  const slips = SLIP_LENGTHS.filter((length) => folded.length >= length).length;
  return names
    .map((name) => ({ name, gap: distance(folded, foldName(name)) }))
    .filter(({ gap }) => gap <= slips)
    .sort((a, b) => a.gap - b.gap)
    .map(({ name }) => name);
}

export const slugOf = (name: string): string =>
  name
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-") ?? name;

export const sameName = (a: string, b: string): boolean => foldName(a) === foldName(b);

export const isCalled = ({ code, name }: { code: string; name: string }, typed: string): boolean =>
  sameName(code, typed) || sameName(name, typed);

/** Those whose whole name this is, or else those whose first. */
export function peopleCalled<T>(typed: string, people: T[], namesOf: (person: T) => string[]): T[] {
  const having = (part: (name: string) => string): T[] =>
    people.filter((person) => namesOf(person).some((name) => sameName(part(name), typed)));
  const whole = having((name) => name);
  return whole.length > 0 ? whole : having((name) => name.split(" ")[0] ?? name);
}
