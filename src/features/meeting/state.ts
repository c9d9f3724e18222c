import { z } from "zod";
import { Persona } from "../../cast/cast.ts";
import { type DeclaredResult, declareResult, declareSignal } from "../../core/log/declared.ts";
import { Groups } from "../../debate/grouping.ts";
import { State, Verdict } from "../../debate/verdict.ts";
import { Translation } from "../../record/translation.ts";

export const MEETING = "meeting";

const texts = z.array(z.string());

const Item = z.object({
  /** From 1. */
  number: z.number(),
  question: z.string(),
  options: texts,
  /** Persona codes. */
  experts: texts,
  /** Asked only if an expert gives no first opinion. */
  standIn: Persona.optional(),
  dependsOn: z.array(z.number()),
});
export type Item = z.infer<typeof Item>;

export const Questions = z.array(z.object({ question: z.string(), answers: texts }));

const Plan = z.object({
  language: z.string(),
  topic: z.string(),
  goal: z.string(),
  constraints: texts,
  /** What the chair asks before it shows the agenda. */
  unclear: Questions,
  /** Those questions, each with the answer that was pressed last. */
  answers: texts.optional(),
  assumptions: texts,
  items: z.array(Item),
  experts: z.array(Persona),
  /** Named for an item, but in no catalog. */
  unavailable: texts,
  /** The meeting's phrases in its language. */
  words: Translation.optional(),
  /** The newest entry that the plan takes into account. */
  sawUpTo: z.number(),
});
export type Plan = z.infer<typeof Plan>;

/** Drafts count from 1. */
export const draftResult = (count: number): DeclaredResult<Plan> =>
  declareResult(`meeting/draft-${count}`, Plan);

/** The plan that people confirmed. */
export const START = declareResult("meeting/start", Plan);

export const itemKey = ({ number }: Item): string => `meeting/item-${number}`;

/** How the items that it depends on had come out when it was opened. */
export const premisesResult = (item: Item): DeclaredResult<string[]> =>
  declareResult(`${itemKey(item)}/premises`, texts);

/** The clerk's notes. In the model's answer, a slip in one field costs only that field. */
export const ClerkNotes = z.object({
  same_concerns: Groups.catch([]),
  same_reasons: Groups.optional().catch([]),
  actions: texts.catch([]),
});

const afterRound =
  <T>(name: string, schema: z.ZodType<T>) =>
  (item: Item, round: number): DeclaredResult<T> =>
    declareResult(`${itemKey(item)}/${name}-${round}`, schema);

export const closeResult = afterRound("close", z.object({ state: State, isPosted: z.boolean() }));
export const clerkResult = afterRound("clerk", ClerkNotes);
export const verdictResult = afterRound("verdict", Verdict);

/** Someone pressed an answer to one of the chair's questions. Both count from 1. With no `choice` it is in the talk. */
export const ANSWER = declareSignal(
  "answer",
  z.object({ question: z.number(), choice: z.number().optional() }),
);

const onItem = z.object({ item: z.number() });
const onOption = onItem.extend({ option: z.string() });

/** `reason` is the `commandId` or `messageId` of the line that says why. The words stay in the talk, where they can be deleted. */
export const POSITION = declareSignal("position", onOption.extend({ reason: z.string().optional() }));
export const ACCEPT = declareSignal("accept", onOption);
export const REOPEN = declareSignal("reopen", onItem);
