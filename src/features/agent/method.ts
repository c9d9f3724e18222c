import { sameName } from "../../base/names.ts";
import { shorten } from "../../base/wording.ts";
import type { Catalog, Skill } from "../../cast/cast.ts";
import type { Activity } from "./turn.ts";

/** How a piece of work is done. */
export interface Method {
  text: string;
  isResearch: boolean;
  /** The first command that it asks to have run, which nothing here can do. */
  command?: string;
}

export const skillCalled = ({ skills }: Catalog, name: string): Skill | undefined =>
  skills.findLast((skill) => sameName(skill.name, name));

/** Nothing if all that the activity has is a skill which is not installed. */
export async function methodOf(activity: Activity, catalog: Catalog): Promise<Method | undefined> {
  const skill = activity.skill === undefined ? undefined : skillCalled(catalog, activity.skill);
  if (activity.skill && !skill && !activity.prompt) return undefined;
  const text = [activity.prompt, await skill?.instructions()].filter(Boolean).join("\n\n") || activity.title;
  return {
    text,
    isResearch: /research/i.test(`${activity.skill} ${activity.title}`),
    command: commandIn(text),
  };
}

const COMMANDS = [
  /^[ \t]{0,12}```(?:bash|sh|shell|zsh|console|powershell)\n[ \t$]{0,12}([^\s`].*)/m,
  /`((?:uvx?|python3?|node|npx|npm|pnpm|pip3?|bash|sh|git|gh|curl|docker) [^`\n]{1,300})`/,
  /\b(?:run|execute) `?([^\s`]{1,200}\.(?:py|sh|ps1|[cm]?[jt]s))\b/i,
];

function commandIn(text: string): string | undefined {
  const command = COMMANDS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return command && shorten(command.replaceAll("`", "'"), 80);
}
