import { fenceAfter } from "../../base/fences.ts";
import { NameIndex } from "../../base/mentions.ts";
import { foldName, spokenName } from "../../base/names.ts";
import type { Face } from "../../cast/cast.ts";
import { withoutPass } from "../../models/replies/pass.ts";
import { type Label, labelsIn, labelSoFar } from "./labels.ts";

export interface Turn {
  speaker: Face;
  text: string;
}

export interface Voices {
  /** Those who were asked to speak. */
  speakers: (Face & { title?: string })[];
  /** Personas who were not. Their lines are dropped. */
  silent: string[];
  /** People and the host. The reply is cut at a line of theirs, since all that follows answers it. */
  people: string[];
  /** An unknown name with an icon, at the head of a paragraph, is a new speaker. */
  walkOns?: boolean;
}

export interface ParsedReply {
  turns: Turn[];
  /** The last turn may still grow. */
  growing: boolean;
  /** Words were dropped because they were not a speaker's own. */
  droppedWords: boolean;
}

type Owner = Face | "silent" | "person";

const LONGEST_LABEL = 160;
/** These head the points of a list, and are nobody's face. */
const BULLET = /^[✅❌⚠👉💡📌✔✖❗❓➡]/u;
/** Some small models wrap a whole reply in a fence. */
const FENCED = /^```(?:text|markdown|md)?\n([^]*?)(?:\n```\s*)?$/;

/** Makes the reader of a model's reply, which says whose words each part is. Nobody's words are rewritten. */
export function turnReader(voices: Voices): (reply: string, finished?: boolean) => ParsedReply {
  const owners = new NameIndex<{ names: string[]; owner: Owner }>(
    [
      ...voices.silent.map((name) => ({ names: [name], owner: "silent" as const })),
      ...voices.people.map((name) => ({ names: [name], owner: "person" as const })),
      // The prompt heads a card with the name and the title, and a model may do the same.
      ...voices.speakers.map((owner) => ({
        names: [owner.name, spokenName(owner.name), `${owner.name}, ${owner.title ?? ""}`],
        owner,
      })),
    ],
    ({ names }) => names,
  );
  const alone = voices.speakers.length === 1 && !voices.walkOns ? voices.speakers[0] : undefined;

  function ownerOf({ name, icon }: Label, turns: Turn[], startsParagraph: boolean): Owner | undefined {
    const code = `walk-on-${foldName(name)}`;
    const walksOn = voices.walkOns && startsParagraph && icon && !BULLET.test(icon) && name.length <= 40;
    const known = owners.exactly(name)?.owner ?? turns.find(({ speaker }) => speaker.code === code)?.speaker;
    return known ?? (walksOn ? { code, name, icon } : undefined);
  }

  function mayBecomeLabel(line: string): boolean {
    if (line.length > LONGEST_LABEL || labelsIn(line).some(({ name, rest }) => rest && owners.exactly(name)))
      return false;
    const { name, icon } = labelSoFar(line);
    const letters = name.replace(/\P{L}+$/u, "");
    return (
      /^\s*[<:#]/.test(line) ||
      Boolean(icon && voices.walkOns && !line.includes(":")) ||
      !letters ||
      owners.begins(letters)
    );
  }

  return (reply, finished = true) => {
    const bare = reply.replaceAll("\r\n", "\n").trimStart();
    const lines = ((alone ? undefined : FENCED.exec(bare)?.[1]) ?? bare).split("\n");
    if (!finished && mayBecomeLabel(lines.at(-1) ?? "")) lines.pop();

    const turns: Turn[] = alone ? [{ speaker: alone, text: "" }] : [];
    let current = turns[0];
    let droppedWords = false;
    let fence: string | undefined;
    /** The reply's first label shows whether it heads turns with a weak form. */
    let weakLabels: boolean | undefined;
    for (const [index, line] of lines.entries()) {
      const [label] = (fence === undefined ? labelsIn(line) : []).flatMap((found) => {
        const owner = ownerOf(found, turns, !lines[index - 1]?.trim());
        const counts = !found.weak || (typeof owner === "object" && (weakLabels ?? !current?.text));
        return owner && counts ? { ...found, owner } : [];
      });
      weakLabels ??= label?.weak;
      if (typeof label?.owner === "string") {
        droppedWords = true;
        current = undefined;
        if (alone || label.owner === "person") break;
      } else if (label && label.owner.code !== current?.speaker.code) {
        current = { speaker: label.owner, text: "" };
        turns.push(current);
      }
      const words = label?.rest ?? (fence === undefined ? line.replace(/<\/message>\s*$/, "") : line);
      fence = fenceAfter(fence, words);
      if (current) current.text += `${words}\n`;
      else droppedWords ||= spokenPart(words, true) !== "";
    }

    const spoken = turns.map((turn) => ({
      ...turn,
      text: spokenPart(turn.text, finished || turn !== current),
    }));
    return {
      turns: spoken.filter(({ text }) => text),
      growing: !finished && current !== undefined && Boolean(spoken.at(-1)?.text),
      droppedWords,
    };
  };
}

/** A turn's words without the marks around them. Nothing, if it passes or may be about to. */
function spokenPart(written: string, complete: boolean): string {
  const text = withoutPass(
    written
      .trim()
      .replace(/\n-{3,}$/, "")
      .trimEnd(),
    complete,
  );
  return /^[\s*_([]*$/.test(text) ? "" : text;
}
