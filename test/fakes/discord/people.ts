// What people do in the fake Discord.
import { ChannelType, PermissionFlagsBits } from "discord.js";
import type { FakeChat, Spot } from "../chat.ts";
import type { Interactions } from "./interactions.ts";
import { buttonsOf } from "./reader.ts";
import { type Json, snowflake, type World } from "./world.ts";

type Actions =
  | "channel"
  | "command"
  | "say"
  | "press"
  | "shortcut"
  | "edit"
  | "remove"
  | "destroy"
  | "redeliver";

export function channelAt(world: World, { channel, thread }: Spot): Json {
  const parent = world.channel(channel);
  if (!thread || !parent.guild_id) return parent;
  return world.channels.get(thread) ?? world.addThread(channel, { id: world.message(thread).id });
}

/** Text as Discord's own client would send it, having completed each mention. */
export function typed(
  world: World,
  text: string,
): { content: string; mentions: Json[]; mention_roles: string[] } {
  const mentions: Json[] = [];
  const content = text.replace(
    /```[^]*?```|`[^`]+`|(?<![\w.])(@Party)\b|<@(\p{L}[^>]*)>/gu,
    (match, bot, name) => {
      if (!bot && !name) return match;
      const user = bot ? world.bot : world.member(name).user;
      if (!mentions.includes(user)) mentions.push(user);
      return `<@${user.id}>`;
    },
  );
  return { content, mentions, mention_roles: content.match(/(?<=<@&)\d+/g) ?? [] };
}

export function peopleOf(world: World, interactions: Interactions): Pick<FakeChat, Actions> {
  const byId = (things: Json[]) => Object.fromEntries(things.map((thing) => [thing.id, thing]));
  const registered = (type: number) => {
    const command = world.commands.find((each) => each.type === type);
    if (!command) throw new Error("The bot has not registered that command");
    return { command, data: { id: command.id, type, name: command.name } };
  };

  return {
    async channel({ private: hidden, direct } = {}) {
      if (direct)
        return world.addChannel({ type: ChannelType.DM, recipients: [world.member(direct).user] }).id;
      const view = String(PermissionFlagsBits.ViewChannel);
      const overwrites = [
        { id: world.everyone.id, type: 0, allow: "0", deny: view },
        ...[world.staff, world.botRole].map(({ id }) => ({ id, type: 0, allow: view, deny: "0" })),
      ];
      const fields = {
        type: ChannelType.GuildText,
        guild_id: world.guildId,
        name: `channel-${world.channels.size}`,
      };
      // In a category, as most channels are: its id must not be taken for a parent channel's.
      const channel = { ...fields, parent_id: snowflake(), permission_overwrites: hidden ? overwrites : [] };
      return world.addChannel(channel, "CHANNEL_CREATE").id;
    },

    async command(spot, person, text, files = []) {
      if (files.length > 1) throw new Error("/party takes one file on Discord");
      const { command, data } = registered(1);
      const option = (type: number, value?: string) =>
        value ? [{ type, name: command.options.find((each: Json) => each.type === type).name, value }] : [];
      const { content, mentions } = typed(world, text);
      const attachments = world.attach(files);
      // People type straight after the command. Unless an option must take those words, the client drops them.
      // With no words, this is a client that has not yet heard of a required option.
      const kept = command.options[0].required ? content : undefined;
      const options = [...option(3, kept), ...option(11, attachments[0]?.id)];
      const resolved = { users: byId(mentions), attachments: byId(attachments) };
      await interactions.send(channelAt(world, spot), person, {
        type: 2,
        data: { ...data, ...(options.length > 0 && { options, resolved }) },
      });
    },

    async say(spot, person, text, { files, replyTo, bot } = {}) {
      const channel = channelAt(world, spot);
      const fields: Json = { author: world.member(person, bot).user, ...typed(world, text) };
      if (replyTo) {
        const answered = world.message(replyTo);
        const message_reference = { message_id: replyTo, channel_id: answered.channel_id };
        Object.assign(fields, {
          type: 19,
          message_reference,
          referenced_message: { ...answered, referenced_message: undefined },
        });
        if (!answered.webhook_id && !fields.mentions.includes(answered.author))
          fields.mentions.push(answered.author);
      }
      const message = world.addMessage(channel, { ...fields, attachments: world.attach(files) });
      world.announce(message);
      return message.id;
    },

    async press(post, label, person, text) {
      const message = interactions.ephemeral.get(post.id) ?? world.message(post.id);
      const button = buttonsOf(message).find((each) => each.label === label);
      if (!button) throw new Error(`No "${label}" among the buttons: ${post.buttons.join(", ")}`);
      const channel = world.channel(message.channel_id);
      const data = { component_type: 2, custom_id: button.custom_id };
      const answer = await interactions.send(channel, person, { type: 3, message, data });
      if (answer.type !== 9 || text === undefined) return undefined;
      const { custom_id, ...box } = answer.data.components[0].components[0];
      const components = [{ type: 1, components: [{ type: 4, custom_id, value: text }] }];
      await interactions.send(channel, person, {
        type: 5,
        message,
        data: { custom_id: answer.data.custom_id, components },
      });
      return { title: answer.data.title, label: box.label, text: box.value ?? "", most: box.max_length };
    },

    async shortcut(messageId, person) {
      const message = world.message(messageId);
      const data = { ...registered(3).data, target_id: messageId, resolved: { messages: byId([message]) } };
      await interactions.send(world.channel(message.channel_id), person, { type: 2, data });
    },

    async edit(messageId, text) {
      const message = world.message(messageId);
      const at = Math.max(Date.now(), Date.parse(message.edited_timestamp ?? message.timestamp) + 1);
      Object.assign(message, typed(world, text), { edited_timestamp: new Date(at).toISOString() });
      world.emit("MESSAGE_UPDATE", world.asEvent(message));
    },

    async remove(id) {
      const { channel_id } = world.message(id);
      world.messages.delete(id);
      world.emit("MESSAGE_DELETE", { id, channel_id, guild_id: world.channel(channel_id).guild_id });
    },

    async destroy(spot) {
      const channel = channelAt(world, spot);
      const { id, guild_id, parent_id, type } = channel;
      for (const each of world.channels.values())
        if (each.id === id || each.parent_id === id) world.channels.delete(each.id);
      for (const webhook of world.webhooks.values())
        if (webhook.channel_id === id) world.webhooks.delete(webhook.id);
      if (spot.thread) world.emit("THREAD_DELETE", { id, guild_id, parent_id, type });
      else world.emit("CHANNEL_DELETE", channel);
    },

    async redeliver(messageId) {
      world.announce(world.message(messageId));
    },
  };
}
