import { z } from "zod";
import { slugOf } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { countOf, shorten } from "../../base/wording.ts";
import { labelOf, type Persona } from "../../cast/cast.ts";
import { Card, cardInstructions, personaFrom, plainName } from "../../chat/card.ts";
import { isImpostor, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { type Crowd, crowdOf } from "./crowd.ts";
import { type Evidence, STAND_INS } from "./evidence.ts";
import { prompt } from "./prompts.ts";
import { withoutContacts } from "./table/contacts.ts";

const MOST_SEGMENTS = 6;

export interface Group {
  kind: Crowd["kind"];
  source: string;
  total: number;
  basis: string;
  segments: { code: string; persona: string; title: string; rule: string; count: number }[];
  unplaced: number;
  remarks: string[];
}

/** One call for the rules, which code then counts, and one for personas that fit what the count found. */
export async function gather(
  context: StepContext,
  room: Room,
  files: Evidence[],
): Promise<{ group: Group; cast: Persona[] }> {
  const crowd = crowdOf(files);
  const request = { role: "voice", upTo: room.seq, maxTokens: 12_000 } as const;
  const id = z.string().refine((given) => crowd.ids.includes(given), "is not one of the ids given");
  const Cut = z.object({
    basis: z.string(),
    segments: z
      .array(z.object({ title: z.string(), rule: z.array(id) }))
      .min(1)
      .max(MOST_SEGMENTS),
  });
  const cut = await context.answer(Cut, {
    ...request,
    task: prompt("cut", { source: JSON.stringify(crowd.source), rules: prompt(`${crowd.kind}-rules`) }),
  });
  const shares = await crowd.divide(cut.segments.map(({ rule }) => rule));
  const segments = shares
    .map((share, index) => ({ ...share, title: plainName(scrubbed(cut.segments[index]?.title), 60) }))
    .filter(({ count }) => count > 0);
  if (segments.length === 0)
    throw new Problem("None of the segments fitted any customer. Say `more` to try again.");

  const described = segments.map(({ title, makeUp }) => material("segment", makeUp, { title }));
  const { personas } = await context.answer(z.object({ personas: z.array(Card).length(segments.length) }), {
    ...request,
    task: prompt("cast", { segments: described.join("\n"), craft: cardInstructions() }),
  });
  const names = STAND_INS.filter(
    (name) => files.every(({ freeNames }) => freeNames.includes(name)) && !isImpostor(name, room.people),
  );
  const cast = personas.map((card, index): Persona => {
    const name = names[index] ?? `Customer ${index + 1}`;
    const made = personaFrom(card, `focus-${slugOf(name)}`, name);
    const title = segments[index]?.title ?? "";
    return {
      ...made,
      title,
      persona: scrubbed(made.persona),
      probes: made.probes?.map(scrubbed),
      improvised: true,
    };
  });

  const { kind, source, total, remarks } = crowd;
  const group = {
    kind,
    source,
    total,
    remarks,
    basis: shorten(scrubbed(cut.basis), 400),
    segments: segments.map(({ title, rule, count }, index) => {
      const { code = "", name = "" } = cast[index] ?? {};
      return { code, persona: name, title, rule, count };
    }),
    unplaced: segments.reduce((left, { count }) => left - count, total),
  };
  return { group, cast };
}

const scrubbed = (text = ""): string => withoutContacts(text, "…").replace(/\[person \d+\]/g, "someone");

export const sizeOf = ({ kind }: Group, count: number): string =>
  countOf(count, kind === "table" ? "row" : "section");

export function shareOf(group: Group, count: number): string {
  const percent = Math.round((100 * count) / group.total);
  return `${sizeOf(group, count)} (${percent === 0 ? "under 1" : percent}%)`;
}

/** The cut as the host explains it. Every figure in it is the code's. */
export function groupText(group: Group, cast: Persona[]): string {
  const { source, total, basis, segments, unplaced, remarks, kind } = group;
  const lines = segments.map(({ title, rule, count }, index) => {
    const persona = cast[index];
    return `- **${persona && labelOf(persona)}, ${title}**: ${shareOf(group, count)}${rule && `. ${rule}`}`;
  });
  const placing = [
    kind === "table" && "Each row counts once, in the first segment that it fits.",
    unplaced > 0 && `Unplaced, so nobody speaks for them: ${shareOf(group, unplaced)}.`,
  ];
  return [
    `${source}: ${sizeOf(group, total)} in ${countOf(segments.length, "segment")}. ${basis}`,
    lines.join("\n"),
    [...placing, ...remarks].filter(Boolean).join(" "),
  ].join("\n\n");
}
