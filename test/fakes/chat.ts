// What every fake chat service offers a scenario, so that one suite runs on all of them.
// People are named by strings; "Sam" and "Lee" are members, and "Morgan" is a moderator.

export interface FakeFile {
  name: string;
  bytes: Uint8Array | string;
}

export interface Spot {
  channel: string;
  thread?: string;
}

interface SeenFile {
  name: string;
  text: string;
}

export const withFiles = (files: SeenFile[]) => (files.length > 0 ? { file: files[0], files } : {});

export const keepsakeIn = ({ files }: SeenPost) => files?.find(({ name }) => name.endsWith(".html"));

export interface SeenPost extends Spot {
  id: string;
  /** The persona's name, or "Party" for the host. */
  speaker: string;
  /** What the platform shows as the avatar: an emoji code or an address. */
  icon?: string;
  /** As a reader sees it: Markdown, with the platform's escaping undone. */
  text: string;
  buttons: string[];
  /** The first of `files`. */
  file?: SeenFile;
  files?: SeenFile[];
  /** Whom the real service would notify: people's names, role ids or "everyone". */
  pings: string[];
  /** The real service would fetch a preview of a link in it. */
  unfurls: boolean;
  /** Set on an answer that only this person sees. */
  onlyFor?: string;
  at: number;
  /** How often the bot has replaced `text` and `buttons`, which are the current ones. The web room counts only real changes. */
  updates: number;
}

/** Shows a post as it is after an update. It changes in place, so a test that holds it sees that. */
export function showUpdate(
  posts: SeenPost[],
  now: Pick<SeenPost, "id" | "text" | "buttons" | "pings" | "unfurls">,
) {
  const post = posts.find(({ id }) => id === now.id)!;
  const { text, buttons, unfurls } = now;
  Object.assign(post, {
    text,
    buttons,
    unfurls,
    pings: [...post.pings, ...now.pings],
    updates: post.updates + 1,
  });
}

export interface SeenForm {
  title: string;
  label: string;
  /** What it opens with. */
  text: string;
  /** The most characters that it lets a person send. */
  most?: number;
}

export type Fault =
  | "rate-limit"
  /** Fails with a server error before the post is stored. */
  | "server-error"
  /** Stores the post and then drops the connection. */
  | "accept-then-drop";

export interface FakeChat {
  platform: string;
  /** The settings that point the bot at this fake. */
  env: Record<string, string>;
  /** Everything that the bot posted, in order. */
  posts: SeenPost[];
  /** Reactions and typing signs. */
  acknowledged: Spot[];
  /** Each thinking sign's names, or nothing where it was taken down. Discord has only its typing sign. */
  thinking?: string[];
  /** Requests that the real service would refuse as malformed. A test ends with none. */
  violations: string[];
  channel(options?: { private?: boolean; shared?: boolean; direct?: string }): Promise<string>;
  /** `/party text`. */
  command(spot: Spot, person: string, text: string, files?: FakeFile[]): Promise<void>;
  /**
   * Resolves to the message's id. `@Party` becomes a real mention of the bot, and `<@Lee>` one of Lee.
   * A thread's id is that of its first message, and saying something under any message starts its thread.
   * While the bot is not connected, the message reaches the history only.
   */
  say(
    spot: Spot,
    person: string,
    text: string,
    more?: { files?: FakeFile[]; replyTo?: string; bot?: boolean },
  ): Promise<string>;
  /** `typed` is what the person then writes in the button's form. Resolves to that form as it opened. */
  press(post: SeenPost, label: string, person: string, typed?: string): Promise<SeenForm | undefined>;
  /** The message shortcut, on a thread's message. */
  shortcut(messageId: string, person: string): Promise<void>;
  edit(messageId: string, text: string): Promise<void>;
  remove(messageId: string): Promise<void>;
  /** Deletes a thread, or with none the channel. */
  destroy(spot: Spot): Promise<void>;
  /** Waits until nothing is on the wire between the bot and this fake. False if the bot is not connected. */
  flush(): Promise<boolean>;
  /** Delivers a message's event once more. */
  redeliver(messageId: string): Promise<void>;
  /** The bot's next post meets this fault. */
  failNextPost(fault: Fault): void;
  /** Drops the bot's connection, losing the events until it is back. */
  dropConnection(): void;
  close(): Promise<void>;
}
