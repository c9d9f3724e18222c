// Structured answers that cite what the prompt really holds, so that every check has work to do.
import { minimalInstance } from "../../test/fakes/model/instance.ts";
import type { ModelRequest } from "../../test/fakes/model/model.ts";
import type { Reply } from "../../test/fakes/model/reply.ts";
import { checksFor } from "../../test/features/review/crew.ts";
import { sourceFiles } from "../inputs/files.ts";
import { range } from "./measuring.ts";

type Answer = (request: ModelRequest, words: () => string) => object | undefined;

const EXPERTS = ["Winston", "John", "Mary"];
const SEGMENTS = ["A1", "A2", "A3"];
const [{ path: auditedFile, lines: auditedLines }] = sourceFiles(100);
const AUDITED = { file: auditedFile, quote: auditedLines[50] };
/** What an auditor, or a persona with a repository, does before it answers. The search has to read every file. */
export const LOOKING = [
  { name: "search", input: { text: AUDITED.quote } },
  { name: "read", input: { path: AUDITED.file } },
];

const sentenceOf = (text: string): string => text.slice(0, text.indexOf(".") + 1);

const messagesIn = (text: string) =>
  [...text.matchAll(/<message id="(\d+)"[^>]*? from="([^"]+)"[^>]*>\n?([^.\n<]+)/g)].map(
    ([, id, name, quote]) => ({ source: Number(id), name, quote }),
  );

/** By a field that only its kind of request asks for. */
const ANSWERS: Record<string, Answer> = {
  takeaways({ text }, words) {
    const messages = messagesIn(text);
    const lastOfEach = [...new Map(messages.map((message) => [message.name, message])).values()];
    return {
      title: "What the room made of it",
      takeaways: messages.slice(-5).map(({ source }) => ({ text: sentenceOf(words()), sources: [source] })),
      disagreements: [{ topic: "Which comes first", sides: lastOfEach.slice(-2) }],
      voices: lastOfEach.map((line) => ({ name: line.name, stance: sentenceOf(words()), lines: [line] })),
    };
  },

  entries: ({ text }, words) => ({
    entries: messagesIn(text)
      .slice(-2)
      .map(({ source, name }) => ({
        type: "moment",
        text: sentenceOf(words()),
        by: name,
        sources: [source],
      })),
  }),

  blockers: ({ task }, words) => ({
    findings: task.includes("Nobody else has been heard")
      ? [{ ...AUDITED, line: 1, severity: "high", claim: words(), fix: "Check it first." }]
      : [],
    say: words(),
  }),

  findings({ text }, words) {
    const files = [...text.matchAll(/<code file="([^"]+)"[^]*?^(\d+) \+(.+)/gm)];
    const findings = files.slice(0, 3).map(([, file, line, quote]) => {
      return { file, line: Number(line), quote, severity: "high", claim: words(), fix: "Check it first." };
    });
    return { findings, rulings: [], say: words() };
  },

  /** Claims about one place are the same. */
  groups({ task }) {
    const claims = [...task.matchAll(/<claim id="(\d+)">\n(\S+)/g)];
    const places = [...new Set(claims.map(([, , place]) => place))];
    return {
      groups: places.map((place) => ({
        ids: claims.filter((claim) => claim[2] === place).map(([, id]) => Number(id)),
      })),
    };
  },

  checks: (request) => checksFor(request),

  /** Every question in the request is an item of its own. */
  items: ({ text }) => ({
    items: [...new Set(text.match(/Should we [^?]+\?/g))].map((question) => {
      return { question, options: ["Yes", "No"], experts: EXPERTS, depends_on: [] };
    }),
  }),

  /** John holds out until he has heard the others, so an item takes two rounds. */
  position({ speakers, task }, words) {
    const dissents = speakers[0] === "John" && !task.includes("<argument");
    return { position: dissents ? "B" : "A", reasons: ["It costs less."], confidence: "high", say: words() };
  },

  themes({ text }) {
    const ids = [...text.matchAll(/<note id="(\d+)"/g)].map(([, id]) => Number(id));
    return {
      themes: range(5).map((theme) => {
        return { title: `Theme ${theme + 1}`, column: "", notes: ids.filter((id) => id % 5 === theme) };
      }),
    };
  },

  actions: () => ({ actions: ["Add a rollback button", "Write down who is on call"] }),

  segments: () => ({ segments: SEGMENTS.map((id) => ({ title: `Segment ${id}`, rule: [id] })) }),

  personas: ({ schema }, words) => ({
    personas: SEGMENTS.map(() => ({
      ...minimalInstance(schema?.properties.personas.items),
      outlook: words(),
    })),
  }),
};

/** Whatever our answer leaves out is the least that the schema allows. */
export function structuredAnswer(request: ModelRequest, words: () => string): Reply {
  if (request.fields.includes("blockers") && request.toolResults.length === 0) return { tools: LOOKING };
  const shown = /<code file="([^"]+)"/.exec(request.text)?.[1];
  if (shown && request.body.tools && request.toolResults.length === 0) {
    // No two searches are alike, and none finds enough to stop early.
    const search = { name: "search", input: { text: words().slice(0, 30) } };
    return { tools: [search, { name: "read", input: { path: shown } }] };
  }
  const [, answer] = Object.entries(ANSWERS).find(([field]) => request.fields.includes(field)) ?? [];
  return { json: { ...minimalInstance(request.schema ?? {}), ...answer?.(request, words) } };
}
