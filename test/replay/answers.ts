import type { ModelRequest } from "../fakes/model/model.ts";

/** What a model replied to one request. Nothing in it holds a prompt's wording, so prompts can change. */
export interface Answer {
  /** Whose words were asked for; none for the host's paperwork. */
  speakers: string[];
  /** The top-level fields of the schema; none for plain text. */
  fields: string[];
  /** In a meeting, the item's question, since one expert is asked about several at once. */
  about?: string;
  /** How each message that the reply cites begins, by the id that it had then. */
  cites?: Record<string, string>;
  reply: string | object;
}

export interface Recording {
  writtenBy: "model";
  /** In the order in which they were given, which decides who speaks next. */
  answers: Answer[];
}

export const fits = ({ speakers, fields, about = "" }: Answer, request: ModelRequest) =>
  speakers.toSorted().join() === request.speakers.toSorted().join() &&
  (fields.length === 0 ? !request.schema : fields.some((field) => request.fields.includes(field))) &&
  request.task.includes(about);

/** The reply's text, citing each message by the id that it has in this request. */
export function replyTo(request: ModelRequest, { reply, cites }: Answer): string {
  if (typeof reply === "string") return reply;
  const messages = [...request.text.matchAll(/<message id="(\d+)"[^>]*>\n([^]*?)\n<\/message>/g)];
  const idNow = (id: number) =>
    Number(messages.find(([, , text]) => cites?.[id] && text.startsWith(cites[id]))?.[1] ?? 0);
  return JSON.stringify(reply, (key, value) => {
    if (!cites) return value;
    return key === "sources" ? value.map(idNow) : key === "source" ? idNow(value) : value;
  });
}

/** Every value under this key, at any depth. */
export const valuesOf = (key: string, value: unknown): unknown[] =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([name, inner]) => (name === key ? [inner] : valuesOf(key, inner)))
    : [];

/** Slack shows Markdown in its own way, so texts are compared by their letters and digits. */
export const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
