import { z } from "zod";
import { translatedLanguages } from "../base/language.ts";
import { Problem } from "../base/problem.ts";
import { promptFile } from "../base/prompt-file.ts";
import type { Line, Room } from "../core/log/room.ts";
import { material } from "../core/steps/material.ts";
import type { StepContext } from "../core/steps/step.ts";
import { linesInPortions, excerptOf, type Zones } from "../memory/excerpt.ts";
import { briefLine } from "../memory/recall.ts";
import { type Remembered, standing } from "../memory/remembered.ts";
import type { Block } from "../models/call.ts";
import type { Commitments } from "./commitments.ts";
import { LABELS, t } from "./lines.ts";
import { madeAt } from "./noted.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

// A small model's slip in one field should not cost the whole record.
const words = z.string().catch("");
const sources = z.array(z.number()).catch([]);
const cited = { text: z.string(), quote: words, sources, noted: z.number().catch(0) };
const quotes = z.array(z.object({ quote: z.string(), source: z.number().catch(0) })).catch([]);

const Draft = z.object({
  language: words,
  title: words,
  takeaways: z.array(z.object({ text: z.string(), sources })),
  decisions: z.array(z.object(cited)),
  disagreements: z.array(z.object({ topic: z.string(), sides: quotes })),
  actions: z.array(z.object({ ...cited, owner: words, due: words })),
  overruled: z.array(z.object({ noted: z.number(), source: z.number() })).catch([]),
  voices: z.array(z.object({ name: z.string(), stance: words, lines: quotes })).catch([]),
  closing: words,
  labels: z.array(z.object({ key: z.string(), text: z.string() })).catch([]),
});

/** The record as the model wrote it: nothing in it has been checked yet. */
export type Draft = z.infer<typeof Draft>;

const PARTS_AT_ONCE = 3;

export interface Drafted {
  draft?: Draft;
  /** What went unread, and why. */
  gaps: string[];
  failure?: string;
}

export interface DraftHints {
  confirmsOwn?: boolean;
  earlier?: Commitments;
  /** What the host noted when it was made. */
  noted: Remembered[];
  zones: Zones;
}

/** Has the model read the whole talk, in parts if need be. Never throws. */
export async function draftRecord(room: Room, context: StepContext, hints: DraftHints): Promise<Drafted> {
  const { confirmsOwn, earlier, noted, zones } = hints;
  const made = [...(earlier?.decisions ?? []), ...(earlier?.actions ?? [])].map(({ quote }) => quote.seq);
  const { documentLanguage, language, party, onComplete } = room.setup;
  const task = prompt("record", {
    language: documentLanguage ?? language ?? "the language that the people wrote in",
    contrarian: party.contrarian ? prompt("contrarian") : "",
    confirmed: confirmsOwn ? prompt("confirmed") : "",
    earlier: made.length > 0 ? prompt("earlier", { ids: [...new Set(made)].join(", ") }) : "",
    noted: noted.length > 0 ? prompt("noted") : "",
    closing: onComplete.length > 0 ? prompt("closing", { steps: onComplete.join(" ") }) : "leave it empty.",
    translated: ["en", ...translatedLanguages()].join(", "),
    labels: JSON.stringify(LABELS.english),
  });
  const listed = standing(noted).map(
    (entry) => `${entry.id}, made at id ${madeAt(room, entry)} ${briefLine(entry)}`,
  );
  const known: Block[] =
    listed.length > 0 ? [{ kind: "text", text: material("noted", listed.join("\n")) }] : [];
  const ask = (read: Block, lead: string): Promise<Draft> =>
    context.answer(Draft, {
      role: "record",
      task: `${lead}\n${task}`,
      upTo: 0,
      material: [read, ...known],
      maxTokens: 8000,
    });

  const limit = context.promptLimit({ role: "record" });
  const parts = [...linesInPortions(room.talk, limit)];
  const drafts: Draft[] = [];
  const unread: Line[] = [];
  let reason = "";
  for (let start = 0; start < parts.length; start += PARTS_AT_ONCE) {
    const batch = parts.slice(start, start + PARTS_AT_ONCE);
    const answers = await Promise.allSettled(
      batch.map(async (lines, index) =>
        ask(
          excerptOf(lines, zones),
          parts.length > 1
            ? prompt("part", { part: start + index + 1, parts: parts.length })
            : prompt("whole"),
        ),
      ),
    );
    for (const [index, answer] of answers.entries()) {
      if (answer.status === "fulfilled") drafts.push(answer.value);
      else {
        unread.push(...(batch[index] ?? []));
        reason = answer.reason instanceof Problem ? answer.reason.message : t("modelFailed");
      }
    }
  }

  // The server has just shown how small its context is.
  if (unread.length > 0 && context.promptLimit({ role: "record" }) < limit)
    return draftRecord(room, context, hints);

  const [first, ...others] = drafts;
  if (!first) return { gaps: [`${t("withoutModel")} ${reason}`], failure: reason };
  const gaps = unread.length > 0 ? [t("unread", { count: unread.length, reason })] : [];
  const failure = reason || undefined;
  if (others.length === 0) return { draft: first, gaps, failure };

  const joined = others.reduce(join, first);
  const notes = material("notes", JSON.stringify({ ...joined, labels: [] }));
  const merged = await ask({ kind: "text", text: notes }, prompt("merge")).catch(() => joined);
  // The merging call could drop a decision or an action item, so those come from the parts.
  const { decisions, actions, overruled } = joined;
  return { draft: { ...merged, decisions, actions, overruled }, gaps, failure };
}

const join = (earlier: Draft, later: Draft): Draft => ({
  ...earlier,
  takeaways: [...earlier.takeaways, ...later.takeaways],
  decisions: [...earlier.decisions, ...later.decisions],
  disagreements: [...earlier.disagreements, ...later.disagreements],
  actions: [...earlier.actions, ...later.actions],
  overruled: [...earlier.overruled, ...later.overruled],
  voices: [...earlier.voices, ...later.voices],
  closing: later.closing,
});
