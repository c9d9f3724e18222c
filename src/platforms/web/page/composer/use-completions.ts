import { useEffect, useState } from "preact/hooks";
import { foldName } from "../../../../base/names.ts";
import { HOST_NAME } from "../../../../core/log/room.ts";
import type { Suggestion } from "../../../../core/room/platform.ts";
import { type CastCard, COMMAND_PREFIX, type Conversation } from "../../wire.ts";
import { aboutPath, ask } from "../data/server.ts";
import { t } from "../lines.ts";

const MOST = 8;
const LONGEST_COMMAND = 100;

export interface Completion {
  label: string;
  detail?: string;
  icon?: string;
  /** What the text before the caret becomes. */
  before: string;
}

function mentionsFor(before: string, personas: CastCard[]): Completion[] {
  const typed = /(?<![\w/.])[@＠]([^\s@＠]{0,40})$/.exec(before.slice(-50))?.[1];
  if (typed === undefined) return [];
  const start = before.slice(0, before.length - typed.length - 1);
  return [...personas, { name: HOST_NAME, title: t("aboutHost"), icon: "🎉" }]
    .filter(({ name }) => foldName(name).startsWith(foldName(typed)))
    .map(({ name, title, icon }) => ({ label: name, detail: title, icon, before: `${start}@${name} ` }));
}

function useCommands(where: Conversation, before: string): Completion[] {
  const [found, setFound] = useState<{ before: string; suggestions: Suggestion[] }>();
  const isCommand =
    COMMAND_PREFIX.test(before) && /\s/.test(before.trimStart()) && before.length <= LONGEST_COMMAND;
  useEffect(() => {
    if (!isCommand) return undefined;
    let wanted = true;
    const typed = before.replace(COMMAND_PREFIX, "");
    ask<Suggestion[]>("GET", aboutPath(where, "suggestions", { typed })).then(
      (suggestions) => wanted && setFound({ before, suggestions }),
      () => setFound(undefined),
    );
    return () => (wanted = false);
  }, [before]);

  if (before && "/party".startsWith(before.toLowerCase())) {
    return [{ label: "/party", detail: t("aboutCommand"), before: "/party " }];
  }
  // The answer to the last key stays up until the next one comes, or the list would flicker.
  return (isCommand && found ? found.suggestions : [])
    .map(({ text, detail }) => ({ label: text, detail, before: `/party ${text} ` }))
    .filter((completion) => completion.before.trim() !== before.trim());
}

/** What the text `before` the caret could become. A name is `likely`, so Enter takes it. */
export function useCompletions(
  where: Conversation,
  before: string,
  personas: CastCard[],
): { completions: Completion[]; likely: boolean } {
  const commands = useCommands(where, before);
  const mentions = mentionsFor(before, personas);
  return {
    completions: (mentions.length > 0 ? mentions : commands).slice(0, MOST),
    likely: mentions.length > 0,
  };
}
