// What people would see of a message, worked out from the request that sent it.
import { type SeenPost, withFiles } from "../chat.ts";
import type { Json, World } from "./world.ts";

const CODE = /```[^]*?```|``[^]+?``|`[^`]+`/.source;
const ESCAPES_AND_CODE = new RegExp(`\\\\[^]|${CODE}`, "g");
const SHOWN = new RegExp(`${CODE}|\\\\([^])|<@[!&]?(\\d+)>`, "g");

/** Without `allowed_mentions`, a bot's message pings everything and a webhook's pings people. */
function pingsOf(world: World, { content = "", allowed_mentions }: Json, viaWebhook: boolean): string[] {
  const byDefault = { parse: viaWebhook ? ["users"] : ["users", "roles", "everyone"] };
  const { parse = [], users = [], roles = [] }: Json = allowed_mentions ?? byDefault;
  // A backslash changes how a mention looks, but does not keep it from pinging.
  const mentions = [
    ...content.replace(new RegExp(CODE, "g"), "").matchAll(/<@!?(\d+)>|<@&(\d+)>|@everyone|@here/g),
  ];
  return mentions.flatMap(([, user, role]) => {
    if (user)
      return parse.includes("users") || users.includes(user) ? (world.members.get(user)?.nick ?? user) : [];
    if (role) return parse.includes("roles") || roles.includes(role) ? role : [];
    return parse.includes("everyone") ? "everyone" : [];
  });
}

export function seenPost(world: World, message: Json, body: Json): SeenPost {
  const channel = world.channel(message.channel_id);
  // A name line is a persona's in a direct message, or where a webhook was refused that name.
  const [line = "", icon, name] = /^\*\*(?:([^\p{L}\s]\S*) )?(.+)\*\*(?:\n|$)/u.exec(message.content) ?? [];
  const signed = !message.webhook_id && name && (channel.guild_id ? world.bannedNames.has(name) : true);
  const content: string = signed ? message.content.slice(line.length) : message.content;
  const nameOf = (id: string) =>
    world.members.get(id)?.nick ?? world.roles.find((role) => role.id === id)?.name;
  return {
    ...world.spotOf(channel),
    id: message.id,
    speaker: signed ? name.replace(/\\(.)/g, "$1") : (body.username?.replaceAll("\u200a", "") ?? "Party"),
    icon: signed ? icon : body.avatar_url,
    text: content.replace(SHOWN, (match, escaped, id) =>
      id ? `@${nameOf(id) ?? "unknown-user"}` : escaped && "<@|-".includes(escaped) ? escaped : match,
    ),
    buttons: buttonsOf(message).map((button) => button.label),
    ...withFiles(
      message.attachments.map((file: Json) => ({
        name: file.filename,
        text: String(world.files.get(file.id)),
      })),
    ),
    pings: pingsOf(world, body, message.webhook_id !== undefined),
    unfurls: !(message.flags & 4) && /(?<!<)https?:\/\/\S/.test(content.replace(ESCAPES_AND_CODE, "")),
    at: Date.now(),
    updates: 0,
  };
}

export const buttonsOf = (message: Json): Json[] => message.components.flatMap((row: Json) => row.components);
