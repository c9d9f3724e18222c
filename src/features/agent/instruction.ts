import { promptFile } from "../../base/prompt-file.ts";
import { shorten, stacked } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import { turnsAfter } from "../../chat/round.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { menuText } from "./menu.ts";
import type { Method } from "./method.ts";
import { isMidSkill, isWritten, type AgentTurn } from "./turn.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

export const describeWork = (room: Room): string[] => (isMidSkill(room) ? [prompt("mid-skill")] : []);

/** What is added to the task of an agent who is called by name in a party's room. */
export const menuInstruction = (agent: Persona): string => prompt("menu", { menu: menuText(agent) });

/** Only these moves answer a person's words, so only they may take them for a menu item. */
export const mayStart = ({ move }: AgentTurn): boolean =>
  move === "answer" || move === "guide" || move === "revise";

export const hasSpoken = (room: Room, agent: Persona): boolean =>
  turnsAfter(room, room.since).some(({ speaker }) => speaker.code === agent.code);

type Instruction = { before: string; after: string };

/**
 * What stands before and after the agent's card in the task. In the order of activation: first steps, the card,
 * who is asking, the greeting, further steps, the work.
 */
export function instructionFor(room: Room, agent: Persona, turn: AgentTurn, method?: Method): Instruction {
  const { move = "answer", work } = turn;
  const { prepend = [], append = [], greeting } = agent.agent ?? {};
  const isFirst = !hasSpoken(room, agent);
  const steps = (section: string, list: string[]): string =>
    list.length > 0 ? prompt(isFirst ? section : "steps-taken", { steps: list.join("\n- ") }) : "";
  const asker = room.talk.filter(isHeard).findLast(({ to }) => to !== "nobody")?.author ?? room.opened.by;
  const menu = mayStart(turn) ? menuText(agent) : "";

  const after = [
    prompt("person", { name: shorten(asker.name, 60) }),
    (isFirst || move === "greet") && prompt(move === "greet" ? "greet" : "hello"),
    move === "greet" && isFirst && greeting && prompt("greeting", { greeting }),
    steps("further-steps", append),
    work && method && prompt("method", { title: work.title, method: method.text }),
    method?.command && prompt("no-shell"),
    method?.isResearch && prompt("research"),
    move === "write" ? writing(room, turn) : move !== "greet" && prompt(move),
    method && move !== "write" && prompt(work && isWritten(room, work) ? "rewrite-mark" : "guiding"),
    menu && prompt("menu", { menu }),
    menu && move === "answer" && prompt("menu-mark"),
    turn.otherwise && prompt("if-asked"),
  ];
  return { before: steps("first-steps", prepend), after: after.filter(Boolean).join("\n\n") };
}

function writing(room: Room, { work }: AgentTurn): string {
  const { documentLanguage = "", unattended, onComplete } = room.setup;
  return stacked(
    prompt("write", { language: documentLanguage }),
    unattended && prompt("unattended"),
    work && isWritten(room, work) && prompt("rewrite"),
    // Any other room ends with a record, whose closing words follow these.
    room.opened.origin === "mention" &&
      onComplete.length > 0 &&
      prompt("on-complete", { steps: onComplete.join("\n- ") }),
  );
}
