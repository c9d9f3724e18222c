import type { Persona } from "../../cast/cast.ts";
import { isSaid, type Room, talkAfter, valueOf } from "../../core/log/room.ts";

/** The result that holds the newest turn. */
export const TURN = "agent/turn";

/** A menu item, or a skill that is on no menu. */
export interface Job {
  title: string;
  code?: string;
  skill?: string;
  prompt?: string;
}

export interface Work extends Job {
  /** The entry at which it was taken up. */
  since: number;
}

/** What the agent does next. It is logged before anyone is called, so a restart carries on with the same plan. */
export interface AgentTurn {
  /** The turn answers all that people said and pressed up to this entry. */
  upTo: number;
  /** The code of the persona who leads. */
  agent: string;
  /** Other personas who were asked, by code. They speak first. */
  guests: string[];
  /** Names the instruction in prompts.md. Without one, only the guests speak. */
  move?: "greet" | "answer" | "begin" | "guide" | "resume" | "revise" | "write";
  work?: Work;
}

/** What a turn leaves for the next one to do. */
export interface Sequel {
  /** The agent took the person's words to ask for this. */
  start?: Job;
  /** It is ready to write the document. */
  write?: boolean;
  /** The work cannot be done here. */
  drop?: boolean;
}

export const spokenKey = ({ upTo }: AgentTurn): string => `agent/spoken:${upTo}`;

export const lastTurn = (room: Room): AgentTurn | undefined => valueOf<AgentTurn>(room, TURN);

export const sequelOf = (room: Room, turn: AgentTurn | undefined): Sequel =>
  (turn && valueOf<Sequel>(room, spokenKey(turn))) ?? {};

/** The persona who was called first leads, until another is asked for an item on its own menu. */
export const agentOf = (room: Room, cast = room.setup.cast): Persona | undefined =>
  cast.find(({ code }) => code === lastTurn(room)?.agent) ?? cast[0];

/** The work in hand, which stays so once its document is written, since people may ask for changes. */
export function workIn(room: Room): Work | undefined {
  const turn = lastTurn(room);
  return sequelOf(room, turn).drop ? undefined : turn?.work;
}

export const isWritten = (room: Room, work: Work): boolean =>
  talkAfter(room, work.since).some((line) => isSaid(line) && line.documents !== undefined);

export function isMidSkill(room: Room): boolean {
  const work = workIn(room);
  return work !== undefined && !isWritten(room, work);
}
