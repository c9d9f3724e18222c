import { z } from "zod";
import { type DeclaredResult, declareResult, declareSignal } from "../../core/log/declared.ts";
import type { Room } from "../../core/log/room.ts";
import { StatedFinding } from "../../debate/findings.ts";
import { PullRequest } from "../../material/pull-request.ts";
import { Auditor, Rules, STEERING } from "./rules.ts";

// What an audit keeps in the room's log. Incidents and times are in incidents.ts.

/** All that is fixed once an audit has started. */
const AuditPlan = z.object({
  title: z.string(),
  /** The brief, a line for each field. */
  brief: z.array(z.string()),
  repository: z.string().optional(),
  pulls: z.array(PullRequest.extend({ name: z.string() })),
  /** The entries that hold the request and its files. */
  request: z.array(z.number()),
  auditors: z.array(Auditor),
  rules: Rules,
  steering: z.enum(STEERING).optional(),
  warnings: z.array(z.string()),
});
export type AuditPlan = z.infer<typeof AuditPlan>;

/** The plan as it was proposed after the message `seq`, or after the last edit of the request. */
export function proposedPlan(room: Room, seq: number): DeclaredResult<AuditPlan> {
  let key = `audit/brief/${seq}`;
  for (let edits = 1; room.results.get(key)?.reworded; edits++) key = `audit/brief/${seq}/edit-${edits}`;
  return declareResult(key, AuditPlan);
}
export const PLAN = declareResult("audit/start", AuditPlan);

const words = z.string().min(1);
const statedFinding = StatedFinding.extend({ claim: words });

/** What a seat is asked for. One schema for the blind round and the critique lets both read the same cached prompt. */
export const Opinion = z.object({
  findings: z.array(statedFinding).max(30),
  blockers: z.array(words).max(10),
  votes: z.array(z.object({ id: z.string(), holds: z.boolean(), why: z.string() })),
  say: z.string(),
});

/** `unverified`: its quote is not in the file that it names. */
const Finding = statedFinding.extend({ unverified: z.boolean().optional() });
export type Finding = z.infer<typeof Finding>;

/** An opinion whose quotes have been checked. `via` is the model or the transport that gave it. */
export const SeatAnswer = Opinion.extend({
  findings: z.array(Finding),
  via: z.string(),
  /** Set on the answers that release 0.1 stored. */
  matchedByWording: z.boolean().optional(),
});
export type SeatAnswer = z.infer<typeof SeatAnswer>;

/** The host's part of the result. Code adds the disagreements, so the host cannot leave one out. */
export const Synthesis = z.object({
  spec: z.array(z.string()),
  tasks: z.array(z.object({ text: z.string(), findings: z.array(z.string()) })),
  notes: z.array(z.string()),
  failure: z.string().optional(),
});
export type Synthesis = z.infer<typeof Synthesis>;

export const Veto = z.object({ veto: z.boolean(), say: z.string() });
export type Veto = z.infer<typeof Veto>;

export const START = declareSignal("start", z.enum(STEERING).optional());
export const STEER = declareSignal("steer", z.undefined());
export const CONCLUDE = declareSignal("conclude", z.undefined());
export const VETO = declareSignal("veto", z.undefined());

/** The id of the person who asked for the audit, who need not be the one who opened the room. */
export const requesterOf = ({ setup }: Room): string | undefined => setup.options.by;

/** A switch set at the opening, so that no later change of cast lifts what it restricts. */
export const hasOutsideAgents = ({ setup }: Room): boolean => Boolean(setup.options.outside);
