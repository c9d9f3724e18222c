import { dotted, paragraphs, shorten } from "../../base/wording.ts";
import { shownWords } from "../../cast/shown-words.ts";
import { type Button, notice, type Notice, type Said } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ownTurn } from "../../core/steps/speak.ts";
import { type Phrase, phrasesOf } from "./lines.ts";
import { isAbstention, withOptionLetters } from "./opinions.ts";
import { type ItemOutcome, wordsIn } from "./outcome.ts";
import { expertsOf } from "./plan.ts";
import type { Plan } from "./state.ts";
import { absences, shortPosition, concernsOf, gravestRisks, oneModel, positionText } from "./wording.ts";
import { qualifications, questionsOf, type Remark, verdictText } from "./wording.ts";

/** One post for each thing that the chair must know, with its likely answers. */
export const questionNotices = (plan: Plan): Notice[] =>
  plan.unclear.map(({ question, answers }, index) => {
    const hint = index === plan.unclear.length - 1 ? `\n${phrasesOf(plan)("pinDown")}` : "";
    const buttons = answers.slice(0, 5).map((answer, choice) => ({
      label: shorten(answer, 70) || "…",
      command: `answer ${index + 1} ${choice + 1}`,
    }));
    return notice(`**${shorten(question, 300)}**${hint}`, { buttons });
  });

export function agendaNotice(plan: Plan, unattended: boolean): Notice {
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
    buttons: [{ label: label(phrase("start")), command: "next" }],
  });
}

export const planFacts = (plan: Plan, phrase: Phrase): string[][] =>
  [
    [phrase("topic"), plan.topic],
    [phrase("goal"), plan.goal],
    [phrase("constraints"), plan.constraints.join(" · ")],
    [phrase("assumptions"), plan.assumptions.join(" · ")],
    [
      phrase("participants"),
      plan.experts.map(({ name, title }) => (title ? `${name} (${shownWords(title)})` : name)).join(", "),
    ],
  ].filter(([, text]) => text);

const label = (text: string): string => shorten(text, 45);

/** The latest round. Each turn shows its position, and the first also the item and the round. */
export function turnsOf(room: Room, plan: Plan, outcome: ItemOutcome): Said[] {
  const phrase = phrasesOf(plan);
  const { item, rounds, changes } = outcome;
  const round = rounds.length;
  const turns = (rounds.at(-1)?.answers ?? []).flatMap(({ seat, answer }) => {
    const change = changes.find((each) => each.name === seat.name && each.round === round);
    const from = change ? `${shortPosition(change.from, phrase)} → ` : "";
    const tag = `**${from}${positionText(outcome, answer.position, phrase)}**`;
    // Only someone who has spoken before and stands where they stood may keep silent.
    const words = answer.say.trim() || (round === 1 ? wordsIn(answer) : (change?.why ?? ""));
    return ownTurn(room, seat, words).map((turn) => ({ ...turn, text: `${tag}\n${turn.text}` }));
  });
  const heading = dotted(
    plan.items.length > 1 && `${item.number}. ${item.question}`,
    round > 1 && phrase("round", { round }),
  );
  return turns.map((turn, index) =>
    heading && index === 0 ? { ...turn, text: `**${heading}**\n${turn.text}` } : turn,
  );
}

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
  const buttons = attended ? buttonsFor(outcome, phrase) : undefined;
  return notice(text, { inTalk: true, buttons });
}

function buttonsFor({ item: { number }, sides, options, verdict }: ItemOutcome, phrase: Phrase): Button[] {
  const backed = sides.map(({ position }) => position).filter((position) => !isAbstention(position));
  const choices = backed.length > 0 ? backed : options.map(({ id }) => id);
  const accept = label(phrase("accept"));
  const addFact = label(phrase("addFact"));
  return [
    ...choices.slice(0, 8).map((id) => ({
      label: verdict === "consensus" ? accept : `${accept} ${id}`,
      command: `accept ${number} ${id}`,
    })),
    { label: addFact, command: `reopen ${number}`, ask: addFact },
    ...(verdict === "consensus"
      ? []
      : [{ label: label(phrase("anotherRound")), command: `reopen ${number}` }]),
  ];
}
