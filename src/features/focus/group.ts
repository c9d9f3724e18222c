import { z } from "zod";
import { slugOf } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { labelOf, type Persona } from "../../cast/cast.ts";
import { Card, cardInstructions, personaFrom, plainName } from "../../chat/card.ts";
import { isImpostor, isSaid, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { type CustomerFile, PERSONA_NAMES } from "./customer-files.ts";
import { t } from "./lines.ts";
import { populationOf } from "./population.ts";
import { prompt } from "./prompts.ts";
import type { Group } from "./state.ts";
import { withoutContacts } from "./table/contacts.ts";

const MOST_SEGMENTS = 6;

/** One call for the rules, which code then counts, and one for personas that fit what the count found. */
export async function formGroup(
  context: StepContext,
  room: Room,
  files: CustomerFile[],
): Promise<{ group: Group; cast: Persona[] }> {
  const population = populationOf(files);
  const request = { role: "voice", upTo: room.seq, maxTokens: 12_000 } as const;
  const id = z.string().refine((given) => population.ids.includes(given), "is not one of the ids given");
  const Segmentation = z.object({
    basis: z.string(),
    segments: z
      .array(z.object({ title: z.string(), rule: z.array(id) }))
      .min(1)
      .max(MOST_SEGMENTS),
  });
  const proposed = await context.answer(Segmentation, {
    ...request,
    task: prompt("cut", {
      source: JSON.stringify(population.source),
      rules: prompt(`${population.kind}-rules`),
    }),
  });
  const counted = await population.divide(proposed.segments.map(({ rule }) => rule));
  const segments = counted
    .map((segment, index) => ({
      ...segment,
      title: plainName(scrubbed(proposed.segments[index]?.title), 60),
    }))
    .filter(({ count }) => count > 0);
  if (segments.length === 0) throw new Problem(t("noSegments"));

  const described = segments.map(({ title, description }) => material("segment", description, { title }));
  const { personas } = await context.answer(z.object({ personas: z.array(Card).length(segments.length) }), {
    ...request,
    task: prompt("cast", { segments: described.join("\n"), craft: cardInstructions() }),
  });
  // A name that an earlier group has used would seem to be the same customer.
  const used = [...room.setup.cast, ...room.talk.filter(isSaid).map(({ speaker }) => speaker)];
  const names = PERSONA_NAMES.filter(
    (name) =>
      files.every(({ freeNames }) => freeNames.includes(name)) &&
      !isImpostor(name, [...room.people, ...used]),
  );
  const cast = personas.map((card, index): Persona => {
    const name = names[index] ?? t("customer", { number: index + 1 });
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

  const { kind, source, total, remarks } = population;
  const group = {
    kind,
    source,
    total,
    remarks,
    basis: shorten(scrubbed(proposed.basis), 400),
    segments: segments.map(({ title, rule, count }, index) => {
      const { code = "", name = "" } = cast[index] ?? {};
      return { code, persona: name, title, rule, count };
    }),
    unplaced: segments.reduce((left, { count }) => left - count, total),
  };
  return { group, cast };
}

const scrubbed = (text = ""): string => withoutContacts(text, "…").replace(/\[person \d+\]/g, t("someone"));

export const sizeOf = ({ kind }: Group, count: number): string =>
  t(kind === "table" ? "rows" : "sections", { count });

export function shareOf(group: Group, count: number): string {
  const percent = Math.round((100 * count) / group.total);
  const size = sizeOf(group, count);
  return percent === 0 ? t("tinyShare", { size }) : t("share", { size, percent });
}

/** The segments as the host explains them. Code worked out every figure. */
export function groupText(group: Group, cast: Persona[]): string {
  const { source, total, basis, segments, unplaced, remarks, kind } = group;
  const lines = segments.map(({ title, rule, count }, index) => {
    const persona = cast[index];
    return `- **${persona && labelOf(persona)}, ${title}**: ${shareOf(group, count)}${rule && `. ${rule}`}`;
  });
  const placing = [
    kind === "table" && t("countedOnce"),
    unplaced > 0 && t("unplacedShare", { share: shareOf(group, unplaced) }),
  ];
  return [
    t("segmented", { source, size: sizeOf(group, total), count: segments.length, basis }),
    lines.join("\n"),
    [...placing, ...remarks].filter(Boolean).join(" "),
  ].join("\n\n");
}
