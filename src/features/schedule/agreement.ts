import { z } from "zod";
import { likeness } from "../../base/likeness.ts";
import { portionsOf } from "../../base/lists.ts";
import type { Place } from "../../base/place.ts";
import { promptFile } from "../../base/prompt-file.ts";
import { dayOf } from "../../base/time.ts";
import { estimateTokens, oneLine, shorten, wordsOf } from "../../base/wording.ts";
import { isAside } from "../../core/room/addressing.ts";
import type { Uses } from "../../core/room/parts.ts";
import { material } from "../../core/steps/material.ts";
import { prompt as housePrompt } from "../../core/steps/prompts.ts";
import { type Caller, ModelError } from "../../models/call.ts";
import { t } from "./lines.ts";

export const prompt = promptFile(new URL("prompts.md", import.meta.url));

/** All that is kept after reading a channel. Code has found `quote` in what it links to. */
export interface Agreement {
  quote: string;
  by: string;
  /** Ids of those whose words these are. */
  people: string[];
  link?: string;
  /** Absent if it is a recorded decision. */
  messageId?: string;
  thread?: string;
  /** How many of the oldest messages there was no space to read. */
  unread: number;
}

interface Candidate extends Omit<Agreement, "quote" | "unread"> {
  kind: "message" | "decision";
  text: string;
  thread: string;
}

export interface Search {
  since: number;
  /** What the party took up before. */
  earlier: { text: string; link?: string }[];
  /** The party's own threads, which are not its next topic. */
  ownThreads: (string | undefined)[];
}

const QUOTE_LENGTH = 300;
const MESSAGE_LENGTH = 4_000;
const PORTION_TOKENS = 50_000;
const MOST_PORTIONS = 5;
const REPEAT = 0.8;

const Answer = z.object({
  nothing_agreed: z.boolean().catch(false),
  id: z.number().catch(0),
  quote: z.string().catch(""),
  challenge: z.number().catch(5),
});

/** The agreement that met the least challenge since `since`; nothing in a quiet week. */
export async function findAgreement(
  parts: Uses<"platformAt" | "memory" | "models">,
  search: Search,
  caller: Caller,
): Promise<Agreement | undefined> {
  const all = await candidatesIn(parts, caller.place, search);
  const tokensOf = (candidate: Candidate): number => estimateTokens(blockOf(candidate, all.length));
  // Counted from the newest, so that it is the oldest that go unread.
  const portions = [...portionsOf(all.toReversed(), tokensOf, { size: PORTION_TOKENS })]
    .slice(0, MOST_PORTIONS)
    .map((portion) => portion.reverse());
  const isFresh = (text: string): boolean =>
    !search.earlier.some((taken) => likeness(taken.text, text) >= REPEAT);

  const picks = await Promise.all(portions.map((portion) => pickIn(parts, portion, search, caller)));
  const best = picks
    .flat()
    .sort((a, b) => a.challenge - b.challenge)
    .find(({ quote }) => isFresh(quote));
  if (!best) return undefined;
  const { by, people, link, messageId, thread } = best.from;
  const unread = all.length - portions.flat().length;
  return { quote: shorten(best.quote, QUOTE_LENGTH), by, people, link, messageId, thread, unread };
}

async function candidatesIn(
  { platformAt, memory }: Uses<"platformAt" | "memory">,
  place: Place,
  { since, earlier, ownThreads }: Search,
): Promise<Candidate[]> {
  const messages = (await platformAt(place).history(place, { since }))
    .filter(({ author, text }) => !author.bot && text && !isAside(text) && !text.startsWith("@Party"))
    .filter(({ place: { privacy, thread } }) => !privacy && !(thread && ownThreads.includes(thread)))
    .map(({ id, place: { thread = id }, author, at, text, link }): Candidate => ({
      kind: "message",
      text,
      thread,
      link,
      messageId: id,
      by: `${author.name}, ${dayOf(at)}`,
      people: [author.id],
    }));
  const decisions = ((await memory.isOn(place)) ? await memory.list(place) : [])
    .filter(({ type, at }) => type === "decision" && at >= since)
    .map(({ text, by, at, link, people = [] }): Candidate => {
      const day = dayOf(at);
      const source =
        by === undefined ? t("recordedForSomeone", { day }) : t("recordedFor", { name: by, day });
      return { kind: "decision", text, thread: "", link, by: source, people };
    });
  const takenLinks = new Set(earlier.flatMap(({ link }) => link ?? []));
  return [...messages, ...decisions]
    .filter(({ kind, link = "" }) => kind === "decision" || !takenLinks.has(link))
    .map((candidate) => ({ ...candidate, text: shorten(candidate.text, MESSAGE_LENGTH) }));
}

const blockOf = ({ kind, text, thread, by }: Candidate, id: number): string =>
  material(kind, text, { id, from: by, thread });

interface Nomination {
  from: Candidate;
  quote: string;
  challenge: number;
}

async function pickIn(
  { models }: Uses<"models">,
  portion: Candidate[],
  search: Search,
  caller: Caller,
): Promise<Nomination[]> {
  const earlier = search.earlier.map(({ text }) => material("earlier", text)).join("\n");
  const shared = [{ kind: "text" as const, text: portion.map(blockOf).join("\n") }];
  const call = { rules: housePrompt("rules"), shared, task: prompt("pick", { earlier }) };
  const answer = await models
    .answer(Answer, { role: "record", prompt: call }, caller)
    .catch((error: unknown) => {
      if (!(error instanceof ModelError) || error.kind === "cap") throw error;
    });
  if (answer?.nothing_agreed) return [];
  const words = oneLine(answer?.quote ?? "");
  // One word is found almost anywhere, and says nothing.
  const quote = wordsOf(words).length > 1 && words;
  // A real quote under the wrong id is still real.
  const from = quote && [portion[answer?.id ?? 0], ...portion].find((other) => other?.text.includes(quote));
  return answer && from ? [{ from, quote, challenge: answer.challenge }] : pickByWords(portion);
}

const PROPOSES =
  /\b(?:let['’]?s|we(?:['’]ll| will| should| are going)|decided|decision|propose|going with|go with)\b/i;
const ASSENTS = /^\W*(?:\+1|lgtm|agreed?|sounds good|ship it|sure|ok(?:ay)?|yes|yep)\b|^\+1|👍/i;
const DOUBTS = /\?|\b(?:but|however|risk\w*|concern\w*|worr\w+|disagree|instead|not sure)\b/i;

/** With no model, or one that misquotes: proposals, ranked by the assent and doubt in what followed them. */
function pickByWords(portion: Candidate[]): Nomination[] {
  return portion.flatMap((from, index) => {
    if (from.kind === "message" && !PROPOSES.test(from.text)) return [];
    const following = portion.slice(index + 1, index + 30).filter(({ kind }) => kind === "message");
    const inThread = following.filter(({ thread }) => thread === from.thread);
    const replies = inThread.length > 0 ? inThread : following.slice(0, 3);
    const count = (words: RegExp): number => replies.filter(({ text }) => words.test(text)).length;
    return { from, quote: from.text, challenge: 5 + 2 * count(DOUBTS) - count(ASSENTS) };
  });
}
