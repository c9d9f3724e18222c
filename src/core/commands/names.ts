import { NameIndex } from "../../base/mentions.ts";
import { foldName, nearNames, sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { type Catalog, type Mode, MODES, type Party, type Persona } from "../../cast/cast.ts";
import { typedName } from "../../cast/catalog.ts";
import { namesHeldBy, namesOf } from "../room/addressing.ts";
import { t } from "./lines.ts";

interface Names {
  parties: NameIndex<Party>;
  personas: NameIndex<Persona>;
}

const indexes = new WeakMap<Catalog, Names>();

const partyNames = ({ id, name, aliases }: Party): string[] => [name, ...aliases, id];

/** Everything that a party or a persona may be called in a command. */
export function namesIn(catalog: Catalog): Names {
  const names = indexes.get(catalog) ?? {
    parties: new NameIndex(catalog.parties, partyNames),
    personas: new NameIndex(catalog.personas, (persona) => [
      ...[persona.code.split("-agent-").at(-1) ?? ""].filter(
        (short) => catalog.findPersona(short)?.code === persona.code,
      ),
      ...namesHeldBy(catalog, persona, [persona.code, ...namesOf(persona)]),
    ]),
  };
  indexes.set(catalog, names);
  return names;
}

const loosely = (name: string): string =>
  foldName(name.replace(/^(?:the|our|an?) /i, "").replace(/['’]/g, ""));

/** A party as people say it: "the writers' room". */
export const partyCalled = (catalog: Catalog, said: string): Party | undefined =>
  catalog.findParty(said) ??
  catalog.parties.find((party) => partyNames(party).some((name) => loosely(name) === loosely(said)));

/** A persona as people say it, by name or title, looking first among those who are `here`. */
export function personaCalled(catalog: Catalog, said: string, here: Persona[] = []): Persona | undefined {
  const wanted = loosely(said);
  const isNamed = (persona: Persona): boolean =>
    [persona.code, ...namesOf(persona)].map(loosely).includes(wanted);
  const isTitled = ({ title }: Persona): boolean => loosely(title) === wanted;
  const endsTitle = ({ title }: Persona): boolean => loosely(title.split(" ").at(-1) ?? "") === wanted;
  if (!wanted) return undefined;
  const pool = [...here, ...catalog.personas];
  return (
    here.find(isNamed) ??
    catalog.findPersona(said) ??
    pool.find(isNamed) ??
    pool.find(isTitled) ??
    catalog.findPersona(wanted) ??
    pool.find(endsTitle)
  );
}

/** The parties that `typed` is a slip of, or the start of. */
export function nearParties(catalog: Catalog, typed: string): Party[] {
  const isCompound = /\p{L}[-_]\p{L}/u.test(typed);
  const isPart = (id: string): boolean =>
    isCompound && foldName(id).length - foldName(typed).length <= 5 && foldName(id).includes(foldName(typed));
  return catalog.parties.filter(
    (party) => nearNames(typed, partyNames(party)).length > 0 || isPart(party.id),
  );
}

export function nearPersonas({ personas }: Catalog, typed: string): string[] {
  const names = personas.map(({ name }) => name);
  return nearNames(typed, names);
}

const MOST_LISTED = 12;

/** A word stands where the name of a party or a persona could, and is none. */
export class UnknownName extends Problem {}

export function unknownParty(catalog: Catalog, typed: string): Problem {
  const near = nearParties(catalog, typed);
  const ids = (near.length > 0 ? near : catalog.parties)
    .slice(0, MOST_LISTED)
    .map((party) => `\`${typedName(catalog, party)}\``);
  return new UnknownName(t(near.length > 0 ? "party.near" : "party.unknown", { typed, ids }));
}

export function unknownPersona(catalog: Catalog, typed: string): Problem {
  const names = nearPersonas(catalog, typed);
  return new UnknownName(
    names.length > 0 ? t("persona.near", { typed, names }) : t("persona.unknown", { typed }),
  );
}

export const modeCalled = (said: string): Mode | undefined => MODES.find((mode) => sameName(mode, said));

export const unknownMode = (): Problem => new Problem(t("mode.unknown", { modes: [...MODES] }));
