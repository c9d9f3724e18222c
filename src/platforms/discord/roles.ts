import { type APIGuildMember, type APIRole, PermissionFlagsBits, Routes } from "discord.js";
import { foldName } from "../../base/names.ts";
import type { Person, Place } from "../../base/place.ts";
import { shorten } from "../../base/wording.ts";
import type { Face } from "../../cast/cast.ts";
import { isSnowflake } from "./api.ts";
import { failWith, unlessUnknown } from "./failures.ts";
import { t } from "./lines.ts";
import { askForPermissions } from "./permissions.ts";
import { isDirect, type Session } from "./session.ts";

export async function isModerator(
  session: Session,
  place: Place,
  person: Person,
  scope?: "workspace",
): Promise<boolean> {
  if (isDirect(place)) return true;
  if (!isSnowflake(person.id)) return false;
  try {
    // Nothing is taken from the cache, which is not kept up for members or for another shard's servers.
    const guild = await session.client.guilds.fetch({
      guild: place.workspace,
      force: true,
      withCounts: false,
    });
    const [channel, member] = await Promise.all([
      guild.channels.fetch(place.channel, { force: true }),
      guild.members.fetch({ user: person.id, force: true }).catch(unlessUnknown),
    ]);
    const permissions = member && (scope ? member.permissions : channel?.permissionsFor(member));
    return permissions?.has(PermissionFlagsBits.ManageChannels) ?? false;
  } catch (error) {
    return failWith(askForPermissions(["ViewChannel"]))(error);
  }
}

export async function personNow(session: Session, place: Place, person: Person): Promise<Person> {
  if (isDirect(place)) return person;
  const member = (await session.client.rest
    .get(Routes.guildMember(place.workspace, person.id))
    .catch(unlessUnknown)
    .catch(failWith())) as APIGuildMember | undefined;
  return { ...person, roles: member?.roles };
}

/** Discord completes the name of a role, even of one with no members and no permissions. */
export async function makeMentionable(session: Session, place: Place, faces: Face[]): Promise<void> {
  if (isDirect(place)) return;
  const route = Routes.guildRoles(place.workspace);
  try {
    const roles = (await session.client.rest.get(route)) as APIRole[];
    const taken = new Set(roles.map((role) => foldName(role.name)));
    for (const { name } of faces) {
      if (taken.has(foldName(name))) continue;
      taken.add(foldName(name));
      await session.client.rest.post(route, {
        body: { name: shorten(name, 100), permissions: "0", mentionable: true },
      });
    }
  } catch (error) {
    failWith(t("needManageRoles"))(error);
  }
}
