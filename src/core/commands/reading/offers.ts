import { randomUUID } from "node:crypto";
import { markdownCode } from "../../../base/code-span.ts";
import { channelPath } from "../../../base/place.ts";
import { Problem } from "../../../base/problem.ts";
import { DAY_MS } from "../../../base/time.ts";
import { shorten } from "../../../base/wording.ts";
import { askedIn } from "../../../memory/remembered.ts";
import { markdownText } from "../../../record/escape.ts";
import { concerns, type Origin } from "../../erasure/request.ts";
import { excerptsOf, type StoredKind } from "../../erasure/stored-kind.ts";
import type { Words } from "../../room/posts.ts";
import { carryOutAll } from "../carry-out.ts";
import { parseCommand } from "../grammar.ts";
import type { AnyVerb, Needs, VerbRequest } from "../verb.ts";
import { t } from "./lines.ts";
import type { Meaning } from "./meaning.ts";
import { ourRoom } from "./scene.ts";

/** What a person's buttons would do. It is stored, since a command can be longer than a button holds. */
interface Offer extends Origin {
  id: string;
  at: number;
  /** The commands behind each button. */
  choices: string[][];
  isChoice?: boolean;
}

const MOST_KEPT = 20;
const CHOOSE = "choose offer";

const keyOf = ({ place }: Pick<VerbRequest, "place">): string => `offers:${channelPath(place)}`;
const orNothing = (offers: Offer[]): Offer[] | undefined => (offers.length > 0 ? offers : undefined);

export const offersKind: StoredKind = {
  name: "offers",
  rowsOf: (row, person) =>
    excerptsOf(
      row,
      (row.value as Offer[]).filter(({ people }) => people?.includes(person)),
    ),

  async wordsOf(request, { values }) {
    const offers = (await values.get<Offer[]>(keyOf(request))) ?? [];
    return offers.filter((each) => concerns(request, each)).flatMap(({ choices }) => choices.flat());
  },
  async erase({ request }, { values }) {
    await values.update<Offer[]>(keyOf(request), (offers = []) =>
      orNothing(offers.filter((each) => !concerns(request, each))),
    );
  },
};

/** Buttons that only this person can press. */
export async function offer(
  { offered, isUnsure }: Meaning,
  words: string,
  request: VerbRequest,
  { store }: Needs<"store">,
): Promise<Words> {
  const { author, message, place } = request;
  const isHeard = message && ourRoom(request)?.messages.get(message.id)?.type === "heard";
  const choices = isUnsure ? [offered, [isHeard ? "more" : `: ${words}`]] : offered.map((line) => [line]);
  const id = randomUUID().slice(0, 8);
  const at = Date.now();
  await store.values.update<Offer[]>(keyOf(request), (offers = []) => [
    ...offers.filter((each) => at - each.at < DAY_MS).slice(1 - MOST_KEPT),
    { id, at, choices, isChoice: isUnsure, people: [author.id], ...askedIn(message, place) },
  ]);
  const name = markdownText(author.name);
  return {
    text: t(isUnsure ? "offer.unsure" : "offer.confirm", { name, commands: offered.map(markdownCode) }),
    buttons: choices.map((lines, index) => ({
      label: isUnsure && index > 0 ? t("offer.talk") : shorten(lines.join(", "), 60),
      command: `${CHOOSE} ${id} ${index}`,
    })),
  };
}

export const chooseOffer: AnyVerb = {
  names: [CHOOSE],
  fits: (rest) => /^[\da-f]{8} \d$/.test(rest),
  async run(rest, request, services) {
    const [id, index] = rest.split(" ");
    let lines: string[] = [];
    await services.store.values.update<Offer[]>(keyOf(request), (offers = []) => {
      const own = offers.find((each) => each.id === id && each.people?.includes(request.author.id));
      lines = own?.choices[Number(index)] ?? [];
      if (!own || lines.length === 0) return orNothing(offers);
      // Commands that were offered side by side can each be pressed; a choice between two is made once.
      const choices = own.isChoice ? [] : own.choices.with(Number(index), []);
      return orNothing(
        offers.flatMap((each) =>
          each !== own ? each : choices.flat().length > 0 ? { ...own, choices } : [],
        ),
      );
    });
    if (lines.length === 0) throw new Problem(t("offer.gone"));
    const context = { ...request, bare: false, marked: true };
    const commands = lines.map((line) => ({ command: parseCommand(line, services.verbs, context) }));
    return { reply: await carryOutAll(commands, request, services) };
  },
};
