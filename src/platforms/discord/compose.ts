import { MessageFlags, type RawFile, type RESTPostAPIChannelMessageJSONBody } from "discord.js";
import type { Post } from "../../core/room/platform.ts";
import { isSnowflake } from "./api.ts";
import { buttonRows } from "./buttons.ts";
import { nameLine } from "./faces.ts";
import { toMarkup } from "./markup.ts";

/** Discord's 2,000, less the longest name line and mention that `compose` may put in front. */
const TEXT_LIMIT = 1880;

export const fits = (text: string): boolean =>
  text.length <= TEXT_LIMIT && toMarkup(text).length <= TEXT_LIMIT;

export interface Composed {
  body: RESTPostAPIChannelMessageJSONBody & { content: string };
  files: RawFile[];
}

/** A post as a request. With a `speaker`, their name heads it: leave that out when a webhook bears the name. */
export function compose({ text, speaker, buttons, documents = [], notify }: Omit<Post, "key">): Composed {
  const users = notify && isSnowflake(notify.id) ? [notify.id] : [];
  const markup = toMarkup(text);
  // Headings, quotes, lists and fences work only at the start of a line.
  const gap = /^[\p{L}@]/u.test(markup) ? " " : "\n";
  const words = [...users.map((id) => `<@${id}>`), markup].join(gap);
  const files = documents.map((document) => ({ name: document.name, data: Buffer.from(document.text) }));
  const components = buttonRows(buttons);
  return {
    body: {
      content: speaker ? `${nameLine(speaker)}\n${words}` : words,
      allowed_mentions: { parse: [], ...(users.length > 0 && { users }) },
      flags: MessageFlags.SuppressEmbeds,
      ...(components.length > 0 && { components }),
      ...(files.length > 0 && {
        attachments: files.map(({ name }, index) => ({ id: `${index}`, filename: name })),
      }),
    },
    files,
  };
}
