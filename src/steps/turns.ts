import { fenceAfter } from "../base/fences.ts";
import { NameIndex } from "../base/mentions.ts";
import { foldName } from "../base/names.ts";
import type { Face } from "../cast/cast.ts";

export interface Turn {
  speaker: Face;
  text: string;
}

export interface Voices {
  /** Those who were asked to speak. */
  speakers: Face[];
  /** Personas who were not. Their lines are dropped. */
  silent: string[];
  /** People and the host. The reply is cut at a line of theirs, since all that follows answers it. */
  people: string[];
  /** An unknown name with an icon is a new speaker. */
  walkOns?: boolean;
}

export interface Reading {
  turns: Turn[];
  /** The last turn may still grow. */
  growing: boolean;
  /** Words were dropped because they were not a speaker's own. */
  strayed: boolean;
}

type Owner = Face | "silent" | "person";

const ICON = String.raw`(?:[\p{Extended_Pictographic}\p{So}\p{Emoji_Modifier}\u200d\ufe0f]{1,16}|[#*\d]\ufe0f?\u20e3|:[\w+-]{1,40}:)`;
const LEAD = String.raw`^ {0,3}(?:#{1,4} )?[*_]{0,3}(${ICON})? ?[*_]{0,3}@?`;
const LABEL = new RegExp(
  String.raw`${LEAD}([^:：(*\n]{1,90}?) ?${ICON}?[*_]{0,3}(?: ?\([^)\n]{0,60}\))?[*_]{0,3}[:：](?:[*_]{1,3}(?=\s|$))? ?`,
  "u",
);
const HEADING = new RegExp(String.raw`^(?=#|\*\*)${LEAD.slice(1)}([^:：(*\n]{1,90}?)[*_]{0,3} *$`, "u");
const TAG = /^\s*<message\b[^>]*?from="()([^"]*)"[^>]*>/;
const UNFINISHED_LABEL = new RegExp(String.raw`${LEAD}([^(*]*)`, "u");

/** Makes the reader of a model's reply, which says whose words each part is. Nobody's words are rewritten. */
export function turnReader(voices: Voices): (reply: string, finished?: boolean) => Reading {
  const owners = new NameIndex<{ name: string; owner: Owner }>(
    [
      ...voices.silent.map((name) => ({ name, owner: "silent" as const })),
      ...voices.people.map((name) => ({ name, owner: "person" as const })),
      ...voices.speakers.map((speaker) => ({ name: speaker.name, owner: speaker })),
    ],
    ({ name }) => [name],
  );
  const alone = voices.speakers.length === 1 && !voices.walkOns ? voices.speakers[0] : undefined;

  function labelOf(line: string): { owner: Owner; rest: string } | undefined {
    const [label, icon, name = ""] = TAG.exec(line) ?? LABEL.exec(line) ?? HEADING.exec(line) ?? [];
    // A list item that starts with a name is about that name.
    if (label === undefined || /^\s*[-+*] /.test(line)) return undefined;
    const walksOn = voices.walkOns && icon && name.length <= 40;
    const owner =
      owners.exactly(name)?.owner ??
      (walksOn ? { code: `walk-on-${foldName(name)}`, name: name.trim(), icon } : undefined);
    return owner && { owner, rest: line.slice(label.length) };
  }

  function mayBecomeLabel(line: string): boolean {
    if (line.length > 160 || labelOf(line)) return false;
    const [, icon, name = ""] = UNFINISHED_LABEL.exec(line) ?? [];
    return (
      /^\s*[<:#]/.test(line) ||
      Boolean(icon && voices.walkOns) ||
      !/[\p{L}\p{N}]/u.test(name) ||
      owners.begins(name.replace(/\P{L}+$/u, ""))
    );
  }

  return (reply, finished = true) => {
    const lines = reply.replaceAll("\r\n", "\n").split("\n");
    if (!finished && mayBecomeLabel(lines.at(-1) ?? "")) lines.pop();

    const turns: Turn[] = alone ? [{ speaker: alone, text: "" }] : [];
    let current = turns[0];
    let strayed = false;
    let fence: string | undefined;
    for (const line of lines) {
      const label = fence === undefined ? labelOf(line) : undefined;
      if (typeof label?.owner === "string") {
        strayed = true;
        current = undefined;
        if (alone || label.owner === "person") break;
      } else if (label && label.owner.code !== current?.speaker.code) {
        current = { speaker: label.owner, text: "" };
        turns.push(current);
      }
      const words = label?.rest ?? (fence === undefined ? line.replace(/<\/message>\s*$/, "") : line);
      fence = fenceAfter(fence, words);
      if (current) current.text += `${words}\n`;
      else strayed ||= words.trim() !== "";
    }

    const spoken = turns.map((turn) => ({
      ...turn,
      text: turn.text
        .trim()
        .replace(/\n-{3,}$/, "")
        .trimEnd(),
    }));
    const isEmpty = ({ text }: Turn, index: number): boolean =>
      /^[\s*_([]*(?:pass[.\s*_)\]]*)?$/i.test(text) ||
      (!finished && index === spoken.length - 1 && "PASS".startsWith(text));
    const last = spoken.at(-1);
    return {
      turns: spoken.filter((turn, index) => !isEmpty(turn, index)),
      growing: !finished && current !== undefined && last !== undefined && !isEmpty(last, spoken.length - 1),
      strayed,
    };
  };
}
