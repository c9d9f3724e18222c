import { lastByKey } from "../base/lists.ts";
import { foldName } from "../base/names.ts";
import { USER } from "./card.ts";
import { type Catalog, distinct, type Party, type Persona } from "./cast.ts";
import { partyFinder } from "./catalog.ts";
import type { Saved, StoredParty } from "./saved.ts";

/**
 * Lays what was saved in chat over the files' catalog. No party's member is replaced by it: a saved persona
 * only takes over its name, and a saved party's own members answer to theirs only where that is free.
 */
export function withSaved(base: Catalog, saved: Saved[]): Catalog {
  const made = saved.flatMap((item) => (item.kind === "party" ? restore(item.party, base) : []));
  const alone = saved.flatMap((item) => (item.kind === "persona" ? item.persona : []));
  const parties = lastByKey([...base.parties, ...made], ({ id }) => foldName(id)).map((party) => {
    const kept = alone.filter(
      ({ code, comesWith }) =>
        comesWith === party.id && !party.members.some((member) => member.code === code),
    );
    return kept.length > 0 ? { ...party, members: [...party.members, ...kept] } : party;
  });
  const known = new Set(base.personas.map(({ code }) => code));
  const seated = made.flatMap((party) => party.members).filter(({ code }) => !known.has(code));
  const [strong, weak] = [byToken(alone), byToken(seated)];
  const findParty = partyFinder(parties);
  return {
    ...base,
    parties,
    personas: distinct([...base.personas, ...seated, ...alone]),
    defaultParty: findParty(base.defaultParty.id) ?? base.defaultParty,
    findParty,
    findPersona: (name) => strong.get(foldName(name)) ?? base.findPersona(name) ?? weak.get(foldName(name)),
  };
}

const byToken = (personas: Persona[]): Map<string, Persona> =>
  new Map(
    personas.flatMap((persona) => [persona.name, persona.code].map((token) => [foldName(token), persona])),
  );

function restore(stored: StoredParty, base: Catalog): Party {
  const members: Persona[] = [];
  const unresolved = [...stored.unresolved];
  for (const member of stored.members) {
    const persona = typeof member === "string" ? base.personas.find(({ code }) => code === member) : member;
    if (persona) members.push(persona);
    else if (typeof member === "string") unresolved.push(member);
  }
  const { mode, format } = base.parties.find(({ id }) => id === stored.id) ?? {};
  return { ...(mode && { mode }), ...(format && { format }), ...stored, members, unresolved };
}

export const mentionsUser = ({ persona, agent }: Persona): boolean =>
  persona.includes(USER) || (agent?.greeting?.includes(USER) ?? false);

/** Puts a person's name where a Character Card asks for it. */
export function addressedTo(catalog: Catalog, name: string): Catalog {
  const fill = (text: string): string => text.replaceAll(USER, () => name);
  function persona(one: Persona): Persona {
    if (!mentionsUser(one)) return one;
    const agent = one.agent?.greeting ? { agent: { ...one.agent, greeting: fill(one.agent.greeting) } } : {};
    return { ...one, ...agent, persona: fill(one.persona) };
  }
  const party = (one: Party): Party => ({ ...one, members: one.members.map(persona) });
  return {
    ...catalog,
    parties: catalog.parties.map(party),
    personas: catalog.personas.map(persona),
    defaultParty: party(catalog.defaultParty),
    findParty(wanted) {
      const found = catalog.findParty(wanted);
      return found && party(found);
    },
    findPersona(wanted) {
      const found = catalog.findPersona(wanted);
      return found && persona(found);
    },
  };
}
