import { stemOf } from "../../base/likeness.ts";
import { wordsOf } from "../../base/wording.ts";
import type { MenuItem, Persona } from "../../cast/cast.ts";
import { menuOf } from "./menu.ts";

// Code knows only the words on the menu. What a sentence means is for the agent to make out.

export type Intent = "menu" | "finish" | MenuItem;

/** An item is named this near the start, or not at all. */
const HEAD = { characters: 300, words: 5 };

function wordsTo({ name }: Persona, text: string): string[] {
  const own = wordsOf(name);
  return wordsOf(text.slice(0, HEAD.characters).normalize("NFKC")).filter((word) => !own.includes(word));
}

/** BMAD puts its own name before that of each skill. */
const namesOf = ({ description, skill = "" }: MenuItem): string[][] =>
  [description, skill.replace(/^bmad-/, "")].map(wordsOf).filter((words) => words.length > 0);

/** What a line asks for if it is nothing but that: a name, a command or an item. Mid-skill it may be an answer, so only a code picks an item. */
export function intentOf(text: string, agent: Persona, midSkill: boolean): Intent | undefined {
  const said = wordsTo(agent, text).join(" ");
  if (said === "menu" || (said === "" && !midSkill)) return "menu";
  if (said === "finish") return midSkill ? said : undefined;
  const isSaid = (words: string[]): boolean => said !== "" && words.join(" ") === said;
  const menu = menuOf(agent);
  const coded = menu.find(({ code }) => isSaid(wordsOf(code)));
  return (
    coded ?? (midSkill || /[?？]/.test(text) ? undefined : menu.find((item) => namesOf(item).some(isSaid)))
  );
}

/**
 * The one item that a line names among other words. Trying it first saves a call, and the agent
 * says so if it was not asked for.
 */
export function itemNamedIn(text: string, agent: Persona): MenuItem | undefined {
  if (/[?？]/.test(text)) return undefined;
  const words = wordsTo(agent, text);
  const isNamed = (name: string[]): boolean =>
    words
      .slice(0, HEAD.words)
      .some((_, start) => name.every((word, at) => stemOf(word) === stemOf(words[start + at] ?? "")));
  // A code such as `GO` is also a word, so it must lead, and be typed as the menu has it.
  const [item, rival] = menuOf(agent).filter(
    (each) =>
      namesOf(each).some(isNamed) || (text.includes(each.code) && words[0] === each.code.toLowerCase()),
  );
  return rival ? undefined : item;
}
