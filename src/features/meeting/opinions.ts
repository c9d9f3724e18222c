import { z } from "zod";
import { shorten } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import type { Round } from "../../debate/rounds.ts";
import type { Positions } from "../../debate/verdict.ts";
import type { Item } from "./state.ts";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("");
/** The ways to back no option. */
const ABSTENTIONS = ["UNSURE", "PEOPLE", "BLOCK"] as const;

export const isAbstention = (position: string): position is (typeof ABSTENTIONS)[number] =>
  ABSTENTIONS.some((word) => word === position);

const sentences = z.array(z.string()).transform((texts) => texts.filter((text) => text.trim()));

const opinionSchema = z.object({
  reasons: sentences,
  evidence: sentences,
  position: z.enum([...LETTERS, "NEW", ...ABSTENTIONS]),
  confidence: z.enum(["low", "medium", "high"]),
  concerns: sentences,
  questions: sentences,
  say: z.string().catch(""),
  new_option: z.string().optional(),
  changed_because: z.string().optional(),
});

export const Opinion = opinionSchema.extend({ model: z.string() });
export type Opinion = z.infer<typeof Opinion>;
export type ItemRound = Round<Persona, Opinion>;

export interface Option {
  id: string;
  text: string;
  addedBy?: string;
}

/** The same JSON schema for every item and round, but a letter that no option has is malformed. */
export const opinionSchemaFor = (options: Option[], seats: number): z.ZodType<Omit<Opinion, "model">> =>
  opinionSchema
    .refine(({ position }) => position.length > 1 || options.some(({ id }) => id === position), {
      error: "There is no option with that letter.",
      path: ["position"],
    })
    .refine(
      ({ position, new_option }) =>
        position !== "NEW" || (new_option?.trim() && options.length + seats <= LETTERS.length),
      { error: "NEW needs its words here, and space for another option.", path: ["new_option"] },
    );

/**
 * Gives each added option the next letter and puts that in its author's position. Two that read alike
 * still get two letters: whether they are the same is for their authors to say in the next round.
 */
export function withOptionLetters(
  item: Item,
  given: ItemRound[],
): { options: Option[]; rounds: ItemRound[] } {
  const options: Option[] = [];
  function add(text: string, addedBy?: string): string {
    const id = LETTERS[options.length] ?? "";
    options.push({ id, text, addedBy });
    return id;
  }
  for (const text of item.options) add(text);
  const rounds = given.map((round) => ({
    ...round,
    answers: round.answers.map(({ seat, answer }) => ({
      seat,
      answer:
        answer.position === "NEW"
          ? { ...answer, position: add(shorten(answer.new_option ?? "", 200), seat.name) }
          : answer,
    })),
  }));
  return { options, rounds };
}

export const positionsOf = ({ answers }: ItemRound): Positions =>
  new Map(
    answers.map(({ seat, answer }) => [seat.code, isAbstention(answer.position) ? null : answer.position]),
  );

export const opinionOf = (round: ItemRound | undefined, code: string): Opinion | undefined =>
  round?.answers.find(({ seat }) => seat.code === code)?.answer;

/** The round in which nobody had seen another's opinion. */
export const blindRoundOf = (rounds: ItemRound[]): ItemRound | undefined =>
  rounds.find(({ answers }) => answers.length > 0);
