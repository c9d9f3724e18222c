import type { JsonSchema } from "../../request.ts";

/** Bounds on length are left to the prompt: llama.cpp spells each allowed length out in its grammar. */
const KEPT = ["type", "description", "enum", "$ref", "minimum", "maximum", "minItems"];

const mapValues = (fields: unknown, map: (schema: JsonSchema, name: string) => JsonSchema): JsonSchema =>
  Object.fromEntries(
    Object.entries(fields as Record<string, JsonSchema>).map(([name, each]) => [name, map(each, name)]),
  );

/** The schema as strict mode wants it: objects closed, and every field required, so an optional one may be null. */
export function strictSchema(schema: JsonSchema): JsonSchema {
  const strict = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.includes(keyword)));
  const { $defs, items, properties = {}, required = [], anyOf = schema.oneOf } = schema;
  if ("const" in schema) strict.enum = [schema.const];
  if ($defs) strict.$defs = mapValues($defs, strictSchema);
  if (items) strict.items = strictSchema(items as JsonSchema);
  if (anyOf) strict.anyOf = (anyOf as JsonSchema[]).map(strictSchema);
  if (schema.type !== "object") return strict;
  const fields = mapValues(properties, (field, name) =>
    (required as string[]).includes(name) || "default" in field
      ? strictSchema(field)
      : orNull(strictSchema(field)),
  );
  return { ...strict, properties: fields, required: Object.keys(fields), additionalProperties: false };
}

function orNull(schema: JsonSchema): JsonSchema {
  const choices = (schema.anyOf as JsonSchema[] | undefined) ?? [schema];
  return choices.some(({ type }) => [type].flat().includes("null"))
    ? schema
    : { anyOf: [...choices, { type: "null" }] };
}
