import { emojiData } from "slack-to-html/emoji";

let tables: { names: Map<string, string>; glyphs: Map<string, string> } | undefined;

/** Without skin tones and variation selectors. */
const bare = (glyph: string): string => glyph.replace(/\ufe0f|\p{Emoji_Modifier}/gu, "");

// This package has Slack's own names. GitHub's, which most others hold, differ for many emoji.
function load(): NonNullable<typeof tables> {
  if (tables) return tables;
  tables = { names: new Map(), glyphs: new Map() };
  for (const [name, unified] of Object.entries(emojiData)) {
    const glyph = String.fromCodePoint(...unified.split("-").map((point) => parseInt(point, 16)));
    if (!tables.names.has(bare(glyph))) tables.names.set(bare(glyph), name);
    tables.glyphs.set(name, glyph);
  }
  return tables;
}

/** `:owl:` for 🦉. A code is kept, since it may name one of the workspace's own emoji. */
export function emojiCode(icon: string): string | undefined {
  if (/^:[\w+'-]+:$/.test(icon)) return icon;
  const name = bare(icon) && load().names.get(bare(icon.trim()));
  return name ? `:${name}:` : undefined;
}

/** Slack sends every emoji as its code. */
export const restoreEmoji = (text: string): string =>
  text.replace(
    /(?<![a-z\d]):([\w+-]{1,60}):(?![a-z\d])/gi,
    (code, name: string) => load().glyphs.get(name) ?? code,
  );
