import { stemOf } from "../../base/likeness.ts";
import { sameName } from "../../base/names.ts";
import { oneLine, wordsOf } from "../../base/wording.ts";
import type { MenuItem, Persona } from "../../cast/cast.ts";
import { menuOf } from "./menu.ts";

// Code reads only what is beyond doubt. Any other words, in any language, are for the agent to make out.

export type Intent = "menu" | "finish" | MenuItem;

/** An item is asked for in the first few words, or not at all. */
const HEAD = 300;

const HELLO = /^(?:hi|hello|hey|good (?:morning|afternoon|evening)|ok|okay|so|now|please)\b[\s,.!:]*/;
const ASKS_FOR_MENU = /^(?:there|help|(?:show (?:me )?)?(?:the |your )?menu|what can you do)?[\s.!?]*$/;
const REQUEST =
  /^(?:(?:let'?s|let us|help (?:me|us)(?: to| with)?|(?:i|we)(?: want|'d like| would like| need)(?: to)?|(?:can|could|shall) (?:you|we)|please) )+/;
const FILLERS = new Set("a an the some our my do run start write create make draft bmad".split(" "));
const BEFORE_A_TOPIC = new Set("for on about of around".split(" "));

/** Mid-skill, a line is most likely an answer, so only a code or an outright request picks an item. */
export function intentOf(text: string, agent: Persona, midSkill: boolean): Intent | undefined {
  const words = withoutAddress(text.slice(0, HEAD), agent.name);
  if (ASKS_FOR_MENU.test(words)) return midSkill && !words.includes("menu") ? undefined : "menu";
  const whole = words.replace(/(?:,? please)?[.!]?$/, "");
  if (midSkill && whole === "finish") return "finish";

  const menu = menuOf(agent);
  const coded = menu.find(({ code }) => sameName(code, whole));
  if (coded) return coded;

  const [request = ""] = REQUEST.exec(words) ?? [];
  if (!request && (midSkill || /[?？]/.test(text))) return undefined;
  const [clause = ""] = words.slice(request.length).split(/[:：,.]/, 1);
  const asked = stemsOf(clause);
  const startsWith = (name: string, open: boolean): boolean => {
    const stems = stemsOf(name);
    const next = asked[stems.length];
    const endsThere = open || next === undefined || BEFORE_A_TOPIC.has(next);
    return stems.length > 0 && endsThere && stems.every((stem, index) => stem === asked[index]);
  };
  const [item, rival] = menu.filter(
    ({ code, description, skill = "" }) =>
      startsWith(description, request !== "") ||
      startsWith(skill, request !== "") ||
      // A code such as `GO` is also a word, so it must be typed as the menu has it.
      (text.includes(code) && startsWith(code, false)),
  );
  return rival ? undefined : item;
}

function withoutAddress(text: string, name: string): string {
  const plain = (part: string): string => oneLine(part.toLowerCase().replaceAll("’", "'"));
  const called = plain(name);
  const rest = plain(plain(text).replace(`@${called}`, " ")).replace(HELLO, "");
  const isCalled = rest.startsWith(called) && !/^[\p{L}\p{N}']/u.test(rest.slice(called.length));
  return rest
    .slice(isCalled ? called.length : 0)
    .replace(/^[\s,:，：]+/, "")
    .replace(HELLO, "");
}

const stemsOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !FILLERS.has(word))
    .map((word) => stemOf(word, { letters: Infinity, ending: /(?<=...)(?:ing|s)$/ }));
