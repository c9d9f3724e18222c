import { PermissionsBitField, type PermissionsString } from "discord.js";
import { listOf } from "../../base/wording.ts";

/** What the bot needs, under the names that Discord's settings show. */
const NEEDED = {
  ViewChannel: "View Channel",
  SendMessages: "Send Messages",
  SendMessagesInThreads: "Send Messages in Threads",
  CreatePublicThreads: "Create Public Threads",
  AttachFiles: "Attach Files",
  ReadMessageHistory: "Read Message History",
  ManageWebhooks: "Manage Webhooks",
} satisfies Partial<Record<PermissionsString, string>>;

export type Permission = keyof typeof NEEDED;

const ALL = Object.keys(NEEDED) as Permission[];
const ONLY_IN_CHANNELS: Permission[] = ["SendMessages", "CreatePublicThreads"];

export const INVITE_PERMISSIONS = new PermissionsBitField(ALL).bitfield;

export function missingPermissions(granted: string, inThread = false): Permission[] {
  const held = new PermissionsBitField(BigInt(granted));
  return ALL.filter((name) => !held.has(name) && !(inThread && ONLY_IN_CHANNELS.includes(name)));
}

export const permissionNames = (permissions: Permission[]): string =>
  listOf(permissions.map((name) => NEEDED[name]));

export const askForPermissions = (permissions: Permission[]): string =>
  `I need ${permissionNames(permissions)} in this channel: a moderator can allow that for my role under Edit Channel > Permissions.`;
