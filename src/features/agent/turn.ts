import { z } from "zod";
import type { Persona } from "../../cast/cast.ts";
import { type DeclaredResult, declareGiven, declareResult, declareSignal } from "../../core/log/declared.ts";
import { isSaid, type Room, talkAfter } from "../../core/log/room.ts";

export const AGENT = "agent";

/** A menu item, or a skill that is on no menu. */
const Activity = z.object({
  title: z.string(),
  code: z.string().optional(),
  skill: z.string().optional(),
  prompt: z.string().optional(),
});
export type Activity = z.infer<typeof Activity>;

/** An activity that was started, at the entry `since`. */
const Work = Activity.extend({ since: z.number() });
export type Work = z.infer<typeof Work>;

const PlainTurn = z.object({
  /** The turn answers all that people said and pressed up to this entry. */
  upTo: z.number(),
  /** The code of the persona who leads. */
  agent: z.string(),
  /** Other personas who were asked, by code. They speak first. */
  guests: z.array(z.string()),
  /** Names the instruction in prompts.md. Without one, only the guests speak. */
  move: z.enum(["greet", "answer", "begin", "guide", "resume", "revise", "write"]).optional(),
  work: Work.optional(),
});

/** What the agent does next. It is logged before anyone is called, so a restart carries on with the same plan. */
const AgentTurn = PlainTurn.extend({
  /** People have only named the work. This turn takes its place if the agent finds that they did not ask for it. */
  otherwise: PlainTurn.optional(),
});
export type AgentTurn = z.infer<typeof AgentTurn>;

/** What a turn leaves for the next one to do. */
const FollowUp = z.object({
  /** The agent took the person's words to ask for this. */
  start: Activity.optional(),
  /** It is ready to write the document. */
  write: z.boolean().optional(),
  /** The work cannot be done here. */
  drop: z.boolean().optional(),
  /** It was not asked for. */
  unasked: z.boolean().optional(),
});
export type FollowUp = z.infer<typeof FollowUp>;

/** The skill that the room starts with, if it was opened by `skill`. */
export const openedWith = declareGiven(z.object({ skill: z.string().optional() }));

/** Carries the name of a skill, or the code of a menu item. */
export const SKILL = declareSignal("skill", z.string());
export const FINISH = declareSignal("finish", z.undefined());
export const MENU = declareSignal("menu", z.undefined());

export const NEWEST_TURN = declareResult("agent/turn", AgentTurn);

export const moveResult = ({ upTo, otherwise }: AgentTurn): DeclaredResult<FollowUp> =>
  declareResult(`agent/${otherwise ? "tried" : "spoken"}:${upTo}`, FollowUp);

export const followUpOf = (room: Room, turn: AgentTurn | undefined): FollowUp =>
  (turn && moveResult(turn).read(room)) ?? {};

/** The persona who was called first leads, until another is asked for an item on its own menu. */
export const agentOf = (room: Room, cast = room.setup.cast): Persona | undefined =>
  cast.find(({ code }) => code === NEWEST_TURN.read(room)?.agent) ?? cast[0];

/** The work in hand, which stays so once its document is written, since people may ask for changes. */
export function workIn(room: Room): Work | undefined {
  const turn = NEWEST_TURN.read(room);
  return followUpOf(room, turn).drop ? undefined : turn?.work;
}

export const isWritten = (room: Room, work: Work): boolean =>
  talkAfter(room, work.since).some((line) => isSaid(line) && line.documents !== undefined);

export function isMidSkill(room: Room): boolean {
  const work = workIn(room);
  return work !== undefined && !isWritten(room, work);
}
