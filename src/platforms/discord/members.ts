import { PermissionFlagsBits } from "discord.js";
import { peopleCalled } from "../../base/names.ts";
import type { Person, Place } from "../../base/place.ts";
import { isDirect, type Session } from "./session.ts";

/** Discord searches the starts of user names and nicknames. Unlike the list of members, that needs no further intent. */
export async function findPeople(session: Session, place: Place, name: string): Promise<Person[]> {
  if (isDirect(place)) return [];
  try {
    const guild = await session.client.guilds.fetch(place.workspace);
    const found = await guild.members.search({ query: name.slice(0, 100), limit: 100, cache: false });
    if (found.size === 0) return [];
    const channel = await guild.channels.fetch(place.channel);
    const readers = [...found.values()].filter(
      (member) => !member.user.bot && channel?.permissionsFor(member).has(PermissionFlagsBits.ViewChannel),
    );
    return peopleCalled(name, readers, ({ displayName, user }) => [displayName, user.username]).map(
      ({ id, displayName }) => ({ id, name: displayName }),
    );
  } catch (error) {
    session.logFailure("Discord look-up failed")(error);
    return [];
  }
}
