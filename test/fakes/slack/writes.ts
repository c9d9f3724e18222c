import { showUpdate, withFiles } from "../chat.ts";
import { checkBlocks, isLabel, see } from "./reader.ts";
import type { Sockets } from "./sockets.ts";
import { BOT, insist, Refusal, spotOf, type Channel, type State, type Wire } from "./state.ts";

export type Methods = Record<string, { scope?: string; run(args: Wire): Wire | Promise<Wire> }>;

function checkContent(args: Wire) {
  insist(args.text || args.blocks?.length, "no_text", "a post with nothing in it");
  insist((args.text ?? "").length <= 4000, "msg_too_long", "more than 4,000 characters");
  insist((args.username ?? "").length <= 80, "invalid_arguments", "a long username");
  insist(/^(:[\w+'-]+:)?$/.test(args.icon_emoji ?? ""), "invalid_arguments", "icon_emoji is not a code");
  checkBlocks(args.blocks ?? []);
}

export function showPrivately(state: State, channel: string, user: string, args: Wire) {
  checkContent(args);
  const id = state.ts();
  state.ephemerals.set(id, args.blocks);
  const seen = see(state, { channel, thread: args.thread_ts }, id, args);
  state.posts.push({ ...seen, unfurls: false, onlyFor: state.nameOf(user) });
  return id;
}

export function writeMethods(state: State, sockets: Sockets): Methods {
  let echoes = 0;

  function writable(id: string) {
    const channel = state.joined(id);
    if (channel.archived) throw new Refusal("is_archived");
    return channel;
  }

  /** Every other echo reaches the bot before the answer to its call does. */
  async function publish(channel: Channel, args: Wire, more: Wire = {}, seen: Wire = {}) {
    const { text = "", blocks, metadata, username } = args;
    const author = username
      ? { subtype: "bot_message", username, icons: { emoji: args.icon_emoji, image_48: args.icon_url } }
      : { user: BOT.user, bot_profile: { id: BOT.id, name: "Party" } };
    const fields = { text, blocks, metadata, bot_id: BOT.id, ...author, ...more };
    const message = state.store(channel, fields, args.thread_ts);
    state.posts.push({ ...see(state, spotOf(channel, message), message.ts, args), ...seen });
    if (echoes++ % 2 === 0) await sockets.event(channel, message);
    else setImmediate(() => void sockets.event(channel, message));
    return message;
  }

  return {
    "chat.postMessage": {
      scope: "chat:write",
      async run(args) {
        const channel = writable(args.channel);
        checkContent(args);
        insist(
          !args.metadata || /^[\w-]+$/.test(args.metadata.event_type),
          "invalid_metadata_schema",
          "type",
        );
        const message = await publish(channel, args);
        return { channel: channel.id, ts: message.ts, message };
      },
    },
    "chat.update": {
      scope: "chat:write",
      async run(args) {
        const channel = writable(args.channel);
        const message = channel.messages.find((each) => each.ts === args.ts && each.subtype !== "tombstone");
        if (!message) throw new Refusal("message_not_found");
        insist(message.bot_id === BOT.id, "cant_update_message", "an update of someone else's message");
        insist(!message.username, "cant_update_message", "an update, which can lose a persona's name");
        checkContent(args);
        const previous_message = { ...message };
        Object.assign(message, {
          text: args.text,
          blocks: args.blocks,
          edited: { user: BOT.user, ts: state.ts() },
        });
        // An update fetches no previews.
        showUpdate(state.posts, { ...see(state, spotOf(channel, message), args.ts, args), unfurls: false });
        const event = { type: "message", subtype: "message_changed", message, previous_message };
        await sockets.event(channel, { ...event, ts: state.ts() });
        return { channel: channel.id, ts: args.ts };
      },
    },
    "chat.postEphemeral": {
      scope: "chat:write",
      run(args) {
        const { id, messages } = writable(args.channel);
        if (!state.users.has(args.user)) throw new Refusal("user_not_in_channel");
        const root = args.thread_ts && messages.find((each) => each.ts === args.thread_ts);
        insist(
          !root || root.reply_count,
          "invalid_arguments",
          "a private answer in a thread with no replies",
        );
        return { message_ts: showPrivately(state, id, args.user, args) };
      },
    },
    "chat.delete": {
      scope: "chat:write",
      run({ channel: id, ts }) {
        const channel = writable(id);
        const index = channel.messages.findIndex((each) => each.ts === ts && each.bot_id === BOT.id);
        if (index < 0) throw new Refusal("cant_delete_message");
        const [previous_message] = channel.messages.splice(index, 1);
        state.posts.splice(
          state.posts.findIndex((post) => post.id === ts),
          1,
        );
        const event = { type: "message", subtype: "message_deleted", deleted_ts: ts, previous_message };
        void sockets.event(channel, { ...event, ts: state.ts() });
        return { channel: id, ts };
      },
    },
    "files.getUploadURLExternal": {
      scope: "files:write",
      run({ filename, length }) {
        insist(filename && Number(length) > 0, "invalid_arguments", "a file with no name or length");
        const id = state.id("F");
        state.files.set(id, {
          wire: { id, name: filename, size: Number(length), ...state.fileAddresses(id, filename) },
        });
        return { file_id: id, upload_url: `${state.origin}/upload/${id}` };
      },
    },
    "files.completeUploadExternal": {
      scope: "files:write",
      async run(args) {
        const channel = writable(args.channel_id);
        checkBlocks(args.blocks ?? []);
        const files = (args.files as Wire[]).map(({ id }) => {
          const file = state.files.get(id);
          insist(file?.bytes && !file.completed, "file_not_found", "a file completed twice, or never sent");
          insist(file.bytes.length === file.wire.size, "invalid_arguments", "a file of another length");
          file.completed = true;
          return { wire: file.wire, name: file.wire.name, text: file.bytes.toString() };
        });
        const comment = args.initial_comment && { text: args.initial_comment, blocks: undefined };
        const message = await publish(
          channel,
          { ...args, ...comment },
          { subtype: "file_share", user: BOT.user, files: files.map(({ wire }) => ({ ...wire })) },
          { ...withFiles(files.map(({ name, text }) => ({ name, text }))), onlyFor: channel.direct },
        );
        const kind = channel.private || channel.direct ? "private" : "public";
        for (const { wire } of files) wire.shares = { [kind]: { [channel.id]: [{ ts: message.ts }] } };
        return { files: args.files };
      },
    },
    "files.delete": {
      scope: "files:write",
      run({ file }) {
        if (!state.files.delete(file)) throw new Refusal("file_not_found");
        return {};
      },
    },
    "assistant.threads.setStatus": {
      scope: "chat:write",
      run({ channel_id, thread_ts, status, username }) {
        writable(channel_id);
        insist(thread_ts && status !== undefined, "invalid_arguments", "a status with no thread or text");
        state.thinking.push(status ? username : "");
        return {};
      },
    },
    "reactions.add": {
      scope: "reactions:write",
      run({ channel: id, timestamp, name }) {
        const channel = writable(id);
        const message = channel.messages.findLast((each) => each.ts === timestamp);
        if (!message) throw new Refusal("message_not_found");
        if (message.reactions?.some((each: Wire) => each.name === name)) throw new Refusal("already_reacted");
        message.reactions = [...(message.reactions ?? []), { name, count: 1 }];
        state.acknowledged.push(spotOf(channel, message));
        return {};
      },
    },
    "views.open": {
      run({ trigger_id, view }) {
        const opened = state.triggers.get(trigger_id);
        insist(opened, "exchanged_trigger_id", "a trigger used twice");
        insist(isLabel(view.title, 24) && isLabel(view.submit, 24), "invalid_arguments", "a form's title");
        insist(view.private_metadata.length <= 3000, "invalid_arguments", "long private_metadata");
        const inputs = view.blocks.every(
          (block: Wire) => block.type === "input" && isLabel(block.label, 2000),
        );
        const { max_length: most = 3000, initial_value: text = "" } = view.blocks[0].element;
        insist(most <= 3000 && text.length <= most, "invalid_arguments", "a form's length");
        insist(inputs, "invalid_arguments", "a form's blocks");
        state.triggers.delete(trigger_id);
        const shown = { ...view, id: state.id("V") };
        opened(shown);
        return { view: shown };
      },
    },
    "usergroups.create": {
      scope: "usergroups:write",
      run({ name, handle, description }) {
        const people = [...state.users.keys()].map((id) => state.nameOf(id).toLowerCase());
        if ([...people, ...state.groups.map((group) => group.handle)].includes(handle)) {
          throw new Refusal("handle_already_exists");
        }
        state.groups.push({ id: state.id("S"), name, handle, description });
        return { usergroup: state.groups.at(-1) };
      },
    },
  };
}
