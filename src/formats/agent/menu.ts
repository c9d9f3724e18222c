import { foldName } from "../../base/names.ts";
import { shorten } from "../../base/wording.ts";
import type { MenuItem, Persona } from "../../cast/cast.ts";
import type { Button } from "../../log/entry.ts";
import type { Job } from "./turn.ts";

export const FINISH_BUTTON: Button = { label: "Write it up", command: "finish" };
export const MENU_BUTTON: Button = { label: "Menu", command: "menu" };

/** What a button's command leaves for a code. */
const LONGEST_CODE = 80;

export const menuOf = (persona: Persona | undefined): MenuItem[] => persona?.agent?.menu ?? [];

export const jobOf = ({ code, description, skill, prompt }: MenuItem): Job => ({
  title: description,
  code,
  skill,
  prompt,
});

/** The item with this code, or else the one that runs this skill. */
export function itemCalled(persona: Persona | undefined, name: string): MenuItem | undefined {
  const menu = menuOf(persona);
  const wanted = foldName(name);
  return (
    menu.find(({ code }) => foldName(code) === wanted) ??
    menu.find(({ skill }) => skill !== undefined && foldName(skill) === wanted)
  );
}

export const menuText = (persona: Persona): string =>
  menuOf(persona)
    .map(({ code, description }) => `- \`${code}\` ${shorten(description, 200)}`)
    .join("\n");

export const menuButtons = (persona: Persona): Button[] =>
  menuOf(persona)
    .filter(({ code }) => code.length <= LONGEST_CODE)
    .map(({ code, description }) => ({ label: shorten(description, 70), command: `skill ${code}` }));
