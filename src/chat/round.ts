import { z } from "zod";
import { MODES } from "../cast/cast.ts";
import { declareResult, declareSignal } from "../core/log/declared.ts";
import type { Logged, Said } from "../core/log/entry.ts";
import { isSaid, type Room, talkAfter } from "../core/log/room.ts";

/** Who speaks next and why. It is logged before anyone is called, so a restart carries on with the same plan. */
export const Round = z.object({
  /** The round answers the talk up to this entry, and hears nothing later. */
  upTo: z.number(),
  /** Names the instruction in prompts.md. The last four follow another round, not a person. */
  kind: z.enum(["opening", "reply", "addressed", "more", "crux", "clash", "objection", "exchange"]),
  mode: z.enum(MODES).exclude(["auto"]),
  speakers: z.array(z.string()),
  /** Who lays out the case in an opening, if not the first speaker, as when only those who failed are asked again. */
  lead: z.string().optional(),
  /** In a `crux` round: the turns that clash. */
  disputed: z.array(z.number()).optional(),
  /** The messages that called for it. If all are deleted, it is off. */
  answers: z.array(z.number()).optional(),
  /** The messages and `more`s whose authors pay for it, and for the chain that follows. */
  promptedBy: z.array(z.number()).optional(),
  /** In a chain of personas answering each other: where it began, and how many calls it has had. */
  chain: z.object({ from: z.number(), calls: z.number() }).optional(),
});
export type Round = z.infer<typeof Round>;

export const NEWEST_ROUND = declareResult("round", Round);
/** Asks once more for a round that failed. */
export const ROUND_AGAIN = declareSignal("round-again", Round);

export const turnsAfter = (room: Room, seq: number): Logged<Said>[] => talkAfter(room, seq).filter(isSaid);
