import { speechOf } from "../../base/mentions.ts";
import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import type { Flag } from "../format/format.ts";
import { plainPunctuation } from "./grammar.ts";
import { t } from "./lines.ts";

/** An `unchecked` flag takes any value or none, until it is known whose flag it is. */
export type KnownFlags = Record<string, Flag | "unchecked">;

/** Stands where a flag stood, since a flag ends a list of names. */
export const FLAG_MARK = "\u001f";

const FLAG = /(?<=^|\s)(?:--|[–—]-?)([a-z][a-z-]*)(?==|\s|$)/gi;
const VALUE = /^(?:=| +)(?:"([^"\n]*)"|(?!--)([^\s"]+?)(?=:?(?:\s|$)))/;

/** BMAD's older spellings, each with the flag and the value that it stands for. */
const OLDER_FLAGS = new Map([["subagents", ["mode", "subagent"]]]);

/** In "should it have a --model flag?" the flag is what is talked about. */
const TALKS_OF_A_FLAG = /\b(?:an?|the|or|no|use|using|add|drop|keep) $/i;

/** Takes the known flags out of a command's first line. Others, such as `git push --force`, are the topic. */
export function takeFlags(text: string, known: KnownFlags): { flags: Record<string, string>; rest: string } {
  const line = plainPunctuation(text.slice(0, text.search(/\n|$/)));
  const flags: Record<string, string> = {};
  let rest = "";
  let from = 0;
  for (const { 0: found, 1: typed = "", index } of speechOf(line).matchAll(FLAG)) {
    const name = typed.toLowerCase();
    const [standsFor, implied] = OLDER_FLAGS.get(name) ?? [];
    const flag = standsFor ? "switch" : Object.hasOwn(known, name) ? known[name] : undefined;
    if (index < from || TALKS_OF_A_FLAG.test(line.slice(Math.max(0, index - 7), index))) continue;
    if (!flag) {
      if (index > 0 || !found.startsWith("--")) continue;
      throw new Problem(t("flag.unknown", { name, flags: Object.keys(known).map((other) => `--${other}`) }));
    }
    const [written = "", quoted, word] =
      flag === "switch" ? [] : (VALUE.exec(line.slice(index + found.length)) ?? []);
    flags[standsFor ?? name] = flag === "switch" ? (implied ?? "true") : checked(name, flag, quoted ?? word);
    rest += text.slice(from, index) + FLAG_MARK;
    from = index + found.length + written.length;
  }
  return { flags, rest: rest + text.slice(from) };
}

function checked(name: string, flag: Exclude<KnownFlags[string], "switch">, value = ""): string {
  if (flag === "unchecked") return value;
  if (flag === "text") {
    if (value !== "") return value;
    throw new Problem(t("flag.noValue", { name }));
  }
  if (flag === "number") {
    if (/^\d*\.?\d+$/.test(value)) return value;
    throw new Problem(value ? t("flag.badNumber", { name, value }) : t("flag.noNumber", { name }));
  }
  if ("to" in flag) {
    if (/^\d+$/.test(value) && Number(value) >= flag.from && Number(value) <= flag.to) return value;
    throw new Problem(t("flag.range", { name, ...flag }));
  }
  const choice = flag.find((word) => sameName(word, value));
  if (choice) return choice;
  const wanted = { name, choices: [...flag] };
  throw new Problem(value ? t("flag.badChoice", { ...wanted, value }) : t("flag.noChoice", wanted));
}
