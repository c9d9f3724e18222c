// What people do in Slack, as the events and payloads that it causes.
import type { FakeChat, FakeFile, Spot } from "../chat.ts";
import { buttonsIn } from "./reader.ts";
import type { Sockets } from "./sockets.ts";
import { BOT, isReply, manifest, TEAM, type Channel, type State, type Wire } from "./state.ts";

type Actions = "command" | "say" | "press" | "shortcut" | "edit" | "remove" | "destroy" | "redeliver";

const EMOJI = { "👍": ":+1:", "🎉": ":tada:", "🙏": ":pray:", "😂": ":joy:", "🤔": ":thinking_face:" };

/** A pasted link with a path shows without its scheme, and a long one with its middle left out. */
function linkTo(address: string) {
  const shown = address.replace(/^https?:\/\//, "");
  const [host, ...path] = shown.split("/");
  if (path.length < 2) return `<${address}>`;
  return `<${address}|${path.length > 2 ? `${host}/…/${path.at(-1)}` : shown}>`;
}

const mentionOf = (channel: Channel, message: Wire): Wire[] =>
  !channel.direct && message.text.includes(`<@${BOT.user}>`)
    ? [{ ...message, type: "app_mention", subtype: undefined }]
    : [];

/** Someone who mentioned the bot where it is no member takes Slack's offer to invite it. */
export async function inviteBy(state: State, sockets: Sockets, ts: string) {
  const { channel, message } = state.find(ts);
  channel.member = true;
  for (const event of mentionOf(channel, message)) await sockets.event(channel, event);
}

export function people(state: State, sockets: Sockets): Pick<FakeChat, Actions> {
  const channelOf = ({ channel }: Spot) => {
    const found = state.channels.get(channel);
    if (!found) throw new Error(`The fake Slack has no channel ${channel}`);
    return found;
  };

  /** As Slack's composer does it: addresses become links everywhere, mentions and emoji outside code. */
  const markup = (typed: string) =>
    typed
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;")
      .replace(/https?:\/\/(?:(?!&[lg]t;)[^\s|`)])+/g, linkTo)
      .split(/(```[^]*?```|`[^`\n]+`)/)
      .map((piece, index) =>
        index % 2
          ? piece
          : Object.entries(EMOJI)
              .reduce((text, [glyph, code]) => text.replaceAll(glyph, code), piece)
              .replace(/&lt;@([^&]+)&gt;/g, (_, name) => `<@${state.userId(name)}>`)
              .replace(/(?<![\w<])@Party\b/g, `<@${BOT.user}>`),
      )
      .join("");

  function attach(channel: Channel, file: FakeFile) {
    const id = state.id("F");
    const bytes = Buffer.from(file.bytes);
    const wire = {
      id,
      name: file.name,
      size: bytes.length,
      is_external: false,
      ...state.fileAddresses(id, file.name),
    };
    state.files.set(id, { wire, bytes });
    return channel.shared ? { id, file_access: "check_file_info" } : wire;
  }

  function interaction(channel: Channel, person: string, opened = (_view: Wire) => {}) {
    const [user, trigger_id, path] = [state.userId(person), state.id("trigger-"), state.id("R")];
    state.triggers.set(trigger_id, opened);
    state.responseUrls.set(path, { channel: channel.id, user, left: 5 });
    const name = channel.direct ? "directmessage" : channel.private ? "privategroup" : "general";
    return {
      team: { id: TEAM },
      user: { id: user, team_id: TEAM },
      channel: { id: channel.id, name },
      trigger_id,
      response_url: `${state.origin}/respond/${path}`,
    };
  }

  const change = (channel: Channel, subtype: string, fields: Wire) =>
    sockets.event(channel, { type: "message", subtype, hidden: true, ts: state.ts(), ...fields });

  let mentions = 0;

  const say: FakeChat["say"] = async (spot, person, text, { files = [], bot } = {}) => {
    const channel = channelOf(spot);
    const author = bot
      ? { subtype: "bot_message", bot_id: state.userId(person).replace("U", "B"), username: person }
      : { user: state.userId(person) };
    const shared = files.length > 0 && { subtype: "file_share", files: files.map((f) => attach(channel, f)) };
    const message = state.store(channel, { text: markup(text), ...author, ...shared }, spot.thread);
    const events = [message, ...mentionOf(channel, message)];
    // Slack sends the two in either order.
    if (events.length > 1 && mentions++ % 2) events.reverse();
    for (const event of events) await sockets.event(channel, event);
    return message.ts;
  };

  const remove: FakeChat["remove"] = (ts) => {
    const { channel, message } = state.find(ts);
    const index = channel.messages.indexOf(message);
    if (isReply(message) || !message.reply_count) {
      channel.messages.splice(index, 1);
      return change(channel, "message_deleted", { deleted_ts: ts, previous_message: message });
    }
    const { thread_ts, reply_count, latest_reply } = message;
    const text = "This message was deleted.";
    const stub = { subtype: "tombstone", user: "USLACKBOT", text, ts, thread_ts, reply_count, latest_reply };
    channel.messages[index] = stub;
    return change(channel, "message_changed", { message: stub, previous_message: message });
  };

  return {
    say,
    remove,
    async command(spot, person, text, files) {
      // A slash command takes no files and cannot be typed in a thread, so people mention the bot.
      if (spot.thread || files?.length) {
        await say(spot, person, `@Party ${text}`, { files });
        return;
      }
      const { user, channel, trigger_id, response_url } = interaction(channelOf(spot), person);
      await sockets.send("slash_commands", {
        command: manifest.features.slash_commands[0].command,
        text: markup(text),
        team_id: TEAM,
        user_id: user.id,
        channel_id: channel.id,
        channel_name: channel.name,
        trigger_id,
        response_url,
      });
    },
    async press(post, label, person, typed) {
      const is_ephemeral = state.ephemerals.has(post.id);
      const message = is_ephemeral ? undefined : state.find(post.id).message;
      const blocks = message?.blocks ?? state.ephemerals.get(post.id);
      const button = buttonsIn(blocks).find((each) => each.text.text === label);
      if (!button) throw new Error(`No button "${label}" among ${post.buttons.join(", ")}`);
      let opened = (_view: Wire) => {};
      const form = new Promise<Wire>((resolve) => (opened = resolve));
      const from = interaction(channelOf(post), person, opened);
      const container = { type: "message", message_ts: post.id, channel_id: post.channel, is_ephemeral };
      const actions = [{ ...button, block_id: "buttons", action_ts: state.ts() }];
      await sockets.send("interactive", { type: "block_actions", ...from, container, message, actions });
      if (typed === undefined || sockets.count === 0) return undefined;

      const view = await form;
      const [{ block_id, element, label: question }] = view.blocks;
      const values = { [block_id]: { [element.action_id]: { type: element.type, value: typed } } };
      const { team, user } = from;
      const filled = { ...view, state: { values } };
      await sockets.send("interactive", {
        type: "view_submission",
        team,
        user,
        view: filled,
        response_urls: [],
      });
      const { initial_value: text = "", max_length: most } = element;
      return { title: view.title.text, label: question.text, text, most };
    },
    shortcut(ts, person) {
      const { channel, message } = state.find(ts);
      const { callback_id } = manifest.features.shortcuts[0];
      const from = interaction(channel, person);
      return sockets.send("interactive", {
        type: "message_action",
        callback_id,
        ...from,
        message,
        message_ts: ts,
      });
    },
    async edit(ts, text) {
      const { channel, message } = state.find(ts);
      const previous_message = { ...message };
      Object.assign(message, { text: markup(text), edited: { user: message.user, ts: state.ts() } });
      for (const event of mentionOf(channel, message)) await sockets.event(channel, event);
      await change(channel, "message_changed", { message, previous_message });
    },
    async destroy(spot) {
      const channel = channelOf(spot);
      if (!spot.thread) {
        state.channels.delete(channel.id);
        return sockets.event(channel, { type: channel.private ? "group_deleted" : "channel_deleted" });
      }
      // Slack deletes no thread as a whole: it is gone once its first message has no replies left to hold.
      const { message } = state.find(spot.thread);
      channel.messages = channel.messages.filter(
        (each) => each.thread_ts !== spot.thread || each === message,
      );
      Object.assign(message, { thread_ts: message.ts, reply_count: 0 });
      await remove(spot.thread);
    },
    redeliver(ts) {
      const { channel, message } = state.find(ts);
      return sockets.event(channel, message, 1);
    },
  };
}
