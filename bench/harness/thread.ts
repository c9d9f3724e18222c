import type { FakeChat, FakeFile, SeenPost } from "../../test/fakes/chat.ts";
import { remark } from "../inputs/prose.ts";
import { range, until } from "./measuring.ts";

export type Wanted = RegExp | ((post: SeenPost) => unknown);

export const byPersona = ({ speaker }: SeenPost): boolean => speaker !== "Party";
export const fileNamed =
  (ending: string) =>
  ({ files }: SeenPost): boolean | undefined =>
    files?.some(({ name }) => name.endsWith(ending));

/** One thread as a person sees it. Each action starts the clock, and `posts` waits for what follows it. */
export class Thread {
  readonly chat: FakeChat;
  readonly channel: string;
  thread: string | undefined;
  /** When the person last acted. */
  actedAt = 0;
  #readUpTo = 0;
  #since: SeenPost[] = [];

  constructor(chat: FakeChat, channel: string) {
    this.chat = chat;
    this.channel = channel;
  }

  /** In a channel of its own, so that no other thread uses up its pacing. */
  static async in(chat: FakeChat): Promise<Thread> {
    return new Thread(chat, await chat.channel());
  }

  /** `/party words`. The host's answer starts the thread. */
  async command(words: string, files?: FakeFile[]): Promise<void> {
    this.#act();
    await this.chat.command({ channel: this.channel }, "Sam", words, files);
    const [opener] = await this.posts(1, () => true);
    this.thread = opener.thread ?? opener.id;
  }

  /** Opens a room with The Team, in which Mary has answered one question. */
  async openRoom(mode = "session"): Promise<this> {
    await this.command(`team --mode ${mode}`);
    await this.say(`@Mary ${remark(this.channel)}`);
    await this.posts(1, byPersona);
    return this;
  }

  /** The first message starts the thread. */
  async say(text: string, files?: FakeFile[], person = "Sam"): Promise<void> {
    this.#act();
    const id = await this.chat.say({ channel: this.channel, thread: this.thread }, person, text, { files });
    this.thread ??= id;
  }

  /** Two people talk to each other, which calls no persona. */
  async chatter(count: number): Promise<void> {
    for (const at of range(count)) {
      const [from, to] = at % 2 === 0 ? ["Lee", "Sam"] : ["Sam", "Lee"];
      await this.say(`<@${to}> ${remark(`chatter ${at}`)}`, [], from);
    }
  }

  async press(label: string): Promise<void> {
    const [post] = await this.posts(1, ({ buttons }) => buttons.includes(label));
    this.#act();
    await this.chat.press(post, label, "Sam");
  }

  /** The first `count` posts that match, of those since the last action. */
  async posts(count: number, wanted: Wanted): Promise<SeenPost[]> {
    const matches = wanted instanceof RegExp ? ({ text }: SeenPost) => wanted.test(text) : wanted;
    return until(`${count} of ${String(wanted)} on ${this.chat.platform}`, () => {
      this.#since.push(
        ...this.chat.posts.slice(this.#readUpTo).filter((post) => post.channel === this.channel),
      );
      this.#readUpTo = this.chat.posts.length;
      const found = this.#since.filter(matches);
      return found.length >= count && found.slice(0, count);
    }).catch((error: Error) => {
      const seen = this.#since.map(({ speaker, text }) => `${speaker}: ${text.slice(0, 300)}`);
      throw new Error([error.message, ...seen].join("\n"));
    });
  }

  /** From the last action to the last of those posts. */
  async msUntil(count: number, wanted: Wanted): Promise<number> {
    return Math.max(...(await this.posts(count, wanted)).map(({ at }) => at)) - this.actedAt;
  }

  #act(): void {
    this.#since = [];
    this.#readUpTo = this.chat.posts.length;
    this.actedAt = Date.now();
  }
}
