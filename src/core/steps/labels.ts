// The ways in which models head a speaker's words.

const ICON = String.raw`(?:[\p{Extended_Pictographic}\p{So}\p{Emoji_Modifier}\u200d\ufe0f]{1,16}|[#*\d]\ufe0f?\u20e3|:[\w+-]{1,40}:)`;
const BOLD = "[*_]{0,3}";
const LEAD = String.raw`^ {0,3}(?<item>(?:[-+*]|\d{1,2}[.)]) )?(?:#{1,4} )?${BOLD}(?<icon>${ICON})? ?${BOLD}\[?(?<at>@)?`;
const NAME = String.raw`(?<name>[^:：(*\]\n]{1,90}?)`;
/** A title or a listener after the name: `(PM)`, `→ Mary`. */
const ASIDE = String.raw`(?: ?\([^)\n]{0,60}\)| (?:→|->|to) [^:：\s]{1,30})?`;

const FORMS = [
  /^\s*<message\b[^>]*?from="(?<name>[^"]*)"[^>]*>/,
  new RegExp(String.raw`${LEAD}${NAME}\]? ?${ICON}?${BOLD}${ASIDE}${BOLD}[:：](?:[*_]{1,3}(?=\s|$))? ?`, "u"),
  new RegExp(String.raw`^(?=.{0,20}\*\*)${LEAD.slice(1)}${NAME}\*\* [—–-] `, "u"),
  new RegExp(String.raw`^(?=#|\*\*)${LEAD.slice(1)}${NAME}${BOLD} *$`, "u"),
];
const UNFINISHED = new RegExp(String.raw`${LEAD}(?<name>[^(*\]]*)`, "u");

export interface Label {
  name: string;
  icon?: string;
  /** Written as `@Name:` or as a list item, which is also how one talks to someone or about them. */
  weak: boolean;
  rest: string;
}

/** Each way in which the start of a line can be read as a label. */
export function labelsIn(line: string): Label[] {
  return FORMS.flatMap((form) => {
    const match = form.exec(line);
    const { name = "", icon, item, at } = match?.groups ?? {};
    return match
      ? { name: name.trim(), icon, weak: Boolean(item ?? at), rest: line.slice(match[0].length) }
      : [];
  });
}

/** What a line that is still being written holds of a label so far. */
export function labelSoFar(line: string): Pick<Label, "name" | "icon"> {
  const { name = "", icon } = UNFINISHED.exec(line)?.groups ?? {};
  return { name, icon };
}
