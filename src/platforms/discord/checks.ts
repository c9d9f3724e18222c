import { type APIApplication, ApplicationFlags, type REST, Routes } from "discord.js";
import type { RESTGetAPICurrentUserGuildsResult as Servers } from "discord.js";
import { type Check, messageOf } from "../../base/problem.ts";
import { listOf, shorten } from "../../base/wording.ts";
import { type Account, release, restWithoutRetries } from "./api.ts";
import { failWith, MISSING_INTENT } from "./failures.ts";
import { INVITE_PERMISSIONS, missingPermissions, permissionNames } from "./permissions.ts";

const READS_MESSAGES = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

/** If the token fails, that is the only check. A channel's own overrides are checked when a party is called there. */
export async function checkDiscord(account: Account): Promise<Check[]> {
  try {
    const application = await ask<APIApplication>(account, Routes.currentApplication());
    const servers = await ask<Servers>(account, Routes.userGuilds());
    const link = linkFor(application);
    return [
      ...checksOf(application),
      {
        name: "Discord server",
        problem: servers.length > 0 ? undefined : `The bot is in no server: invite it with ${link}`,
      },
      ...servers.map(({ name, permissions }) => {
        const missing = listOf(permissionNames(missingPermissions(permissions)));
        return {
          name: `Discord permissions in ${shorten(name.replace(/\p{Cc}/gu, " "), 40)}`,
          problem: missing ? `The bot lacks ${missing}: invite it again with ${link}` : undefined,
        };
      }),
    ];
  } catch (error) {
    return [{ name: "Discord token", problem: messageOf(error) }];
  }
}

/** The checks that name no server. */
export const checkApplication = (account: Account): Promise<Check[]> =>
  ask<APIApplication>(account, Routes.currentApplication()).then(checksOf, (error: unknown) => [
    { name: "Discord token", problem: messageOf(error) },
  ]);

const checksOf = ({ flags }: APIApplication): Check[] => [
  { name: "Discord token" },
  { name: "Discord intent", problem: flags & READS_MESSAGES ? undefined : MISSING_INTENT },
];

export const inviteLink = async (account: Account): Promise<string> =>
  linkFor(await ask<APIApplication>(account, Routes.currentApplication()));

const linkFor = ({ id }: APIApplication): string =>
  `https://discord.com/oauth2/authorize?client_id=${id}&scope=bot+applications.commands&permissions=${INVITE_PERMISSIONS}`;

async function ask<T>(account: Account, route: Parameters<REST["get"]>[0]): Promise<T> {
  const rest = restWithoutRetries(account);
  return (await rest
    .get(route)
    .catch(failWith())
    .finally(() => release(rest))) as T;
}
