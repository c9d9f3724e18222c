import type { Person } from "../../base/place.ts";
import type { Directory } from "./directory.ts";
import { restoreEmoji } from "./emoji.ts";

const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>/g;
// A fence behind a diff's `+`, `-` or space belongs to the file that was changed.
const CODE = /(```(?<!^[ +-]+```)[^]*?```(?<!^[ +-]+```)|`[^`\n]+`)/m;

/** Turns Slack's markup into Markdown. Emphasis stays as typed, since pasted code is full of its marks. */
export async function readText(
  markup: string,
  directory: Directory,
): Promise<{ text: string; mentions: string[]; mentioned?: Person[] }> {
  const targets = new Set(Array.from(markup.matchAll(TOKEN), ([, target = ""]) => target));
  const mentioned = new Map(
    await Promise.all([...targets].map(async (target) => [target, await directory.mention(target)] as const)),
  );

  const readTokens = (piece: string, inCode: boolean): string =>
    piece.replace(TOKEN, (_, target: string, label: string | undefined, at: number) => {
      const mention = mentioned.get(target);
      if (mention) return `@${mention.name}`;
      if (target.startsWith("#")) return `#${label || target.slice(1)}`;
      if (target.startsWith("!")) return label ?? `@${target.slice(1)}`;
      if (!label) return target;
      // Slack makes a link of anything like an address, such as `main.py` or the path in an import.
      if (["http://", "mailto:", "tel:"].some((scheme) => target === scheme + label)) {
        const standsAlone = !inCode && /[\s(]/.test(piece[at - 1] ?? " ");
        return standsAlone && label.includes("/") ? target : label;
      }
      if (isShortFor(label, target)) return target;
      return inCode ? label : `[${label}](${target})`;
    });

  const text = markup
    .split(CODE)
    .map((piece, index) =>
      index % 2 ? fence(readTokens(piece, true)) : readTokens(restoreEmoji(piece), false),
    )
    .reduce((before, piece, index, all) => before + lineBreak(all[index - 1] ?? "", piece) + piece)
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
  const people = [...mentioned.values()].flatMap((mention) => (mention?.people ? mention.name : []));
  const users = [...mentioned].flatMap(([target, mention]) =>
    mention?.people && target.startsWith("@") ? { id: target.slice(1), name: mention.name } : [],
  );
  return { text, mentions: [...new Set(people)], ...(users.length > 0 && { mentioned: users }) };
}

const withoutScheme = (address: string): string => address.replace(/^https?:\/\/(?:www\.)?|^www\./, "");

/** Slack shows a pasted link without its scheme or query, and cuts a long one at an ellipsis. */
function isShortFor(label: string, address: string): boolean {
  const [start = ""] = withoutScheme(label).split(/\[?…/);
  return /[./]/.test(start) && withoutScheme(address).startsWith(start);
}

// Slack puts a block's fences against its text; Markdown needs them on lines of their own.
function fence(code: string): string {
  if (!code.startsWith("```")) return code;
  const body = code.slice(3, -3);
  return `\`\`\`${/^[\w+#-]*\n/.test(body) ? "" : "\n"}${body}${body.endsWith("\n") ? "" : "\n"}\`\`\``;
}

function lineBreak(before: string, after: string): string {
  const atFence = before.endsWith("\n```") || /^```[\w+#-]*\n/.test(after);
  return atFence && before && after && !before.endsWith("\n") && !after.startsWith("\n") ? "\n" : "";
}
