import { foldName } from "../../base/names.ts";
import { shorten } from "../../base/wording.ts";
import type { MenuItem, Persona } from "../../cast/cast.ts";
import { shownWords } from "../../cast/shown-words.ts";
import type { Button } from "../../core/log/entry.ts";
import { t } from "./lines.ts";
import type { Activity } from "./turn.ts";

export const finishButton = (): Button => ({ label: t("finishButton"), command: "finish" });
export const menuButton = (): Button => ({ label: t("menuButton"), command: "menu" });

const LONGEST_COMMAND = 90;

export const menuOf = (persona: Persona): MenuItem[] => persona.agent?.menu ?? [];

export const activityOf = ({ code, description, skill, prompt }: MenuItem): Activity => ({
  title: description,
  code,
  skill,
  prompt,
});

/** The first of these personas to have an item with this code, or one that runs this skill. */
export function findItem(personas: Persona[], name: string): { owner: Persona; item: MenuItem } | undefined {
  const wanted = foldName(name);
  for (const owner of personas) {
    const menu = menuOf(owner);
    const item =
      menu.find(({ code }) => foldName(code) === wanted) ??
      menu.find(({ skill }) => skill !== undefined && foldName(skill) === wanted);
    if (item) return { owner, item };
  }
  return undefined;
}

export const menuText = (persona: Persona): string =>
  menuOf(persona)
    .map(({ code, description }) => `- \`${code}\` ${shorten(shownWords(description), 200)}`)
    .join("\n");

/** Two agents may share a code, so a button names the skill where it can. It then works in any room, later too. */
export const menuButtons = (persona: Persona): Button[] =>
  menuOf(persona)
    .map(({ code, description, skill, prompt }) => ({
      label: shorten(shownWords(description), 70),
      command: `skill ${skill && !prompt ? skill : code}`,
    }))
    .filter(({ command }) => command.length <= LONGEST_COMMAND);
