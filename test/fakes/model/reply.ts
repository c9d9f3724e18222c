import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { tokensOf } from "./cache.ts";
import type { ModelRequest } from "./model.ts";
import type { Body } from "./rules.ts";

export interface RichReply {
  text?: string;
  json?: unknown;
  /** The text piece by piece. A promise among the pieces holds back the rest until it resolves. */
  chunks?: (string | PromiseLike<unknown>)[];
  /** Nothing is sent until this resolves. */
  hold?: PromiseLike<unknown>;
  /** The stop reason, such as `refusal` or `max_tokens`. */
  stop?: string;
  /** An HTTP error in place of a reply. It says to retry after 1 ms, unless `headers` say otherwise. */
  error?: { status: number; message?: string; code?: string; headers?: Record<string, string> };
  /** Ends the stream after the text: with an `error` event, a dropped socket, or a clean but early close. */
  cut?: "error" | "drop" | "close";
  tools?: { name: string; input: unknown }[];
  /** One web search, and the text cites these pages. */
  citations?: { url: string; title?: string }[];
}

export type Reply = string | RichReply;

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function errorBody({ status, message, code }: NonNullable<RichReply["error"]>) {
  const type = ERROR_TYPES[status] ?? "api_error";
  return { type: "error", error: { type, message: message ?? type, details: code && { error_code: code } } };
}

export function sendError(response: ServerResponse, error: NonNullable<RichReply["error"]>) {
  response.writeHead(error.status, {
    "content-type": "application/json",
    ...(error.headers ?? { "retry-after-ms": "1" }),
  });
  response.end(JSON.stringify(errorBody(error)));
}

export interface Pace {
  firstTokenMs: number;
  tokensPerSecond: number;
  /** Called just before the first token. */
  begin(): void;
}

/** Sends a reply as events or, if the request did not ask for a stream, as one message. */
export async function sendReply(
  response: ServerResponse,
  request: ModelRequest,
  reply: RichReply,
  pace: Pace,
) {
  const { body, usage } = request;
  const content: Body[] = [];
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: body.model,
    content,
    usage,
  };
  const emit = (type: string, data: Body = {}) => {
    if (body.stream) response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  };
  const open = (block: Body) =>
    emit("content_block_start", { index: content.push(block) - 1, content_block: block });
  const add = (delta: Body) => emit("content_block_delta", { index: content.length - 1, delta });
  const close = (whole: Body = {}) => {
    Object.assign(content.at(-1)!, whole);
    emit("content_block_stop", { index: content.length - 1 });
  };

  response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
  emit("message_start", { message: { ...message, stop_reason: null } });
  emit("ping");
  await until(request.arrivedAt + pace.firstTokenMs);
  if (request.aborted) return;
  pace.begin();
  request.firstTokenAt = Date.now();

  // Current Claude models open with a thinking block, so the text is never `content[0]`.
  if (/claude-\w+-5/.test(body.model)) {
    open({ type: "thinking", thinking: "", signature: "" });
    add({ type: "signature_delta", signature: "signed" });
    close({ signature: "signed" });
  }
  if (reply.citations) {
    open({ type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} });
    close();
    open({ type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] });
    close();
    usage.server_tool_use = { web_search_requests: 1 };
  }

  const text = textOf(reply);
  let overflowed = false;
  if (text || reply.chunks?.length) {
    open({ type: "text", text: "" });
    overflowed = await sendText(request, reply, pace, (piece) => add({ type: "text_delta", text: piece }));
    if (request.aborted) return;
    for (const page of reply.citations ?? []) {
      add({
        type: "citations_delta",
        citation: { type: "web_search_result_location", cited_text: text, title: null, ...page },
      });
    }
    if (!reply.cut) close({ text: request.reply });
  }
  if (reply.cut === "error") emit("error", errorBody({ status: 529 }));
  if (reply.cut) return reply.cut === "drop" ? response.socket?.end() : response.end();

  for (const { name, input } of reply.tools ?? []) {
    open({ type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} });
    add({ type: "input_json_delta", partial_json: JSON.stringify(input) });
    close({ input });
    usage.output_tokens += tokensOf(JSON.stringify(input));
  }
  const stop_reason = overflowed ? "max_tokens" : (reply.stop ?? (reply.tools ? "tool_use" : "end_turn"));
  emit("message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
  emit("message_stop");
  response.end(body.stream ? undefined : JSON.stringify({ ...message, stop_reason }));
}

const textOf = ({ text, json }: RichReply) => text ?? (json === undefined ? "" : JSON.stringify(json));

/** Sends the words at their pace, up to the request's length. Resolves to whether they were cut there. */
export async function sendText(
  request: ModelRequest,
  reply: RichReply,
  pace: Pace,
  send: (piece: string) => void,
) {
  const instant = pace.tokensPerSecond === Infinity;
  let overflowed = false;
  for (const chunk of reply.chunks ?? textOf(reply).match(instant ? /.{1,200}/gsu : /.{1,16}/gsu) ?? []) {
    if (typeof chunk !== "string") {
      await chunk;
      continue;
    }
    const piece = chunk.slice(0, request.maxTokens * 4 - request.reply.length);
    overflowed ||= piece !== chunk;
    if (request.reply)
      await until(request.firstTokenAt! + (tokensOf(request.reply + piece) / pace.tokensPerSecond) * 1000);
    if (request.aborted) break;
    request.reply += piece;
    request.usage.output_tokens = tokensOf(request.reply);
    request.lastTokenAt = Date.now();
    send(piece);
  }
  return overflowed;
}

export const until = (time: number) => (time > Date.now() ? sleep(time - Date.now()) : undefined);
