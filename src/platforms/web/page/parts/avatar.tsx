import type { VNode } from "preact";

const graphemes = new Intl.Segmenter();
const firstOf = (text: string): string => graphemes.segment(text).containing(0)?.segment ?? "";

/** The same name has the same colour everywhere. */
export function hueOf(name: string): Record<string, number> {
  let hash = 0;
  for (const character of name) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 9973;
  return { "--hue": (hash * 83) % 360 };
}

/** A persona's own picture is on another site, and the page fetches nothing from those. */
export function Avatar({ name, icon }: { name: string; icon?: string }): VNode {
  const emoji = icon && /^\P{ASCII}/u.test(icon);
  return (
    <span
      class={icon === undefined ? "avatar person" : "avatar"}
      style={hueOf(name)}
      aria-hidden="true"
      data-glyph={firstOf(emoji ? icon : name.toUpperCase())}
    />
  );
}

export const HostAvatar = (): VNode => (
  <span class="avatar host">
    <img src="/icon.svg" alt="" />
  </span>
);
