import type { types } from "@slack/bolt";
import { language } from "../../base/catalogue.ts";
import { shorten } from "../../base/wording.ts";
import type { Face } from "../../cast/cast.ts";
import type { Post } from "../../core/room/platform.ts";
import { holdDraft } from "../forms.ts";
import { emojiCode } from "./emoji.ts";
import { plain, toRichText, wordsIn } from "./rich-text.ts";

/** Slack may break longer text into several messages. */
const MAX_TEXT = 4000;
const ROOM_FOR_MENTION = 100;

const escape = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const fits = (text: string): boolean =>
  text.length <= MAX_TEXT && escape(text).length <= MAX_TEXT - ROOM_FOR_MENTION;

export const label = (text: string, length: number): types.PlainTextElement => ({
  type: "plain_text",
  text: shorten(text, length) || "…",
});

export interface Threads {
  thread?: string;
  /** The thread again, if it has replies: Slack shows no private answer in one that has none. */
  shownThread?: string;
}

export interface Content {
  text: string;
  blocks: types.KnownBlock[];
  parse: "none";
}

/** A private answer's buttons carry its thread, because Slack does not say where they were pressed. */
export function contentOf(
  post: Omit<Post, "key">,
  { thread, shownThread }: Threads = {},
  render = toRichText,
): Content {
  const parts = render(post.text);
  let text = escape(wordsIn(parts));
  if (post.notify) {
    const mention = [{ type: "user" as const, user_id: post.notify.id }, plain(" ")];
    if (parts[0]?.type === "rich_text_section") parts[0].elements.unshift(...mention);
    else parts.unshift({ type: "rich_text_section", elements: mention });
    text = `<@${post.notify.id}> ${text}`;
  }
  const blocks: types.KnownBlock[] = parts.length > 0 ? [{ type: "rich_text", elements: parts }] : [];
  if (post.buttons?.length) {
    const elements = post.buttons.map((button, index) => ({
      type: "button" as const,
      action_id: `button-${index}`,
      text: label(button.label, 75),
      value: JSON.stringify({
        ...button,
        draft: holdDraft(button.draft),
        thread,
        shownThread,
        language: button.ask && language(),
      }),
    }));
    blocks.push({ type: "actions", elements });
  }
  return { text: text.length > MAX_TEXT ? shorten(text, MAX_TEXT) : text || "…", blocks, parse: "none" };
}

type Identity = { username?: string } & ({ icon_url: string } | { icon_emoji?: string });

export function identityOf(face: Face | undefined): Identity {
  if (!face) return {};
  const username = shorten(face.name, 80);
  return face.avatar ? { username, icon_url: face.avatar } : { username, icon_emoji: emojiCode(face.icon) };
}
