import { z } from "zod";
import { language as currentLanguage } from "../../base/catalogue.ts";
import { languageCalled } from "../../base/language.ts";
import { isCalled } from "../../base/names.ts";
import { listOf, oneLine, shorten } from "../../base/wording.ts";
import { type Catalog, distinct, type Persona } from "../../cast/cast.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { ModelError } from "../../models/call.ts";
import { type Translation, usableTranslation } from "../../record/translation.ts";
import { answersIn } from "./drafts.ts";
import { PHRASES } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { type Item, type Plan, Questions } from "./state.ts";
import { findTemplate, meetingTemplates } from "./templates.ts";

const MOST_ITEMS = 6;
const MOST_EXPERTS = 5;
const CARD_LENGTH = 1_200;

// Only the items are essential, so a slip in any other field costs only that field.
const draftSchema = z.object({
  language: z.string().catch(() => currentLanguage()),
  topic: z.string().catch(""),
  goal: z.string().catch(""),
  constraints: z.array(z.string()).catch([]),
  unclear: Questions.catch([]),
  assumptions: z.array(z.string()).catch([]),
  items: z
    .array(
      z.object({
        question: z.string(),
        options: z.array(z.string()).min(2).max(8),
        experts: z.array(z.string()),
        stand_in: z.string().catch(""),
        depends_on: z.array(z.number()),
      }),
    )
    .min(1)
    .max(MOST_ITEMS),
});

type Draft = z.infer<typeof draftSchema>;

/** Has the chair draft the agenda, or draft it again after what people said to the `earlier` one. */
export async function draftPlan(
  context: StepContext,
  room: Room,
  catalog: Catalog,
  earlier?: Plan,
): Promise<Plan> {
  const { options, unattended, documentLanguage, language } = room.setup;
  const sawUpTo = room.seq;
  const template = findTemplate(options.template ?? "");
  const candidates = candidatesFor(room, catalog);
  const mayAsk = !unattended && !earlier;
  const answers = answersIn(room).map(({ question, answer }) => `${question} ${answer}`);
  const task = prompt("plan", {
    language: documentLanguage ?? language ?? "",
    template: template
      ? prompt("template", {
          name: template.name,
          experts: listOf(template.experts.flatMap((code) => catalog.findPersona(code)?.name ?? [])),
          pinDown: template.pin_down.join("; "),
          cover: template.cover.join("; "),
        })
      : "",
    draft: earlier ? prompt("redraft", { draft: material("draft", draftJson(earlier)) }) : "",
    answers: answers.length > 0 ? material("answers", answers.join("\n")) : "",
    experts: candidates.map((persona) => `- ${introduce(persona)}`).join("\n"),
    unclear: prompt(mayAsk ? "may-ask" : "may-not-ask"),
  });
  const draft = await context.answer(draftSchema, { task, role: "record", maxTokens: 6_000 });
  return {
    ...draft,
    ...assignExperts(draft.items, candidates, catalog),
    topic: draft.topic.trim() || (draft.items[0]?.question ?? ""),
    unclear: mayAsk ? draft.unclear.filter(({ question }) => question.trim()).slice(0, 3) : [],
    answers,
    words: earlier?.language === draft.language ? earlier.words : await translated(context, draft.language),
    sawUpTo,
  };
}

/** A title says what someone knows, and their card which way they lean. */
const introduce = ({ name, title, capabilities = "", persona }: Persona): string =>
  oneLine(`${name} (${title}): ${shorten(capabilities, 120)} ${shorten(persona, CARD_LENGTH)}`);

/** A cast that people chose is kept to. The default party is joined by every template's specialists. */
function candidatesFor({ setup }: Room, catalog: Catalog): Persona[] {
  const named = findTemplate(setup.options.template ?? "")?.experts ?? [];
  const isOpen = setup.party.id === catalog.defaultParty.id || setup.cast.length < 2;
  const specialists = isOpen ? meetingTemplates().flatMap(({ experts }) => experts) : [];
  const find = (code: string): Persona[] | Persona => catalog.findPersona(code) ?? [];
  return distinct([...named.flatMap(find), ...setup.cast, ...specialists.flatMap(find)]);
}

function assignExperts(
  drafted: Draft["items"],
  candidates: Persona[],
  catalog: Catalog,
): Pick<Plan, "items" | "experts" | "unavailable"> {
  const find = (typed: string): Persona | undefined =>
    candidates.find((each) => isCalled(each, typed)) ?? catalog.findPersona(typed);
  const panels = drafted.map(({ experts }) => {
    const found = distinct(experts.flatMap((name) => find(name) ?? [])).slice(0, MOST_EXPERTS);
    // A debate needs two experts.
    return found.length > 1 ? found : distinct([...found, ...candidates]).slice(0, 2);
  });
  const items = drafted.map(({ question, options, stand_in }, index): Item => ({
    number: index + 1,
    question: shorten(question, 300),
    options: options.map((option) => shorten(option.replace(/^[A-Z][:)] /, ""), 200)),
    experts: panels[index]?.map(({ code }) => code) ?? [],
    standIn: candidates.find((each) => isCalled(each, stand_in) && !panels[index]?.includes(each)),
    dependsOn: [],
  }));
  // Links are added one by one, and one that would close a circle is left out.
  const reaches = (from: number, to: number): boolean =>
    from === to || (items[from - 1]?.dependsOn.some((next) => reaches(next, to)) ?? false);
  for (const item of items.toReversed()) {
    for (const needed of new Set(drafted[item.number - 1]?.depends_on)) {
      if (items[needed - 1] && !reaches(needed, item.number)) item.dependsOn.push(needed);
    }
  }
  const unavailable = [...new Set(drafted.flatMap(({ experts }) => experts))].filter(
    (name) => name.trim() && !find(name),
  );
  return { items, experts: distinct(panels.flat()), unavailable };
}

export const expertsOf = (plan: Plan, item: Item): Persona[] =>
  item.experts.flatMap((code) => plan.experts.find((persona) => persona.code === code) ?? []);

function draftJson(plan: Plan): string {
  const { topic, goal, constraints, unclear, assumptions } = plan;
  const items = plan.items.map((item) => ({
    question: item.question,
    options: item.options,
    experts: expertsOf(plan, item).map(({ name }) => name),
    stand_in: item.standIn?.name ?? "",
    depends_on: item.dependsOn,
  }));
  return JSON.stringify({ topic, goal, constraints, unclear, assumptions, items });
}

async function translated(context: StepContext, language: string): Promise<Translation | undefined> {
  const [, code] = /^([a-z]{2,3})(?:-\w+)?$/i.exec(language) ?? [];
  if (
    !code ||
    languageCalled(language) ||
    !new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code)
  )
    return undefined;
  const { english } = PHRASES;
  const schema = z.object(Object.fromEntries(Object.keys(english).map((key) => [key, z.string().catch("")])));
  const task = prompt("translate", { language, words: JSON.stringify(english) });
  try {
    return usableTranslation(
      english,
      await context.answer(schema, { task, role: "record", upTo: 0, maxTokens: 6_000 }),
    );
  } catch (error) {
    // English headings are no reason to call off a meeting.
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}
