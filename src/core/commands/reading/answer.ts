import { z } from "zod";
import { markdownCode } from "../../../base/code-span.ts";
import { Problem, unforeseen } from "../../../base/problem.ts";
import { dayOf } from "../../../base/time.ts";
import { estimateTokens, paragraphs, shorten, stacked } from "../../../base/wording.ts";
import { wallClock } from "../../../dates/zones.ts";
import { linksIn } from "../../../material/links/addresses.ts";
import { briefLine } from "../../../memory/recall.ts";
import { linkTo } from "../../../memory/remembered.ts";
import { markdownText, safeLink } from "../../../record/escape.ts";
import { authorOf } from "../../log/room.ts";
import { isAside } from "../../room/addressing.ts";
import { knownZone } from "../../room/known-zone.ts";
import type { Words } from "../../room/posts.ts";
import { material } from "../../steps/material.ts";
import type { Needs, VerbRequest } from "../verb.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { callerOf } from "./read.ts";
import { choicesOf, ourRoom, stateOf } from "./scene.ts";

const Answer = z.object({
  claims: z.array(z.object({ text: z.string(), source: z.string() })),
  answer: z.string().optional(),
});

/** Something that a claim can rest on. */
interface Source {
  id: string;
  kind: "message" | "entry" | "record";
  text: string;
  link?: string;
}

const ANSWER_MS = 60_000;
const TOKENS = { thread: 20_000, memory: 12_000, records: 4_000 };
const LINE_LENGTH = 3_000;
const MOST_CLAIMS = 8;

/** As many from the start as fit. */
function within(tokens: number, sources: Source[]): Source[] {
  let left = tokens;
  const end = sources.findIndex(({ text }) => (left -= estimateTokens(text) + 10) < 0);
  return end < 0 ? sources : sources.slice(0, end);
}

async function threadSources(request: VerbRequest): Promise<Source[]> {
  const { place, platform, message } = request;
  const room = ourRoom(request);
  const history = !room && place.thread ? await platform.history(place, { withPersonas: true }) : [];
  const lines = room
    ? room.talk.map((line) => ({
        who: line.type === "said" ? `${authorOf(line)} (persona)` : authorOf(line),
        text: line.text,
        link: linkTo(room, line),
      }))
    : history
        .filter(({ id, text }) => id !== message?.id && !isAside(text))
        .map(({ author, text, link }) => ({ who: author.name, text, link }));
  const [first, ...later] = lines.map(({ who, text, link }, index): Source => {
    return { id: `m${index + 1}`, kind: "message", text: `${who}: ${text.slice(0, LINE_LENGTH)}`, link };
  });
  return first ? [first, ...within(TOKENS.thread, later.toReversed()).toReversed()] : [];
}

/** All that fit, so that the model finds one in other words or another language. Past that, the likeliest come first. */
async function memorySources(
  topic: string,
  { place }: VerbRequest,
  { memory }: Needs<"memory">,
): Promise<Source[]> {
  if (!(await memory.isOn(place))) return [];
  const [entries, likely] = await Promise.all([memory.list(place), memory.pick(place, { topic })]);
  const ranked = entries
    .filter(({ party }) => party === undefined)
    .sort((a, b) => Number(likely.includes(b.id)) - Number(likely.includes(a.id)) || b.id - a.id)
    .map((entry): Source => {
      const text = `${briefLine(entry)}${entry.done ? " (done)" : ""}`;
      return { id: `e${entry.id}`, kind: "entry", text, link: entry.link };
    });
  return within(TOKENS.memory, ranked);
}

async function recordSources({ place }: VerbRequest, { records }: Needs<"records">): Promise<Source[]> {
  const all = (await records.minutes(place)).map(
    ({ date, title, takeaways, decisions, link }, index): Source => {
      const points = [
        ...decisions.map(({ text }) => `Decided: ${text}`),
        ...takeaways.map(({ text }) => text),
      ];
      return {
        id: `r${index + 1}`,
        kind: "record",
        text: shorten(`${date}, ${title}. ${points.join(" ")}`, 800),
        link,
      };
    },
  );
  return within(TOKENS.records, all);
}

/** The links and files that came with a question, none of which the host opens. */
function pointedAtBy(question: string, { uploads, room, message }: VerbRequest): string[] {
  const line = message && room?.messages.get(message.id);
  const files = (line?.type === "heard" && line.attachments) || uploads;
  return [...linksIn(question), ...files.map(({ name }) => name)];
}

/** The host's own answer to a question. Code adds every link, and drops a claim whose source is not there. */
export async function answerQuestion(
  question: string,
  request: VerbRequest,
  services: Needs<"memory" | "records" | "models" | "verbs" | "formats" | "store" | "platformAt">,
  signal?: AbortSignal,
): Promise<Words> {
  const sources = (
    await Promise.all([
      recordSources(request, services),
      memorySources(question, request, services),
      threadSources(request),
    ])
  ).flat();
  const shared = [
    choicesOf(services.verbs, request),
    sources.map(({ kind, text, id }) => material(kind, text, { id })).join("\n"),
  ].map((text) => ({ kind: "text" as const, text }));
  const task = prompt("answer", {
    today: dayOf(wallClock(Date.now(), (await knownZone(services, request.place, request.author)) ?? "UTC")),
    state: stateOf(request, services),
    question: material("question", question.slice(0, LINE_LENGTH), { from: request.author.name }),
  });
  const caller = callerOf(request, ANSWER_MS, signal);
  const { claims, answer = "" } = await services.models
    .answer(Answer, { role: "record", prompt: { rules: prompt("answer-rules"), shared, task } }, caller)
    .catch((error: unknown) => {
      throw caller.signal.aborted && !signal?.aborted ? new Problem(unforeseen()) : error;
    });

  const stated = claims.slice(0, MOST_CLAIMS);
  const sourced = stated.flatMap(({ text, source }) => {
    const found = sources.find(({ id }) => id === source.trim());
    return found ? { text: markdownText(shorten(text, 400)), link: safeLink(found.link) } : [];
  });
  const text = stacked(
    markdownText(shorten(answer, 900)),
    ...sourced.map(({ text: claim, link }) =>
      link ? t("answer.claim", { text: claim, link }) : `- ${claim}`,
    ),
  );
  const unread = pointedAtBy(question, request).map((name) => markdownCode(shorten(name, 200)));
  return {
    text: paragraphs(
      text || t("answer.nothing"),
      text && sourced.length < stated.length && t("answer.unsourced"),
      unread.length > 0 && t("answer.unread", { names: unread }),
    ),
  };
}
