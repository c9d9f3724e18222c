import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Button } from "../../src/core/log/entry.ts";
import type { Channel, ChatEvent, ChatMessage, Draft, Sent } from "../../src/platforms/web/wire.ts";
import { type FakeChat, type FakeFile, type SeenPost, showUpdate, withFiles, type Spot } from "./chat.ts";

export interface WebChat extends FakeChat {
  /** Every draft, in order. */
  drafts: Draft[];
}

/** Calls the API of the web room at its printed address, and throws the server's one line if it refuses. */
export async function callWebRoom(address: string, method: string, path: string, body?: unknown) {
  const response = await fetch(apiUrl(address, path), { method, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(((await response.json()) as { problem: string }).problem);
  return response;
}

export function apiUrl(address: string, path: string) {
  const url = new URL(`/api${path}`, address);
  url.searchParams.set("token", new URL(address).searchParams.get("token")!);
  return url;
}

const ROLES: Record<string, string> = { Morgan: "&role=moderator" };
const as = (person: string, bot?: boolean) =>
  `as=${encodeURIComponent(person)}${bot ? "&role=bot" : (ROLES[person] ?? "")}`;
const encode = (files: FakeFile[] = []) =>
  files.map(({ name, bytes }) => ({ name, base64: Buffer.from(bytes).toString("base64") }));
const pathOf = ({ channel, thread }: Spot) => `/channels/${channel}${thread ? `/threads/${thread}` : ""}`;
const cannot = (what: string) => () => {
  throw new Error(`The web room is its own chat service, so it has no ${what}.`);
};

/**
 * People at the web room, through its HTTP API. `address` gives the running bot's address, or nothing while
 * there is none; it is asked again whenever the connection is lost, so the bot may start later and restart.
 */
export function connectWebRoom(address: () => string | undefined): WebChat {
  const closing = new AbortController();
  const seen = new Set<string>();
  const buttons = new Map<string, Button[]>();
  const messages = new Map<string, ChatMessage>();
  let listeningTo: string | undefined;
  let channels = 0;
  let handled = -1;

  async function ask<T>(method: string, path: string, body?: unknown): Promise<T> {
    // A note is sent only to those who are listening.
    while (!listeningTo || listeningTo !== address()) await sleep(5, undefined, { signal: closing.signal });
    return (await callWebRoom(listeningTo, method, path, body)).json() as Promise<T>;
  }

  function show(post: Omit<SeenPost, "buttons" | "unfurls" | "updates">, its: Button[] = []) {
    seen.add(post.id);
    buttons.set(post.id, its);
    chat.posts.push({ ...post, buttons: its.map((button) => button.label), unfurls: false, updates: 0 });
  }

  /** A first message also changes with each reply, which is no update. */
  function seeUpdate({ id, text, edited, buttons: its = [] }: ChatMessage) {
    const post = edited && chat.posts.find((each) => each.id === id);
    if (!post || (post.text === text && isDeepStrictEqual(buttons.get(id), its))) return;
    buttons.set(id, its);
    showUpdate(chat.posts, { id, text, buttons: its.map(({ label }) => label), pings: [], unfurls: false });
  }

  async function see(at: string, message: ChatMessage) {
    const { id, channel, thread, speaker, text, notify, files } = message;
    messages.set(id, message);
    seeUpdate(message);
    if (message.author || message.deleted || seen.has(id)) return;
    const read = async (index: number) =>
      (await callWebRoom(at, "GET", `${pathOf(message)}/messages/${id}/files/${index}`)).text();
    const attached = withFiles(
      await Promise.all(files.map(async ({ name }, index) => ({ name, text: await read(index) }))),
    );
    const face = { speaker: speaker?.name ?? "Party", icon: speaker?.icon };
    const spot = { channel, thread: id === thread ? undefined : thread };
    show(
      { id, ...spot, ...face, text, ...attached, pings: notify ? [notify.name] : [], at: message.at },
      message.buttons,
    );
  }

  async function catchUp(at: string) {
    const get = async <T>(path: string) => (await callWebRoom(at, "GET", path)).json() as Promise<T>;
    const missed: ChatMessage[] = [];
    for (const { id } of (await get<{ channels: Channel[] }>("/home")).channels) {
      for (const head of await get<ChatMessage[]>(`/channels/${id}/threads?last=10000`)) {
        missed.push(...(await get<ChatMessage[]>(pathOf(head))));
      }
    }
    for (const message of missed.sort((a, b) => Number(a.id) - Number(b.id))) await see(at, message);
    listeningTo = at;
  }

  async function handle(at: string, event: ChatEvent) {
    if (event.type === "hello") await catchUp(at);
    if (event.type === "posted") await see(at, event.message);
    if (event.type === "changed") seeUpdate(event.message);
    if (event.type === "draft") chat.drafts.push(event.draft);
    if (event.type === "heard") chat.acknowledged.push({ channel: event.channel, thread: event.thread });
    if (event.type === "thinking") chat.thinking!.push(event.names.join(" and "));
    if (event.type === "note") {
      const { onlyFor, document, ...note } = event.note;
      show(
        {
          ...note,
          speaker: "Party",
          ...withFiles(document ? [document] : []),
          pings: [],
          onlyFor: onlyFor.name,
        },
        note.buttons,
      );
    }
  }

  async function* eventsAt(at: string) {
    const response = await fetch(apiUrl(at, "/events"), { signal: closing.signal });
    let unread = "";
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
      const events = (unread + chunk).split("\n\n");
      unread = events.pop()!;
      for (const event of events) {
        const [data, id] = event.split("\nid: ");
        yield { event: JSON.parse(data!.slice("data: ".length)) as ChatEvent, id: Number(id) };
      }
    }
  }

  async function follow(at: string) {
    for await (const { event, id } of eventsAt(at)) {
      await handle(at, event);
      handled = id;
    }
  }

  const following = (async () => {
    while (!closing.signal.aborted) {
      const at = address();
      // It fails whenever the bot stops, and is tried again.
      if (at) await follow(at).catch(() => {});
      listeningTo = undefined;
      handled = -1;
      await sleep(10);
    }
  })();

  const chat: WebChat = {
    platform: "web",
    env: { PARTY_WEB_PORT: "0" },
    posts: [],
    drafts: [],
    acknowledged: [],
    thinking: [],
    violations: [],
    async channel(options) {
      if (options?.direct || options?.shared) cannot("direct or shared channels")();
      return (await ask<Channel>("POST", "/channels", { name: `channel-${++channels}` })).id;
    },
    async command({ channel, thread }, person, text, files) {
      await ask("POST", `/channels/${channel}/messages?${as(person)}`, {
        thread,
        text: `/party ${text}`,
        files: encode(files),
      });
    },
    async say({ channel, thread }, person, typed, { files, replyTo, bot } = {}) {
      const mentions = [...typed.matchAll(/<@([^>]+)>/g)].map(([, name]) => name);
      const text = typed.replace(/<(@[^>]+)>/g, "$1");
      const body = { thread, text, mentions, replyTo, files: encode(files) };
      const id = (await ask<Sent>("POST", `/channels/${channel}/messages?${as(person, bot)}`, body)).id!;
      messages.set(id, {
        id,
        channel,
        thread: thread ?? id,
        author: { id: person, name: person },
        text,
        files: [],
        at: 0,
      });
      return id;
    },
    async press(post, label, person, typed) {
      const button = buttons.get(post.id)?.find((candidate) => candidate.label === label);
      if (!button) throw new Error(`The post has no button "${label}", only: ${post.buttons.join(", ")}`);
      // As on the page, a button under a thread's first message acts in that thread.
      const thread = post.thread ?? (post.onlyFor ? undefined : post.id);
      await chat.command(
        { channel: post.channel, thread },
        person,
        typed ? `${button.command} ${typed}` : button.command,
      );
      const { ask: question, draft: text = "", most } = button;
      return question ? { title: label, label: question, text, most } : undefined;
    },
    async edit(id, text) {
      const message = messages.get(id)!;
      await ask("PUT", `${pathOf(message)}/messages/${id}?${as(message.author!.name)}`, { text });
    },
    remove: (id) => ask("DELETE", `${pathOf(messages.get(id)!)}/messages/${id}`),
    destroy: (spot) => ask("DELETE", pathOf(spot)),
    async flush() {
      const at = address();
      if (!at) return false;
      // A new connection's greeting has the number of the latest event.
      for await (const { id } of eventsAt(at)) {
        while (listeningTo === at && handled < id) await sleep(1);
        break;
      }
      return listeningTo === at;
    },
    shortcut: cannot("message shortcut"),
    redeliver: cannot("repeated events"),
    failNextPost: cannot("network to fail"),
    dropConnection: cannot("connection to drop"),
    async close() {
      closing.abort();
      await following;
    },
  };
  return chat;
}
