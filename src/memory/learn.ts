import { z } from "zod";
import { promptFile } from "../base/prompt-file.ts";
import { shorten } from "../base/wording.ts";
import { type DeclaredResult, declareResult } from "../core/log/declared.ts";
import { reachesPersonas } from "../core/log/entry.ts";
import { isHeard, isSaid, type Line, type Room, talkAfter } from "../core/log/room.ts";
import { type Outcome, type Step, type StepContext, stepFor } from "../core/steps/step.ts";
import { linesInPortions, excerptOf } from "./excerpt.ts";
import { t } from "./lines.ts";
import { runsOf } from "./recurring-step.ts";
import { madeFrom, type NewMemory, type Remembered } from "./remembered.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

const EXCHANGES = { first: 2, later: 5 };
/** A round has ended, as far as we can tell, when no turn follows for this long. */
const QUIET_MS = 1000;
const ENTRIES_AT_ONCE = 5;
const ENTRY_LENGTH = 300;

const LearnedEntries = z.object({
  entries: z.array(
    z.object({
      type: z.enum(["dynamic", "moment", "callback", "outcome"]).catch("moment"),
      text: z.string(),
      by: z.string().catch(""),
      sources: z.array(z.number()).catch([]),
    }),
  ),
});

const Seq = z.number();
/** The last line that a run has read. */
const learnedUpTo = (run: number): DeclaredResult<number> => declareResult(`learn:${run}`, Seq);

interface LearningStore {
  /** Leaves out what was said while memory was off, and the sources of what was forgotten. */
  learnable(lines: Line[]): Promise<Line[]>;
  /** Resolves to nothing if the talk has been revised since the entry `seq`. */
  add(entries: NewMemory[], seq: number): Promise<Remembered[] | undefined>;
}

/** Reads the talk that no step has read yet, one party at a time. */
export function learningSteps(room: Room, store: LearningStore): Step[] {
  if (room.opened.origin === "guest") return [];
  const { next, failure, readUpTo } = progressOf(room);
  const unread = unreadTalk(room, readUpTo ?? 0);
  const last = unread?.lines.at(-1);
  if (!unread || !last) return [];
  const { party, lines } = unread;

  // After a failure, only more talk or the end of the room is worth another try.
  const failedAt = failure?.seq ?? 0;
  const closedAt = room.status === "open" ? unread.until : (room.ending?.seq ?? Infinity);
  const isLastRun = closedAt !== Infinity && failedAt < closedAt;
  const exchanges = countExchanges(failedAt > 0 ? talkAfter(room, failedAt) : lines);
  const enough = exchanges >= (readUpTo === undefined ? EXCHANGES.first : EXCHANGES.later);
  if (!isLastRun && !(enough && room.status === "open" && !isHeard(last) && room.outbox.length === 0))
    return [];

  const { seq } = room;
  const run = async (context: StepContext): Promise<Outcome<number>> => {
    const limit = context.promptLimit({ role: "record" });
    for (const portion of linesInPortions(await store.learnable(lines), limit)) {
      const entries = context.offline ? noteTopic(room, portion) : await learnFrom(room, portion, context);
      const notes = entries.map((entry) => ({ ...entry, party }));
      if (!(await store.add(notes, seq))) return { again: true };
    }
    return { value: last.seq };
  };
  return [stepFor(next, { background: true, at: isLastRun ? undefined : last.at + QUIET_MS, run })];
}

function progressOf(room: Room): ReturnType<typeof runsOf<number>> & { readUpTo?: number } {
  const runs = runsOf(room, learnedUpTo);
  let readUpTo: number | undefined;
  for (let run = runs.count - 1; run >= 0 && readUpTo === undefined; run--)
    readUpTo = learnedUpTo(run).read(room);
  return { ...runs, readUpTo };
}

/** No step to come reads the talk up to this entry. */
export function unlearnedAfter(room: Room): number {
  if (room.opened.origin === "guest") return Infinity;
  const { readUpTo = 0 } = progressOf(room);
  return room.setup.memory || unreadTalk(room, readUpTo) ? readUpTo : Infinity;
}

/** The earliest unread talk in which a party with memory spoke, and where that party left the room. */
function unreadTalk(
  room: Room,
  readUpTo: number,
): { party: string; lines: Line[]; until: number } | undefined {
  for (const [index, { id, since, memory }] of room.parties.entries()) {
    const until = room.parties[index + 1]?.since ?? Infinity;
    if (!memory || until <= readUpTo) continue;
    const lines = talkAfter(room, Math.max(readUpTo, since)).filter(
      (line) => line.seq < until && !(isHeard(line) && line.earlier),
    );
    if (lines.some(isSaid) || (readUpTo > since && lines.some(isAsked))) return { party: id, lines, until };
  }
  return undefined;
}

const isAsked = (line: Line): boolean => isHeard(line) && reachesPersonas(line.to);

/** An exchange is a person's message to the room and the answer that it got. */
function countExchanges(lines: Line[]): number {
  const turns = lines.filter((line) => isAsked(line) || isSaid(line));
  return turns.filter((line, index) => isHeard(line) && turns[index + 1]?.type === "said").length;
}

async function learnFrom(room: Room, lines: Line[], context: StepContext): Promise<NewMemory[]> {
  const { entries } = await context.answer(LearnedEntries, {
    role: "record",
    task: prompt("learn", {
      most: ENTRIES_AT_ONCE,
      unfinished: room.status === "open" ? prompt("unfinished") : "",
    }),
    upTo: 0,
    material: [excerptOf(lines)],
  });
  return entries.slice(0, ENTRIES_AT_ONCE).map(({ type, text, by, sources }) => {
    const cited = lines.filter(({ seq }) => sources.includes(seq));
    const origin = madeFrom(room, cited.length > 0 ? cited : lines);
    const named = room.people.filter(({ name }) => `${by} ${text}`.includes(name)).map(({ id }) => id);
    return {
      type,
      text: shorten(text, ENTRY_LENGTH),
      by: shorten(by, 80) || undefined,
      ...origin,
      people: [...new Set([...(origin.people ?? []), ...named])],
    };
  });
}

/** Without a model, a party remembers what it was asked. */
function noteTopic(room: Room, lines: Line[]): NewMemory[] {
  const asked = lines.filter(isHeard).find((line) => isAsked(line) && line.text);
  if (!asked) return [];
  const text = t("askedAbout", { person: asked.author.name, topic: shorten(asked.text, 160) });
  return [{ type: "callback", text, ...madeFrom(room, [asked]) }];
}
