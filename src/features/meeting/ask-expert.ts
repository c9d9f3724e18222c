import type { Persona } from "../../cast/cast.ts";
import { filesIn, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { speakAs } from "../../core/steps/speak.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { anonymised, heardSince, laterMessages } from "../../debate/blind.ts";
import type { DebateTurn } from "../../debate/rounds.ts";
import type { Block } from "../../models/call.ts";
import { stancesOn } from "./choices.ts";
import {
  type ItemRound,
  withOptionLetters,
  type Opinion,
  opinionOf,
  opinionSchemaFor,
  type Option,
} from "./opinions.ts";
import { prompt } from "./prompts.ts";
import { type Item, itemKey, type Plan } from "./state.ts";

const LATER_FILE_CHARACTERS = 40_000;

/** One agenda item, once it has been opened. */
export interface OpenItem {
  plan: Plan;
  item: Item;
  frozenAt: number;
  /** How the items that it depends on came out. */
  premises: string[];
}

export async function askExpert(
  context: StepContext,
  room: Room,
  open: OpenItem,
  turn: DebateTurn<Persona, Opinion>,
): Promise<Opinion> {
  const { item, frozenAt } = open;
  const { options, rounds } = withOptionLetters(item, turn.rounds);
  const stances = stancesOn(room, item).map(({ name, option, why }) =>
    material("message", `I back option ${option}. ${why}`.trim(), { from: name }),
  );
  const instruction = prompt("opinion", {
    item: itemText(open, options),
    messages: [laterMessages(room, frozenAt), ...stances].filter(Boolean).join("\n"),
    round: roundText(open, turn.seat, rounds),
  });
  const request = speakAs(room, turn.seat, instruction);
  const opinion = await context.answer(opinionSchemaFor(options, item.experts.length), {
    ...request,
    upTo: frozenAt,
    material: laterFiles(room, frozenAt),
    maxTokens: 4_000,
  });
  return { ...opinion, model: context.modelFor(request) };
}

export function itemText({ plan, item, premises }: OpenItem, options: Option[]): string {
  const lines = [
    `Meeting: ${plan.topic}`,
    ...(plan.goal ? [`Goal: ${plan.goal}`] : []),
    ...plan.constraints.map((constraint) => `Constraint: ${constraint}`),
    ...(plan.answers ?? []).map((answer) => `The team says: ${answer}`),
    ...plan.assumptions.map((assumption) => `Assumed: ${assumption}`),
    ...premises,
    `Question: ${item.question}`,
    ...options.map(({ id, text }) => `${id}: ${text}`),
  ];
  return material("agenda-item", lines.join("\n"));
}

function roundText({ plan, item }: OpenItem, expert: Persona, rounds: ItemRound[]): string {
  const last = rounds.findLast(({ answers }) => answers.length > 0);
  const others =
    last?.answers.filter(({ seat }) => seat.code !== expert.code).map(({ answer }) => answer) ?? [];
  if (others.length === 0) return prompt("blind");

  const names = [...plan.experts, item.standIn].flatMap((persona) => persona?.name ?? []);
  const seed = `${itemKey(item)}/${rounds.length}/${expert.code}`;
  const questions = others
    .flatMap((opinion) => opinion.questions)
    .filter((question) => question.includes(expert.name) || !names.some((name) => question.startsWith(name)));
  const own = opinionOf(last, expert.code);
  const otherNames = names.filter((name) => name !== expert.name);
  return prompt("debate", {
    own: material("opinion", own ? argumentText(own) : "none"),
    arguments: anonymised("argument", others.map(argumentText), names, seed),
    questions: questions.length > 0 ? `\n${anonymised("question", questions, otherNames, seed)}` : "",
  });
}

const argumentText = ({ position, reasons, evidence, concerns }: Opinion): string =>
  [
    `Position: ${position}`,
    ...reasons.map((text) => `Reason: ${text}`),
    ...evidence.map((text) => `Evidence: ${text}`),
    ...concerns.map((text) => `Concern: ${text}`),
  ].join("\n");

/** Files that people sent after the talk was frozen. */
const laterFiles = (room: Room, frozenAt: number): Block[] =>
  heardSince(room, frozenAt).flatMap((line) =>
    filesIn(room, line).map((file): Block => {
      if (file.kind !== "text") return file;
      const text = file.text.length > LATER_FILE_CHARACTERS ? "[Left out for length.]" : file.text;
      return { kind: "text", text: material("attachment", text, { name: file.name }) };
    }),
  );
