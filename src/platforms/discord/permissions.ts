import { PermissionsBitField, type PermissionsString } from "discord.js";
import { t } from "./lines.ts";

/** What the bot needs. */
const ALL = [
  "ViewChannel",
  "SendMessages",
  "SendMessagesInThreads",
  "CreatePublicThreads",
  "AttachFiles",
  "ReadMessageHistory",
  "ManageWebhooks",
] as const satisfies PermissionsString[];

export type Permission = (typeof ALL)[number];

const ONLY_IN_CHANNELS: Permission[] = ["SendMessages", "CreatePublicThreads"];

export const INVITE_PERMISSIONS = new PermissionsBitField(ALL).bitfield;

export function missingPermissions(granted: string, inThread = false): Permission[] {
  const held = new PermissionsBitField(BigInt(granted));
  return ALL.filter((name) => !held.has(name) && !(inThread && ONLY_IN_CHANNELS.includes(name)));
}

/** As Discord's settings show them. */
export const permissionNames = (permissions: Permission[]): string[] =>
  permissions.map((name) => t(`permission.${name}`));

export const askForPermissions = (permissions: Permission[]): string =>
  t("needPermissions", { names: permissionNames(permissions) });
