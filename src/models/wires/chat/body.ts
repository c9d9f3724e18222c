import type OpenAI from "openai";
import type { Block } from "../../call.ts";
import { prompt as words } from "../../prompts.ts";
import type { JsonSchema, ModelRequest } from "../../request.ts";
import { wellFormed } from "../wire.ts";
import type { Dialect } from "./dialect.ts";
import { strictSchema } from "./strict-schema.ts";

type Body = OpenAI.ChatCompletionCreateParamsStreaming;

export function bodyOf({ model, prompt, maxTokens, options, turns }: ModelRequest, dialect: Dialect): Body {
  const { effort, schema, mustAnswer } = options;
  // Ollama passes over `tool_choice`, so a model that must answer is offered no tools, unless its turns name them.
  const tools = dialect.tools && (!mustAnswer || turns.length > 0) ? options.tools : undefined;
  const isHeld = !tools || mustAnswer || dialect.formatWithTools;
  const task = options.tools && !dialect.tools ? `${prompt.task}\n\n${words("no-tools")}` : prompt.task;
  return {
    model: model.id,
    stream: true,
    [dialect.lengthField]: Math.min(maxTokens, dialect.longestAnswer),
    ...(dialect.usage && { stream_options: { include_usage: true } }),
    ...(effort && dialect.effort && { reasoning_effort: effort }),
    ...(schema && isHeld && formatOf(schema, dialect)),
    ...(tools && {
      tools: tools.map(({ schema: parameters, ...tool }) => ({
        type: "function",
        function: { ...tool, parameters },
      })),
      ...(mustAnswer && { tool_choice: "none" }),
    }),
    messages: [
      ...(prompt.rules.trim() ? [{ role: "system", content: wellFormed(prompt.rules) } as const] : []),
      // One message, since many chat templates refuse two in a row from the same side.
      { role: "user", content: [...prompt.shared.map(partOf), textPart(task)] },
      ...turns.flatMap(({ echo, results }) => [
        echo as OpenAI.ChatCompletionAssistantMessageParam,
        ...results.map(
          ({ id, text }) => ({ role: "tool", tool_call_id: id, content: wellFormed(text) }) as const,
        ),
      ]),
    ],
  };
}

function formatOf(schema: JsonSchema, { format }: Dialect): Pick<Body, "response_format"> {
  if (format === "none") return {};
  if (format === "json_object") return { response_format: { type: format } };
  return {
    response_format: {
      type: format,
      json_schema: { name: "answer", strict: true, schema: strictSchema(schema) },
    },
  };
}

const textPart = (text: string): OpenAI.ChatCompletionContentPart => ({
  type: "text",
  text: wellFormed(text),
});

/** `FileSizes` lets no PDF get this far. */
const partOf = (block: Block): OpenAI.ChatCompletionContentPart =>
  block.kind === "text"
    ? textPart(block.text)
    : { type: "image_url", image_url: { url: `data:${block.mediaType};base64,${block.base64}` } };
