// The routes that read, and those that make things other than posts.
import { ChannelType } from "discord.js";
import type { Gateway } from "./gateway.ts";
import type { Routes } from "./http.ts";
import { check, Malformed, rules } from "./rules.ts";
import { isThread, type Json, Refusal, type World } from "./world.ts";

export function resourceRoutes(world: World, gateway: Gateway): Routes {
  const guild = `/guilds/${world.guildId}`;
  const threads = (archived: boolean) =>
    [...world.channels.values()].filter((channel) => channel.thread_metadata?.archived === archived);
  const archivedAt = (thread: Json) => Date.parse(thread.thread_metadata.archive_timestamp);
  const limitOf = (query: URLSearchParams) => {
    const limit = Number(query.get("limit") ?? 50);
    if (!(limit >= 1 && limit <= 100)) throw new Malformed(400, 50035, `A limit of ${limit}`);
    return limit;
  };

  return {
    "GET /gateway/bot": () => ({
      url: gateway.url,
      shards: 1,
      session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 16 },
    }),
    "GET /applications/@me": () => ({
      id: world.applicationId,
      name: world.bot.username,
      flags: world.withheld.has("MessageContent") ? 0 : 1 << 19,
    }),
    "GET /users/@me/guilds": () =>
      world.inServer ? [{ id: world.guildId, name: world.guild().name, permissions: world.permissions }] : [],
    [`GET /applications/${world.applicationId}/commands`]: () => world.commands,
    [`PUT /applications/${world.applicationId}/commands`]: ({ body }) =>
      (world.commands = check(rules.commands, body).map((command: Json) => ({
        id: world.bot.id,
        ...command,
      }))),

    [`GET ${guild}`]: () => world.guild(),
    [`GET ${guild}/members/search`]: ({ query }) => {
      const start = query.get("query")?.toLowerCase();
      if (!start || start.length > 100) throw new Malformed(400, 50035, "A search needs 1 to 100 characters");
      return [...world.members.values()]
        .filter(({ nick, user }) =>
          [nick, user.username].some((name) => name?.toLowerCase().startsWith(start)),
        )
        .slice(0, Number(query.get("limit") ?? 1));
    },
    [`GET ${guild}/members/:`]: (_, id) => {
      if (!world.members.has(id)) throw new Refusal(404, 10007, "Unknown Member");
      return world.members.get(id);
    },
    [`GET ${guild}/roles`]: () => world.roles,
    [`POST ${guild}/roles`]: ({ body }) => {
      world.require("ManageRoles");
      const role = world.addRole({ permissions: world.staff.permissions, ...check(rules.role, body) });
      world.emit("GUILD_ROLE_CREATE", { guild_id: world.guildId, role });
      return role;
    },
    [`GET ${guild}/threads/active`]: () => ({ threads: threads(false), members: [] }),

    "GET /channels/:": (_, id) => world.channel(id),
    "PATCH /channels/:": ({ body }, id) => {
      const thread = world.channel(id);
      if (thread.owner_id !== world.bot.id) throw new Refusal(403, 50013, "Missing Permissions");
      world.setArchived(thread, check(rules.archiving, body).archived);
      return thread;
    },
    "PUT /channels/:/thread-members/:": (_, id, user) => {
      const thread = world.channel(id);
      if (!isThread(thread)) throw new Malformed(400, 50024, "This channel is no thread");
      if (!world.members.has(user)) throw new Refusal(404, 10007, "Unknown Member");
      if (thread.thread_metadata.archived) throw new Refusal(400, 50083, "Thread is archived");
      world.require("SendMessagesInThreads");
      world.threadMembers.set(id, (world.threadMembers.get(id) ?? new Set<string>()).add(user));
    },
    "GET /users/@me": () => world.bot,
    "POST /channels/:/typing": (_, id) => void world.acknowledged.push(world.spotOf(world.channel(id))),
    "GET /channels/:/messages/:": (_, channel, id) => {
      world.require("ReadMessageHistory");
      return world.message(id, world.channel(channel).id);
    },
    "GET /channels/:/messages": ({ query }, id) => {
      const limit = limitOf(query);
      const after = query.get("after");
      if (after !== null && !/^\d+$/.test(after))
        throw new Malformed(400, 50035, `"${after}" is no snowflake`);
      if (world.channel(id).guild_id) world.require();
      if (world.withheld.has("ReadMessageHistory")) return [];
      const all = [...world.messages.values()].filter((message) => message.channel_id === id);
      const page = after
        ? all.filter((message) => BigInt(message.id) > BigInt(after)).slice(0, limit)
        : all.slice(-limit);
      return page.reverse();
    },
    "GET /channels/:/threads/archived/public": ({ query }, id) => {
      world.require("ReadMessageHistory");
      const before = query.has("before") ? Date.parse(query.get("before")!) : Infinity;
      const found = threads(true)
        .filter((thread) => thread.parent_id === id && thread.type === ChannelType.PublicThread)
        .filter((thread) => archivedAt(thread) < before)
        .sort((a, b) => archivedAt(b) - archivedAt(a));
      return {
        threads: found.slice(0, limitOf(query)),
        members: [],
        has_more: found.length > limitOf(query),
      };
    },
    "POST /channels/:/messages/:/threads": ({ body }, parent, id) => {
      const { name } = check(rules.thread, body);
      const channel = world.channel(parent);
      if (!channel.guild_id || isThread(channel))
        throw new Malformed(400, 50024, "This channel has no threads");
      world.require("CreatePublicThreads");
      if (world.message(id, parent).thread)
        throw new Refusal(400, 160004, "A thread has already been created");
      return world.addThread(parent, { id, name, owner_id: world.bot.id });
    },
  };
}
