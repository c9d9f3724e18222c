// Which of a room's models each persona thinks with.
import type { Persona } from "../../cast/cast.ts";
import type { Room } from "./room.ts";

/** The codes of `cast` by seat. Whoever had a seat in `before` keeps it, and newcomers take the first free ones. */
export function seatsOf(cast: Persona[], before: Room["seats"] = []): Room["seats"] {
  const codes = cast.flatMap(({ code, model }) => (model ? [] : code));
  const newcomers = codes.filter((code) => !before.includes(code));
  return [...before.map((code) => (code && codes.includes(code) ? code : newcomers.shift())), ...newcomers];
}

/** The persona's own model, or else the one dealt to its seat. Nothing leaves it to the room's or the default. */
export function modelOf(
  { setup, seats }: Pick<Room, "setup" | "seats">,
  { code, model }: Persona,
): string | undefined {
  // A model that is named for a running room does not take the dealt ones out of its setup.
  const castModels = setup.model ? [] : (setup.castModels ?? []);
  return model ?? castModels[seats.indexOf(code) % castModels.length];
}
