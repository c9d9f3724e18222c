import { type Person, type Place, workspacePath } from "../../base/place.ts";
import type { Uses } from "./parts.ts";

export const zoneKey = (place: Place, person: Person): string => `zone:${workspacePath(place)}/${person.id}`;

/** The zone that the person has told us, else the one that the platform knows. */
export async function knownZone(
  { store, platformAt }: Uses<"store" | "platformAt">,
  place: Place,
  person: Person,
): Promise<string | undefined> {
  return (await store.values.get<string>(zoneKey(place, person))) ?? platformAt(place).timeZone?.(person);
}
