import { foldName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { promptFile } from "../../base/prompt-file.ts";
import { shorten } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import { isImpostor } from "../log/room.ts";
import { t } from "./lines.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

const ICONS = ["🎭", "🎩", "🦉", "🧭", "🕯️", "🦊", "🎲", "🔭", "🐙", "🌵", "🪶", "🧵"];

/** A persona made from a description such as "a tired CFO", with no model call. `seat` picks its icon. */
export function improvise(description: string, seat: number): Persona {
  const bare =
    description
      .replace(/^(?:an?|the) +/i, "")
      .replace(/[@#:`*_<>]/g, "")
      .split(/,| who | that /)[0] ?? "";
  const name = shorten(bare.charAt(0).toUpperCase() + bare.slice(1), 40);
  if (!foldName(name)) throw new Problem(t("persona.unnamed"));
  const persona = prompt("improvised", { description: shorten(description, 400) });
  return {
    code: `improvised-${foldName(name)}`,
    name,
    icon: ICONS[seat % ICONS.length] ?? "",
    title: "",
    persona,
    improvised: true,
  };
}

export function refuseImpostors(cast: Persona[], people: { name: string }[]): void {
  const impostor = cast.find(({ name, improvised }) => improvised && isImpostor(name, people));
  if (impostor) throw new Problem(t("persona.impostor", { name: impostor.name }));
}
