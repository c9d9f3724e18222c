import type { Party, Persona } from "../../cast/cast.ts";
import type { Library } from "../../cast/library.ts";
import type { Change, Scope } from "../../cast/saved.ts";

const WIDEST_FIRST: Scope[] = ["workspace", "channel", "me"];

const withoutParty = (persona: Persona): Persona =>
  persona.comesWith ? { ...persona, comesWith: undefined } : persona;

/** Saves a party so that this is what its maker gets here: nothing saved earlier may hide it or add to it. */
export async function saveParty(library: Library, party: Party, change: Change): Promise<void> {
  const { place, by, scope } = change;
  await library.save({ ...change, party: { ...party, members: party.members.map(withoutParty) } });
  if (scope === "me") return;
  for (const item of await library.saved({ place, person: by })) {
    const there = { ...change, scope: item.scope, moderator: true };
    if (item.kind === "persona") {
      if (item.persona.comesWith === party.id)
        await library.save({ ...there, personas: [withoutParty(item.persona)] });
    } else if (item.id === party.id && WIDEST_FIRST.indexOf(item.scope) > WIDEST_FIRST.indexOf(scope)) {
      await library.remove({ ...there, id: item.id });
    }
  }
}
