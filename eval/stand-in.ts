import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type Anthropic from "@anthropic-ai/sdk";
import { Environment } from "../src/base/environment.ts";

export type ModelRequest = Anthropic.MessageCreateParams;
export type Answer = { text: string } | { calls: { name: string; input: unknown }[] };

export interface StandIn {
  /** Settings that send every call here, and hold nothing of the operator's. */
  environment: Environment;
  close(): void;
}

/** A Messages API on loopback. A request that gets no answer is begun and left open, as a slow model leaves it. */
export async function startStandIn(
  answerTo: (request: ModelRequest) => Answer | undefined,
): Promise<StandIn> {
  const server = createServer((incoming, response) => {
    void json(incoming).then(
      (request) => send(response, request as ModelRequest, answerTo(request as ModelRequest)),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    environment: new Environment({ ANTHROPIC_BASE_URL: address, ANTHROPIC_API_KEY: "unused" }, process.cwd()),
    close: () => server.close().closeAllConnections(),
  };
}

function send(response: ServerResponse, { model, messages }: ModelRequest, answer: Answer | undefined): void {
  const emit = (type: string, data: object = {}): void =>
    void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { input_tokens: 0, output_tokens: 0 };
  response.writeHead(200, { "content-type": "text/event-stream" });
  emit("message_start", {
    message: { id: "msg", type: "message", role: "assistant", model, content: [], usage },
  });

  const hasCalls = answer && "calls" in answer;
  const blocks = hasCalls
    ? answer.calls.map(({ name, input }, index) => ({
        content_block: { type: "tool_use", id: `call_${messages.length}_${index}`, name, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
      }))
    : [
        {
          content_block: { type: "text", text: "" },
          delta: { type: "text_delta", text: answer?.text ?? " " },
        },
      ];
  for (const [index, { content_block, delta }] of blocks.entries()) {
    emit("content_block_start", { index, content_block });
    emit("content_block_delta", { index, delta });
    if (!answer) return;
    emit("content_block_stop", { index });
  }
  emit("message_delta", { delta: { stop_reason: hasCalls ? "tool_use" : "end_turn" }, usage });
  emit("message_stop");
  response.end();
}

type Content = string | { type: string }[] | undefined;

/** Words, tool calls and their results, as text. */
export function textOf(content: Content): string {
  if (typeof content === "string") return content;
  return ((content ?? []) as Anthropic.ContentBlockParam[])
    .flatMap((block) => {
      if (block.type === "text") return block.text;
      if (block.type === "tool_use") return `[${block.id}] ${block.name} ${JSON.stringify(block.input)}`;
      return block.type === "tool_result" ? `[result of ${block.tool_use_id}]\n${textOf(block.content)}` : [];
    })
    .join("\n\n");
}
