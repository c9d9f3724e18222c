import { paragraphs, shorten } from "../../base/wording.ts";
import { shownWords } from "../../cast/shown-words.ts";
import { whileOpen } from "../../core/format/buttons.ts";
import { type Button, notice, type Notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { type Phrase, phrasesOf } from "./lines.ts";
import { isAbstention, withOptionLetters } from "./opinions.ts";
import type { ItemOutcome } from "./outcome.ts";
import { expertsOf } from "./plan.ts";
import { draftResult, type Plan, verdictResult } from "./state.ts";
import { absences, concernsOf, gravestRisks, oneModel, positionText } from "./wording.ts";
import { qualifications, questionsOf, type Remark, verdictText } from "./wording.ts";

export const questionName = (number: number): string => `question-${number}`;

export const answerButtons = (answers: string[], number: number): Button[] =>
  answers.slice(0, 5).map((answer, choice) =>
    whileOpen({
      label: shorten(answer, 70) || "…",
      command: `answer ${number} ${choice + 1}`,
    }),
  );

/** One post for each thing that the chair must know, with its likely answers. */
export const questionNotices = (plan: Plan): Notice[] =>
  plan.unclear.map(({ question, answers }, index) => {
    const hint = index === plan.unclear.length - 1 ? `\n${phrasesOf(plan)("pinDown")}` : "";
    return notice(`**${shorten(question, 300)}**${hint}`, {
      buttons: answerButtons(answers, index + 1),
      live: { kind: "format", name: questionName(index + 1) },
    });
  });

export const startButton = (phrase: Phrase): Button =>
  whileOpen({ label: label(phrase("start")), command: "next" });

/** `draft` is its number. */
export function agendaNotice(plan: Plan, draft: number, unattended: boolean): Notice {
  const phrase = phrasesOf(plan);
  const facts = planFacts(plan, phrase).map(([label, text]) => `**${label}:** ${text}`);
  const items = plan.items.map((item) => {
    const names = expertsOf(plan, item).map(({ name }) => name);
    const after =
      item.dependsOn.length > 0 ? ` · ${phrase("after", { items: item.dependsOn.join(", ") })}` : "";
    const options = withOptionLetters(item, []).options.map(({ id, text }) => `- ${id}: ${text}`);
    return [`**${item.number}. ${item.question}** (${names.join(", ")}${after})`, ...options].join("\n");
  });
  const text = [facts.join("\n"), ...items].join("\n\n");
  if (unattended) return notice(text);
  return notice(`${text}\n\n${phrase("confirm")}`, {
    buttons: [startButton(phrase)],
    live: { kind: "format", name: draftResult(draft).key },
  });
}

export const planFacts = (plan: Plan, phrase: Phrase): string[][] =>
  [
    [phrase("topic"), plan.topic],
    [phrase("goal"), plan.goal],
    [phrase("constraints"), plan.constraints.join(" · ")],
    [phrase("answers"), plan.answers?.join(" · ") ?? ""],
    [phrase("assumptions"), plan.assumptions.join(" · ")],
    [
      phrase("participants"),
      plan.experts.map(({ name, title }) => (title ? `${name} (${shownWords(title)})` : name)).join(", "),
    ],
  ].filter(([, text]) => text);

const label = (text: string): string => shorten(text, 45);

/** Each expert's first remark, so that the list is short and nobody is left out of it. */
function firstOfEach(remarks: Remark[], phrase: Phrase): string[] {
  const firsts = remarks.filter(({ name }, index) => remarks[index - 1]?.name !== name);
  const count = remarks.length - firsts.length;
  return [...firsts.map(({ text }) => text), ...(count > 0 ? [phrase("inRecord", { count })] : [])];
}

const listed = (title: string, lines: string[]): string =>
  lines.length > 0 ? [`**${title}**`, ...lines.map((line) => `- ${shorten(line, 400)}`)].join("\n") : "";

export function verdictNotice(room: Room, plan: Plan, outcome: ItemOutcome, maxRounds: number): Notice {
  const phrase = phrasesOf(plan);
  const { item, verdict, sides, rounds, conclusion } = outcome;
  const isSettled = verdict === "consensus";
  const inTheirWords = (isSettled ? [] : sides).map(({ position, voices }) =>
    [
      `**${positionText(outcome, position, phrase)}**`,
      ...voices.map(({ name, words }) => `- ${name}${words && `: “${shorten(words, 350)}”`}`),
    ].join("\n"),
  );
  const notes = [
    ...qualifications(outcome, phrase),
    ...(conclusion ? oneModel([outcome], phrase) : []),
    ...absences(outcome, phrase),
  ];
  const waiting = plan.items
    .filter(({ dependsOn }) => dependsOn.includes(item.number))
    .map(({ number }) => number);
  const attended = !room.setup.unattended;
  const closing = [
    !isSettled && rounds.length >= maxRounds && phrase("outOfRounds", { rounds: maxRounds }),
    !isSettled && outcome.state === "stalled" && phrase("stalled"),
    !isSettled && attended && phrase("goOn"),
    !attended && outcome.state === "out-of-rounds" && phrase("raiseCap"),
    !conclusion && attended && waiting.length > 0 && phrase("waiting", { items: waiting.join(", ") }),
    conclusion && phrase("recommendation"),
    attended && phrase("takeSide"),
  ];
  const text = paragraphs(
    `**${item.number}. ${item.question}**\n**${verdictText(outcome, phrase)}**`,
    ...inTheirWords,
    notes.map((note) => shorten(note, 400)).join("\n"),
    listed(phrase("risks"), [
      ...gravestRisks(outcome, phrase),
      ...firstOfEach(concernsOf(outcome, phrase), phrase),
    ]),
    listed(phrase("questions"), firstOfEach(questionsOf(outcome, phrase), phrase)),
    listed(phrase("actions"), outcome.actions),
    closing.filter(Boolean).join(" "),
  );
  if (!attended) return notice(text, { inTalk: true });
  const live = { kind: "format", name: verdictResult(item, rounds.length).key } as const;
  return notice(text, { inTalk: true, buttons: verdictButtons(outcome, phrase), live });
}

const MOST_CHOICES = 8;

export const anotherRoundButton = ({ item }: ItemOutcome, phrase: Phrase): Button => ({
  label: label(phrase("anotherRound")),
  command: `reopen ${item.number}`,
});

/** One for each option, with its words, since a verdict does not list those that nobody backs. */
export const optionButtons = (
  outcome: ItemOutcome,
  verb: string,
  labelOf: (option: string) => string,
): Button[] =>
  outcome.options.slice(0, MOST_CHOICES + 4).map(({ id, text }) => ({
    label: label(labelOf(`${id}: ${text}`)),
    command: `${verb} ${outcome.item.number} ${id}`,
  }));

/** In a room that has ended, people can still accept or debate again, but take no side. */
export function verdictButtons(outcome: ItemOutcome, phrase: Phrase): Button[] {
  const { item, sides, options, verdict } = outcome;
  const backed = sides.map(({ position }) => position).filter((position) => !isAbstention(position));
  const choices = backed.length > 0 ? backed : options.map(({ id }) => id);
  const accept = label(phrase("accept"));
  const addFact = label(phrase("addFact"));
  return [
    ...choices.slice(0, MOST_CHOICES).map((id) => ({
      label: verdict === "consensus" ? accept : `${accept} ${id}`,
      command: `accept ${item.number} ${id}`,
    })),
    ...optionButtons(outcome, "position", (option) => phrase("back", { option })).map(whileOpen),
    { label: addFact, command: `reopen ${item.number}`, ask: addFact },
    ...(verdict === "consensus" ? [] : [anotherRoundButton(outcome, phrase)]),
  ];
}
