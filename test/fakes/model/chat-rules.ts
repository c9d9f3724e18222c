import type { FakeModelOptions } from "./model.ts";
import { blocksOf, type Body, nodesOf } from "./rules.ts";

export type ChatDialect = "openai" | "gemini" | "deepseek" | "mistral" | "llamacpp" | "ollama";

const FIELDS =
  /^(model|messages|stream|stream_options|max_tokens|max_completion_tokens|reasoning_effort|response_format|tools|tool_choice)$/;
const KEYWORDS =
  /^(type|description|enum|properties|required|additionalProperties|items|anyOf|\$ref|\$defs|minimum|maximum|m(in|ax)Items)$/;

/** Why no server would take this request, if none would. */
export function brokenChatRule(body: Body): string | undefined {
  const extra = Object.keys(body).find((field) => !FIELDS.test(field));
  if (extra) return `Unrecognized request argument supplied: ${extra}`;
  if (typeof body.model !== "string") return "You must provide a model parameter.";
  const lengths = [body.max_tokens, body.max_completion_tokens].filter((length) => length !== undefined);
  if (lengths.length !== 1 || !Number.isInteger(lengths[0]) || lengths[0] < 1)
    return "The answer needs one length, a whole number above 0.";
  if (body.stream_options && !body.stream) return "stream_options is only allowed when stream is enabled.";
  if (body.tools?.length === 0 || (body.tool_choice && !body.tools)) return "tool_choice needs tools.";
  if (body.tools?.some((tool) => tool.type !== "function" || tool.function.parameters?.type !== "object"))
    return "A tool must be a function whose parameters are an object.";
  return messageRule(body.messages) ?? formatRule(body);
}

function messageRule(messages: Body[]) {
  if (!/^(system )?user( assistant( tool)+)*$/.test(messages.map(({ role }) => role).join(" ")))
    return "Conversation roles must alternate.";
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  if (calls.map(({ id }) => id).join() !== messages.flatMap(({ tool_call_id }) => tool_call_id ?? []).join())
    return "Each of tool_calls must be followed by a tool message.";
  for (const call of calls) JSON.parse(call.function.arguments);
  for (const part of messages.flatMap(({ content }) => blocksOf(content))) {
    if (Object.keys(part).join() !== `type,${part.type}`) return `Unknown parameter in a ${part.type} part.`;
    if (part.type === "text" && !part.text.isWellFormed()) return "The body is not valid JSON.";
    if (part.type !== "text" && !/^data:image\/(jpeg|png|gif|webp);base64,/.test(part.image_url?.url))
      return "Invalid image URL.";
  }
}

function formatRule({ response_format: format, messages }: Body) {
  if (format?.type === "json_object" && !/json/i.test(JSON.stringify(messages)))
    return "messages must contain the word json.";
  if (format?.type !== "json_schema") return undefined;
  const { name, strict, schema } = format.json_schema;
  if (!/^[\w-]+$/.test(name) || !strict || schema.type !== "object")
    return "The schema needs a name and an object root.";
  for (const node of nodesOf(schema)) {
    const keyword = Object.keys(node).find((key) => !KEYWORDS.test(key));
    if (keyword) return `Invalid schema: ${keyword} is not permitted.`;
    if (!node.type && !node.anyOf && !node.$ref) return "Invalid schema: it must have a type.";
    if (node.type !== "object") continue;
    if (node.additionalProperties !== false) return "Invalid schema: additionalProperties must be false.";
    if (String(node.required) !== String(Object.keys(node.properties)))
      return "Invalid schema: required must hold every key in properties.";
  }
}

/** What only this vendor refuses. A client cannot always know beforehand, so these are no violations. */
export function unknownTo(dialect: ChatDialect, body: Body): string | undefined {
  const replies: Body[] = body.messages.filter(({ role }) => role === "assistant");
  const refusals: Record<ChatDialect, [unknown, string][]> = {
    openai: [
      [body.max_tokens, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
      [
        body.reasoning_effort && body.model.endsWith("-chat"),
        "Unrecognized request argument supplied: reasoning_effort",
      ],
    ],
    gemini: [
      [
        replies.some(({ tool_calls }) => !tool_calls[0].extra_content),
        "Function call is missing a thought_signature.",
      ],
    ],
    deepseek: [
      [body.response_format?.type === "json_schema", "This response_format type is unavailable now"],
      [body.max_tokens > 8192, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"],
      [
        replies.some((reply) => reply.reasoning_content !== "Let me see."),
        "Missing reasoning_content field.",
      ],
    ],
    mistral: [[body.stream_options, "body.stream_options: Extra inputs are not permitted"]],
    llamacpp: [],
    ollama: [
      [body.reasoning_effort, `"${body.model}" does not support thinking`],
      [
        body.tools && body.model === "plain",
        "registry.ollama.ai/library/plain:latest does not support tools",
      ],
    ],
  };
  return refusals[dialect].find(([applies]) => applies)?.[1];
}

/** What the server says of itself at this path, if anything. */
export function describeServer(path: string | undefined, { chat, context = 131_072 }: FakeModelOptions) {
  if (path === "/v1/models")
    return {
      object: "list",
      data: [{ id: "tiny", ...(chat === "llamacpp" && { meta: { n_ctx: context } }) }],
    };
  if (chat !== "ollama") return undefined;
  if (path === "/api/ps") return { models: [{ name: "tiny:latest", context_length: context }] };
  return path === "/api/show" ? { capabilities: ["completion"] } : undefined;
}

const blockOf = ({ text, image_url }: Body): Body =>
  image_url ? { type: "image", source: { data: image_url.url.split(",")[1] } } : { type: "text", text };

/** The request in the Messages API's terms, so that scripts read both alike. These servers cache unasked. */
export function chatAsMessages(body: Body): Body {
  const system = body.messages.find(({ role }) => role === "system")?.content;
  const [{ content }, ...later] = body.messages.slice(system ? 1 : 0);
  const blocks = blocksOf(content).map(blockOf);
  if (blocks.length > 1) blocks.at(-2)!.cache_control = {};
  return {
    model: body.model,
    max_tokens: body.max_tokens ?? body.max_completion_tokens,
    system,
    tools: body.tools?.map((tool) => tool.function),
    tool_choice: body.tool_choice && { type: body.tool_choice },
    output_config: { format: body.response_format?.json_schema },
    messages: [
      { role: "user", content: blocks },
      ...later.map((message) =>
        message.role === "tool"
          ? { role: "user", content: [{ type: "tool_result", content: message.content }] }
          : { role: "assistant", content: [{ type: "tool_use", calls: message.tool_calls }] },
      ),
    ],
  };
}
