import { z } from "zod";
import { portionsOf } from "../../base/lists.ts";
import { type Place, whoIs } from "../../base/place.ts";
import { dayOf } from "../../base/time.ts";
import { estimateTokens, literalPattern, oneLine, shorten, wordsOf } from "../../base/wording.ts";
import { placeInKey } from "../../core/erasure/stored-kind.ts";
import type { Uses } from "../../core/room/parts.ts";
import type { Message } from "../../core/room/platform.ts";
import { material } from "../../core/steps/material.ts";
import { prompt as housePrompt } from "../../core/steps/prompts.ts";
import { standing } from "../../memory/remembered.ts";
import type { Caller } from "../../models/call.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";

/** What a reading of the channel found. Code has found `quote` in what it links to. */
export const Agreement = z.object({
  quote: z.string(),
  by: z.string(),
  /** Ids of those whose words these are. */
  people: z.array(z.string()),
  /** Who is told that it is taken up. */
  author: z.object({ id: z.string(), name: z.string() }).optional(),
  link: z.string().optional(),
  /** Absent if it is a recorded decision. */
  messageId: z.string().optional(),
  /** The thread that it was made in, or that its message would start. */
  thread: z.string().optional(),
  /** How many of the oldest messages there was no space to read. */
  unread: z.number(),
});
export type Agreement = z.infer<typeof Agreement>;

interface Candidate extends Omit<Agreement, "quote" | "unread"> {
  kind: "message" | "decision";
  text: string;
}

export interface Search {
  since: number;
  /** What people have written since then. */
  messages: Message[];
  /** What the party took up before. */
  earlier: { text: string; link?: string }[];
}

const QUOTE_LENGTH = 300;
const MESSAGE_LENGTH = 4_000;
const PORTION_TOKENS = 50_000;
const MOST_PORTIONS = 5;

/** The agreement that met the least challenge since `since`; nothing in a quiet week. */
export async function findAgreement(
  parts: Uses<"memory" | "models">,
  search: Search,
  caller: Caller,
): Promise<Agreement | undefined> {
  const all = await candidatesIn(parts, caller.place, search);
  const tokensOf = (candidate: Candidate): number => estimateTokens(blockOf(candidate, all.length));
  // Counted from the newest, so that it is the oldest that go unread.
  const portions = [...portionsOf(all.toReversed(), tokensOf, { size: PORTION_TOKENS })]
    .slice(0, MOST_PORTIONS)
    .map((portion) => portion.reverse());
  const isFresh = (text: string): boolean => !search.earlier.some((taken) => repeats(text, taken.text));

  const picks = await Promise.all(portions.map((portion) => pickIn(parts, portion, search, caller)));
  const best = picks
    .flat()
    .sort((a, b) => a.challenge - b.challenge)
    .find(({ quote }) => isFresh(quote));
  if (!best) return undefined;
  const { kind: _kind, text: _text, ...from } = best.from;
  return { ...from, quote: shorten(best.quote, QUOTE_LENGTH), unread: all.length - portions.flat().length };
}

/** Word for word. Whether other words say the same is for the model, which is shown the earlier ones. */
function repeats(one: string, other: string): boolean {
  const [a = "", b = ""] = [one, other].map((text) => ` ${wordsOf(text).join(" ")} `);
  return a.includes(b) || b.includes(a);
}

async function candidatesIn(
  { memory }: Uses<"memory">,
  place: Place,
  { since, earlier, messages }: Search,
): Promise<Candidate[]> {
  const said = messages.map(({ id, place: { thread = id }, author, at, text, link }): Candidate => ({
    kind: "message",
    text,
    thread,
    link,
    messageId: id,
    by: `${author.name}, ${dayOf(at)}`,
    people: [author.id],
    author: whoIs(author),
  }));
  const decisions = standing((await memory.isOn(place)) ? await memory.list(place) : [])
    .filter(({ type, at }) => type === "decision" && at >= since)
    .map(({ text, by, at, link, people = [], noted, thread, source }): Candidate => {
      const day = dayOf(at);
      const id = noted?.person ?? (people.length === 1 ? people[0] : undefined);
      return {
        kind: "decision",
        text,
        link,
        people,
        thread: thread ?? (source && placeInKey(source.room).thread),
        by: by === undefined ? t("recordedForSomeone", { day }) : t("recordedFor", { name: by, day }),
        author: id && by ? { id, name: by } : undefined,
      };
    });
  const takenLinks = new Set(earlier.flatMap(({ link }) => link ?? []));
  return [...said, ...decisions]
    .filter(({ kind, link = "" }) => kind === "decision" || !takenLinks.has(link))
    .map((candidate) => ({ ...candidate, text: shorten(candidate.text, MESSAGE_LENGTH) }));
}

const blockOf = ({ kind, text, thread = "", by }: Candidate, id: number): string =>
  material(kind, text, { id, from: by, thread });

interface Nomination {
  from: Candidate;
  quote: string;
  challenge: number;
}

const Answer = z.object({
  nothing_agreed: z.boolean().catch(false),
  id: z.number().catch(-1),
  quote: z.string().catch(""),
  challenge: z.number().catch(5),
});

/** A real quote under the wrong id is still real. With a misquote, the block that the model named speaks for itself. */
function nominationIn(portion: Candidate[], answer: z.infer<typeof Answer>): Nomination | undefined {
  const { id, challenge } = answer;
  const quote = oneLine(answer.quote).slice(0, MESSAGE_LENGTH);
  const named = portion[id];
  const pattern = new RegExp(literalPattern(quote), "iu");
  // One word is found almost anywhere, and says nothing.
  for (const from of wordsOf(quote).length > 1 ? [named ?? [], portion].flat() : []) {
    const [found] = pattern.exec(from.text) ?? [];
    if (found) return { from, quote: found, challenge };
  }
  return named && { from: named, quote: named.text, challenge };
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
  const Checked = Answer.refine((answer) => answer.nothing_agreed || nominationIn(portion, answer), {
    error: "No block has that id or those words.",
  });
  const answer = await models.answer(Checked, { role: "record", prompt: call }, caller);
  const nomination = answer.nothing_agreed ? undefined : nominationIn(portion, answer);
  return nomination ? [nomination] : [];
}
