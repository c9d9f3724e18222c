import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { tokensOf } from "./cache.ts";
import type { ChatDialect } from "./chat-rules.ts";
import type { ModelRequest } from "./model.ts";
import { type Pace, type RichReply, sendText, until } from "./reply.ts";
import type { Body } from "./rules.ts";

/** Scripts name stop reasons and error codes as the Messages API does. */
const OWN_WORD = {
  max_tokens: "length",
  refusal: "content_filter",
  enforced_spend_limit_reached: "insufficient_quota",
};

export function sendChatError(response: ServerResponse, error: NonNullable<RichReply["error"]>) {
  const { status, message = "error", code, headers = { "retry-after-ms": "1" } } = error;
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(
    JSON.stringify({ error: { message, type: "error", param: null, code: code ? OWN_WORD[code] : null } }),
  );
}

/** Sends a reply as chunks, in this vendor's way. */
export const sendChatReply =
  (dialect: ChatDialect) =>
  async (response: ServerResponse, request: ModelRequest, reply: RichReply, pace: Pace) => {
    const { body, usage } = request;
    const system_fingerprint = `fp_${dialect}`;
    const emit = (data: Body) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    const chunk = (more: Body) =>
      emit({ object: "chat.completion.chunk", system_fingerprint, choices: [], ...more });
    const add = (delta: Body, finish_reason: string | null = null) =>
      chunk({ choices: [{ index: 0, delta, finish_reason }] });

    await until(request.arrivedAt + pace.firstTokenMs);
    if (request.aborted) return;
    response.writeHead(200, { "content-type": "text/event-stream" }).write(": keep-alive\n\n");
    pace.begin();
    request.firstTokenAt = Date.now();
    add({ role: "assistant", content: null });
    if (dialect === "deepseek")
      for (const reasoning_content of ["Let me", " see."]) add({ reasoning_content });
    if (dialect === "ollama") add({ content: "", reasoning: "Let me see." });
    if (dialect === "mistral")
      add({ content: [{ type: "thinking", thinking: [{ type: "text", text: "Let me see." }] }] });

    const overflowed = await sendText(request, reply, pace, (content) => add({ content }));
    if (request.aborted) return;
    if (reply.cut === "error") emit({ error: { message: "The server had an error.", type: "server_error" } });
    if (reply.cut) return reply.cut === "drop" ? response.socket?.end() : response.end();

    const calls = (reply.tools ?? []).map(({ name, input }) => ({
      id: `call_${randomUUID()}`,
      name,
      json: JSON.stringify(input),
    }));
    for (const [index, { id, name, json }] of calls.entries()) {
      usage.output_tokens += tokensOf(json);
      const signed = { extra_content: { google: { thought_signature: "signed" } } };
      if (dialect === "gemini")
        add({ tool_calls: [{ id, function: { name, arguments: json }, ...(index === 0 && signed) }] });
      else
        add({
          tool_calls: [{ index, id, type: "function", function: { name, arguments: json.slice(0, 1) } }],
        });
    }
    for (const [index, { json }] of dialect === "gemini" ? [] : calls.entries())
      add({ tool_calls: [{ index, function: { arguments: json.slice(1) } }] });
    const usual = calls.length > 0 && dialect !== "gemini" ? "tool_calls" : "stop";
    add({}, overflowed ? "length" : reply.stop ? (OWN_WORD[reply.stop] ?? reply.stop) : usual);

    const cached = usage.cache_read_input_tokens;
    const prompt_tokens = usage.input_tokens + usage.cache_creation_input_tokens + cached;
    const total_tokens = prompt_tokens + usage.output_tokens;
    // Gemini counts reasoning only in the total.
    const completion_tokens = dialect === "gemini" ? 1 : usage.output_tokens;
    const hits =
      dialect === "deepseek"
        ? { prompt_cache_hit_tokens: cached }
        : { prompt_tokens_details: { cached_tokens: cached } };
    if (body.stream_options?.include_usage || dialect === "mistral")
      chunk({ usage: { prompt_tokens, completion_tokens, total_tokens, ...hits } });
    response.end("data: [DONE]\n\n");
  };
