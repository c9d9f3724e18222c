import { foldName } from "../../base/names.ts";
import type { Catalog } from "../../cast/cast.ts";
import { typedName } from "../../cast/catalog.ts";
import type { Suggestion } from "../room/platform.ts";
import type { AnyVerb } from "./verb.ts";

const MOST = 25;

/** Completions for the first word of a command. Once the topic has begun, nothing gets in its way. */
export function suggest(typed: string, catalog: Catalog, verbs: AnyVerb[]): Suggestion[] {
  if (/\S\s/.test(typed)) return [];
  const parties = catalog.parties.map((party) =>
    suggestion(
      typedName(catalog, party),
      [party.name, party.members.map((member) => member.name).join(", ")].filter(Boolean).join(" · "),
    ),
  );
  const commands = verbs.flatMap(({ names: [text = ""], about }) => (about ? suggestion(text, about()) : []));
  const wanted = foldName(typed);
  const all = [...parties, ...commands];
  const starting = all.filter(({ text }) => foldName(text).startsWith(wanted));
  const holding = parties.filter(({ text, detail }) => foldName(`${text} ${detail}`).includes(wanted));
  return [...new Set([...starting, ...holding])].slice(0, MOST);
}

const suggestion = (text: string, detail: string): Suggestion => ({ text, detail });
