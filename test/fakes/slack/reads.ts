import {
  BOT,
  ENTERPRISE,
  insist,
  isReply,
  Refusal,
  TEAM,
  type Channel,
  type State,
  type Wire,
} from "./state.ts";
import type { Methods } from "./writes.ts";

/** Slack may send fewer than were asked for, so a caller has to follow the cursor. */
const PAGE_SIZE = 50;

function page(messages: Wire[], args: Wire, first: Wire[] = []) {
  insist(Number(args.limit ?? 100) <= 1000, "invalid_limit", "a page of more than 1,000");
  insist(/^(\d+(\.\d{1,6})?)?$/.test(args.oldest ?? ""), "invalid_ts_oldest", `oldest=${args.oldest}`);
  const later = messages.filter((message) => Number(message.ts) > Number(args.oldest ?? 0));
  const start = args.cursor ? later.findIndex((message) => btoa(message.ts) === args.cursor) : 0;
  if (start < 0) throw new Refusal("invalid_cursor");
  const end = start + Math.min(Number(args.limit ?? 100), PAGE_SIZE);
  return {
    messages: [...first, ...later.slice(start, end)].map((message) =>
      args.include_all_metadata === "true" ? message : { ...message, metadata: undefined },
    ),
    has_more: end < later.length,
    response_metadata: { next_cursor: later[end] ? btoa(later[end].ts) : "" },
  };
}

export function readMethods(state: State): Methods {
  const describe = ({ id, ...channel }: Channel) =>
    channel.direct
      ? { id, is_im: true, user: state.userId(channel.direct) }
      : {
          id,
          is_im: false,
          is_member: channel.member,
          is_private: Boolean(channel.private),
          is_ext_shared: Boolean(channel.shared),
          creator: state.userId(channel.creator ?? "Morgan"),
        };

  return {
    "auth.test": {
      run: () => ({
        url: "https://example.slack.com/",
        team_id: TEAM,
        user_id: BOT.user,
        bot_id: BOT.id,
        ...(state.inGrid && { enterprise_id: ENTERPRISE }),
      }),
    },
    "users.info": {
      scope: "users:read",
      run({ user }) {
        if (!state.users.has(user)) throw new Refusal("user_not_found");
        return { user: state.users.get(user) };
      },
    },
    "users.list": { scope: "users:read", run: () => ({ members: [...state.users.values()] }) },
    "conversations.members": {
      run: ({ channel }) => {
        const { direct } = state.visible(channel, "read");
        return { members: direct ? [state.userId(direct)] : [...state.users.keys()] };
      },
    },
    "usergroups.list": { scope: "usergroups:read", run: () => ({ usergroups: state.groups }) },
    "files.info": {
      scope: "files:read",
      run({ file }) {
        if (!state.files.has(file)) throw new Refusal("file_not_found");
        return { file: state.files.get(file)?.wire };
      },
    },
    "conversations.info": {
      run({ channel: id, include_locale }) {
        const channel = state.visible(id, "read");
        const locale = include_locale === "true" ? (channel.locale ?? "en-US") : undefined;
        return { channel: { ...describe(channel), locale } };
      },
    },
    "conversations.join": {
      scope: "channels:join",
      run: ({ channel }) => ({ channel: describe(Object.assign(state.visible(channel), { member: true })) }),
    },
    "conversations.open": {
      scope: "im:write",
      run({ users }) {
        const direct = state.nameOf(users);
        const known = [...state.channels.values()].findLast((each) => each.direct === direct && each.member);
        const channel = known ?? { id: state.id("D"), direct, member: true, messages: [] };
        state.channels.set(channel.id, channel);
        return { channel: { id: channel.id } };
      },
    },
    "conversations.history": {
      run(args) {
        const { messages } = state.joined(args.channel, "history");
        const shown = messages.filter((each) => !isReply(each) || each.subtype === "thread_broadcast");
        return page(shown.reverse(), args);
      },
    },
    "conversations.replies": {
      run(args) {
        const { messages } = state.joined(args.channel, "history");
        const root = messages.find((each) => each.ts === args.ts);
        if (!root) throw new Refusal("thread_not_found");
        const replies = messages.filter((each) => isReply(each) && each.thread_ts === args.ts);
        return page(replies, args, [root]);
      },
    },
  };
}
