import type Anthropic from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import type { Block } from "../../call.ts";
import type { JsonSchema, ModelRequest } from "../../request.ts";
import { MOST_SEARCHES } from "../../web-search.ts";
import { wellFormed } from "../wire.ts";

const MOST_MARKS = 4;
const MARK = { cache_control: { type: "ephemeral" } } as const;

/** The oldest version of the tool, as the one that most models and gateways know. */
const WEB_SEARCH: Anthropic.ToolUnion = {
  type: "web_search_20250305",
  name: "web_search",
  max_uses: MOST_SEARCHES,
};

export function bodyOf(
  { model, prompt, maxTokens, options, turns }: ModelRequest,
  marks: number[],
): Anthropic.MessageCreateParamsNonStreaming {
  // In a tool loop, each round reads the one before from the cache.
  const marked = model.isClaude ? turns.at(-1)?.results.at(-1) : undefined;
  const kept = marks.slice(0, marked ? MOST_MARKS - 1 : MOST_MARKS);
  const markedAt = <T>(block: T, position: number): T =>
    kept.includes(position) ? { ...block, ...MARK } : block;
  const content = [
    ...prompt.shared.map((block, index) => markedAt(wireBlock(block), index + 1)),
    textBlock(prompt.task),
  ];
  const later = turns.flatMap(({ echo, results }): Anthropic.MessageParam[] => {
    const returned = results.map((result): Anthropic.ToolResultBlockParam => ({
      type: "tool_result",
      tool_use_id: result.id,
      content: wellFormed(result.text),
      is_error: result.isError,
      ...(result === marked && MARK),
    }));
    const reply = { role: "assistant", content: echo as Anthropic.ContentBlockParam[] } as const;
    return returned.length > 0 ? [reply, { role: "user", content: returned }] : [reply];
  });
  return {
    model: model.id,
    max_tokens: maxTokens,
    ...fieldsFor(options),
    ...(prompt.rules.trim() && { system: [markedAt(textBlock(prompt.rules), 0)] }),
    messages: [{ role: "user", content }, ...later],
  };
}

function fieldsFor({
  effort,
  schema,
  tools = [],
  searches,
  mustAnswer,
}: ModelRequest["options"]): Pick<Anthropic.MessageCreateParams, "output_config" | "tools" | "tool_choice"> {
  const format = schema && ({ type: "json_schema", schema: narrowed(schema) } as const);
  const offered = [
    ...tools.map(({ schema: input, ...tool }) => ({
      ...tool,
      input_schema: { ...narrowed(input), type: "object" as const },
    })),
    ...(searches ? [WEB_SEARCH] : []),
  ];
  return {
    ...((effort ?? format) && { output_config: { ...(effort && { effort }), ...(format && { format }) } }),
    ...(offered.length > 0 && { tools: offered, ...(mustAnswer && { tool_choice: { type: "none" } }) }),
  };
}

const narrowedSchemas = new WeakMap<JsonSchema, JsonSchema>();

/** The part of JSON Schema that the API takes; other bounds move into descriptions. */
function narrowed(schema: JsonSchema): JsonSchema {
  const json = narrowedSchemas.get(schema) ?? transformJSONSchema(schema);
  narrowedSchemas.set(schema, json);
  return json;
}

const textBlock = (text: string): Anthropic.TextBlockParam => ({ type: "text", text: wellFormed(text) });

function wireBlock(block: Block): Anthropic.ContentBlockParam {
  if (block.kind === "text") return textBlock(block.text);
  const source = { type: "base64", data: block.base64 } as const;
  return block.kind === "pdf"
    ? { type: "document", source: { ...source, media_type: "application/pdf" } }
    : {
        type: "image",
        source: { ...source, media_type: block.mediaType as Anthropic.Base64ImageSource["media_type"] },
      };
}
