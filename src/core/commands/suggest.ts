import { foldName } from "../../base/names.ts";
import { shorten } from "../../base/wording.ts";
import type { Catalog } from "../../cast/cast.ts";
import type { AnyVerb } from "./verb.ts";

const MOST = 25;

/** Completions for the first word of a command. Once the topic has begun, nothing gets in its way. */
export function suggest(
  typed: string,
  catalog: Catalog,
  verbs: AnyVerb[],
): { label: string; text: string }[] {
  if (/\S\s/.test(typed)) return [];
  const parties = catalog.parties.map(({ id, name, members }) => ({
    text: id,
    label: `${id}: ${[name, members.map((member) => member.name).join(", ")].filter(Boolean).join(" · ")}`,
  }));
  const commands = verbs.flatMap(({ names: [text = ""], about }) =>
    about ? { text, label: `${text}: ${about()}` } : [],
  );
  const wanted = foldName(typed);
  const all = [...parties, ...commands];
  const starting = all.filter(({ text }) => foldName(text).startsWith(wanted));
  return [...new Set([...starting, ...parties.filter(({ label }) => foldName(label).includes(wanted))])]
    .slice(0, MOST)
    .map(({ label, text }) => ({ text, label: shorten(label, 100) }));
}
