// PluralKit deletes a person's message and posts it again, through a webhook, under the name they chose.
import type { APIMessage } from "discord.js";
import type { Person } from "../../base/place.ts";

export const PLURALKIT_ID = "466378653216014359";

/** How long an original waits for its repost. */
const HOLD_MS = 2000;

export const isRepost = (message: APIMessage): boolean =>
  message.webhook_id !== undefined && message.application_id === PLURALKIT_ID;

export const isPluralKitCommandOrAnswer = (message: APIMessage): boolean =>
  message.author.id === PLURALKIT_ID || /^pk[;!]/i.test(message.content);

/** All reposts in a channel share the webhook's id, so the name must tell people apart. */
export const repostAuthor = ({ author }: APIMessage): Person => ({
  id: `pk-${Buffer.from(author.username).toString("base64url")}`,
  name: author.username,
});

/** A webhook cannot reply, so a repost links to the message in an embed. */
export const repostReplyTo = (message: APIMessage): string | undefined =>
  isRepost(message)
    ? /discord\.com\/channels\/\d+\/\d+\/(\d+)\)/.exec(message.embeds[0]?.description ?? "")?.[1]
    : undefined;

/** Messages that PluralKit may be about to replace. */
export class ProxyableMessages {
  readonly #held = new Map<string, { message: APIMessage; settle(isKept: boolean): void }>();

  /** False if PluralKit replaces the message. It waits only in a server that has PluralKit. */
  async isKept(message: APIMessage, hasPluralKit: Promise<boolean>): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const outcome = new Promise<boolean>((settle) => {
      this.#held.set(message.id, { message, settle });
      timer = setTimeout(settle, HOLD_MS, true).unref();
    });
    const isKept = !(await hasPluralKit) || (await outcome);
    clearTimeout(timer);
    this.#held.delete(message.id);
    return isKept;
  }

  /** The repost comes before the deletion, and is the original less the tags that chose the name. */
  reposted(repost: APIMessage): void {
    const isOriginal = ({ channel_id, content, attachments }: APIMessage): boolean =>
      channel_id === repost.channel_id &&
      content.includes(repost.content) &&
      attachments.length === repost.attachments.length;
    [...this.#held.values()].findLast(({ message }) => isOriginal(message))?.settle(false);
  }

  deleted(id: string): void {
    this.#held.get(id)?.settle(false);
  }
}
