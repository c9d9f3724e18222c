import type { Order } from "../carry-out.ts";
import type { Commitment } from "../commitments/draft.ts";
import { noteCommitments } from "../commitments/note.ts";
import type { ParsedCommand } from "../grammar.ts";
import type { AnyVerb } from "../verb.ts";

const commitmentsIn = (commands: ParsedCommand[]): Commitment[] =>
  commands.flatMap(({ found }) =>
    found?.verb.commits ? { type: found.verb.commits, words: found.rest } : [],
  );

/** The commands that were read in some words. Their commitments come first, and are noted in one line. */
export function ordersOf(commands: ParsedCommand[], typed: ParsedCommand): Order[] {
  const commitments = commitmentsIn(commands);
  const verb: AnyVerb = {
    names: [],
    run: (_, request, services) => noteCommitments(commitments, request, services),
  };
  const noting = commitments.length > 0 ? [{ text: "", found: { verb, rest: "", marked: true } }] : [];
  return [...noting, ...commands.filter(({ found }) => !found?.verb.commits)].map((command) => ({
    command,
    readIn: command === typed ? undefined : typed.text,
  }));
}
