/** The request as it came over the wire. Loosely typed, since tests look at whatever was sent. */
export type Body = Record<string, any>;

export const blocksOf = (content): Body[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** Every block in the order in which the cache reads them. */
export const promptOf = (body: Body): Body[] => [
  ...(body.tools ?? []),
  ...blocksOf(body.system),
  ...body.messages.flatMap((message) => blocksOf(message.content)),
];

export const isKnownModel = (model: string) =>
  !model.startsWith("claude-") ||
  /^claude-(haiku-[45]-5|sonnet-(4-6|5|5-[56])|opus-(4-[5-8]|5|5-[56])|fable-5(-[12])?)(-\d{8})?$/.test(
    model,
  );

const FIELDS =
  /^(model|max_tokens|messages|system|stream|tools|tool_choice|thinking|output_config|metadata|stop_sequences|cache_control|diagnostics)$/;
const UNSUPPORTED =
  /^(minimum|maximum|exclusiveM\w+|multipleOf|m(in|ax)Length|maxItems|oneOf|propertyNames|default)$/;

/** Why the Messages API would answer this request with a 400, if it would. */
export function brokenRule(body: Body): string | undefined {
  const extra = Object.keys(body).find((field) => !FIELDS.test(field));
  if (extra) return `${extra}: Extra inputs are not permitted`;
  if (typeof body.model !== "string") return "model: Field required";
  if (!Number.isInteger(body.max_tokens) || body.max_tokens < 0 || body.max_tokens > 128_000)
    return "max_tokens: must be an integer from 0 to 128000";
  if (body.max_tokens === 0 && (body.stream || body.output_config?.format))
    return "max_tokens: 0 cannot be combined with streaming or a format";
  if (!body.messages?.length) return "messages: at least one message is required";
  const { role, content } = body.messages.at(-1);
  const resumesSearch = blocksOf(content).some((block) => block.type === "server_tool_use");
  if (role === "assistant" && !resumesSearch) return "This model does not support assistant message prefill";
  if (promptOf(body).filter((block) => block.cache_control).length + (body.cache_control ? 1 : 0) > 4)
    return "A maximum of 4 blocks with cache_control may be provided";
  if (blocksOf(body.system).some((block) => !block.text?.trim()))
    return "system: text content blocks must contain non-whitespace text";
  return modelRule(body) ?? messageRule(body.messages) ?? formatRule(body.output_config?.format?.schema);
}

/** The same for a request to count tokens, which takes only what makes up a prompt. */
export function brokenCountRule(body: Body): string | undefined {
  const extra = ["max_tokens", "stream", "metadata", "stop_sequences"].find((field) => field in body);
  return extra ? `${extra}: Extra inputs are not permitted` : brokenRule({ ...body, max_tokens: 1 });
}

function modelRule({ model, thinking, output_config, tool_choice, tools }: Body) {
  if (!model.includes("claude-")) {
    return tools?.some((tool) => tool.type) ? "tools: this model has no server tools" : undefined;
  }
  const old = model.includes("haiku-4-5");
  if (output_config?.effort && (old || !/^(low|medium|high|xhigh|max)$/.test(output_config.effort)))
    return "output_config.effort: not supported by this model";
  if (
    thinking &&
    !(old ? /^(enabled|disabled)$/ : /haiku/.test(model) ? /^(adaptive|disabled)$/ : /^adaptive$/).test(
      thinking.type,
    )
  )
    return `thinking.type: ${thinking.type} is not supported by this model`;
  if (/^(any|tool)$/.test(tool_choice?.type) && /(sonnet|opus)-5-[56]|fable/.test(model))
    return "tool_choice: forcing a tool is not supported by this model";
}

function messageRule(messages: Body[]) {
  for (const [m, message] of messages.entries()) {
    const blocks = blocksOf(message.content);
    if (!blocks.length) return `messages.${m}: content must not be empty`;
    for (const [b, block] of blocks.entries()) {
      const broken = blockRule(block, blocksOf(messages[m - 1]?.content), blocksOf(messages[m + 1]?.content));
      if (broken) return `messages.${m}.content.${b}: ${broken}`;
    }
  }
}

function blockRule(block: Body, before: Body[], after: Body[]) {
  if (block.type === "text" && !block.text?.trim())
    return "text content blocks must contain non-whitespace text";
  if (block.type === "text" && !block.text.isWellFormed()) return "no low surrogate in string";
  if (block.type === "thinking" && (!block.signature || block.cache_control)) return "invalid thinking block";
  if (block.type === "image" && !/^image\/(jpeg|png|gif|webp)$/.test(block.source?.media_type))
    return "image.source.media_type: must be image/jpeg, image/png, image/gif or image/webp";
  if (block.type === "image" && block.source.data.length > 10 * 2 ** 20) return "image exceeds 10 MB maximum";
  if (block.type === "tool_use" && !after.some((next) => next.tool_use_id === block.id))
    return "tool_use ids were found without tool_result blocks immediately after";
  if (block.type === "tool_result" && !before.some((earlier) => earlier.id === block.tool_use_id))
    return "unexpected tool_use_id found in tool_result blocks";
}

function formatRule(schema: Body | undefined) {
  if (!schema) return undefined;
  const nodes = nodesOf(schema);
  const keyword = nodes.flatMap(Object.keys).find((key) => UNSUPPORTED.test(key));
  if (keyword) return `output_config.format.schema: ${keyword} is not supported`;
  if (nodes.some((node) => node.minItems > 1)) return "output_config.format.schema: minItems must be 0 or 1";
  if (nodes.some((node) => node.$ref === "#"))
    return "output_config.format.schema: recursion is not supported";
  if (nodes.some((node) => node.type === "object" && node.additionalProperties !== false))
    return "output_config.format.schema: additionalProperties must be false";
  const fields = nodes.flatMap((node) =>
    Object.entries<Body>(node.properties ?? {}).map(([name, field]) => ({
      optional: !node.required?.includes(name),
      union: field.anyOf || Array.isArray(field.type),
    })),
  );
  if (fields.filter((field) => field.optional).length > 24) return "Schema has too many optional parameters";
  if (fields.filter((field) => field.union).length > 16)
    return "Schema has too many parameters with union types";
}

export const nodesOf = (schema: Body): Body[] => [
  schema,
  ...[...Object.values({ ...schema.properties, ...schema.$defs }), ...(schema.anyOf ?? []), schema.items]
    .filter(Boolean)
    .flatMap(nodesOf),
];
