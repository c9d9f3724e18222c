import { shorten } from "../../base/wording.ts";
import { type Face, labelOf } from "../../cast/cast.ts";
import { t } from "./lines.ts";

const TWEMOJI = "https://cdn.jsdelivr.net/gh/jdecked/twemoji@17.0.2/assets/72x72";
const EMOJI = /^\p{Extended_Pictographic}|^\p{Regional_Indicator}{2}|\u20e3$/u;
const HAIR_SPACE = "\u200a";
const graphemes = new Intl.Segmenter();

/** The persona's name as a webhook may bear it. A hair space breaks up the words that Discord reserves. */
export function usernameOf(face: Face): string {
  const visible = face.name.replace(/[\p{Cc}\p{Cs}]/gu, " ").replace(/(?!\u200d)\p{Cf}/gu, "");
  const name = shorten(visible.replaceAll("`", "'"), 64) || t("unnamedPersona");
  return name
    .replace(/c(?=lyde)|d(?=iscord)|^e(?=veryone$)|^h(?=ere$)/gi, `$&${HAIR_SPACE}`)
    .replace(/^.$/, "$&.");
}

/** Heads a persona's words where the bot itself must post them. */
export const nameLine = (face: Face): string =>
  `**${shorten(labelOf(face), 40).replace(/[\\*_~`|<@[]/g, "\\$&")}**`;

export function avatarOf(face: Face): string | undefined {
  if (face.avatar && face.avatar.length <= 2048) return face.avatar;
  const emoji = graphemes.segment(face.icon.trim()).containing(0)?.segment ?? "";
  if (!EMOJI.test(emoji)) return undefined;
  // Twemoji names a file without variation selectors, except in joined emoji other than 👁️‍🗨️.
  const keepsSelectors = emoji.includes("\u200d") && !emoji.startsWith("👁");
  const points = Array.from(keepsSelectors ? emoji : emoji.replaceAll("\ufe0f", ""), (point) =>
    point.codePointAt(0)?.toString(16),
  );
  return `${TWEMOJI}/${points.join("-")}.png`;
}
