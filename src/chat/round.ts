import type { Mode } from "../cast/cast.ts";
import type { Logged, Said } from "../core/log/entry.ts";
import { isSaid, type Room, talkAfter } from "../core/log/room.ts";

/** Who speaks next and why. It is logged before anyone is called, so a restart carries on with the same plan. */
export interface Round {
  /** The round answers the talk up to this entry, and hears nothing later. */
  upTo: number;
  /** Names the instruction in prompts.md. The last three follow another round, not a person. */
  kind: "opening" | "reply" | "addressed" | "more" | "clash" | "objection" | "exchange";
  mode: Exclude<Mode, "auto">;
  speakers: string[];
  /** The messages that called for it. If all are deleted, it is off. */
  answers?: number[];
  /** The messages and `more`s whose authors pay for it, and for the chain that follows. */
  promptedBy?: number[];
  /** In a chain of personas answering each other: where it began, and how many calls it has had. */
  chain?: { from: number; calls: number };
}

export const turnsAfter = (room: Room, seq: number): Logged<Said>[] => talkAfter(room, seq).filter(isSaid);
