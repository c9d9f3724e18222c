import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { z } from "zod";
import { foldName } from "../base/names.ts";
import { ModelError } from "./call.ts";
import { jsonValuesIn } from "./replies/json.ts";

type JsonSchema = Record<string, unknown>;

const converted = new WeakMap<z.ZodType, JsonSchema>();

/** The part of JSON Schema that the API takes; other bounds move into descriptions. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const json =
    converted.get(schema) ??
    transformJSONSchema(
      z.toJSONSchema(schema, {
        io: "input",
        override: ({ jsonSchema }) => {
          // Zod spells these out for every integer, and they would be paid for in every prompt.
          if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
          if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        },
      }),
    );
  converted.set(schema, json);
  return json;
}

interface BadAnswer {
  /** Worded for the model that is to mend them. */
  faults: string;
  /** False if it wrote no JSON at all. */
  isJson: boolean;
}

/** Reads an answer, and asks once for a repair if it does not fit. `failure` is the line for a second misfit. */
export async function readOrRepair<T>(
  schema: z.ZodType<T>,
  text: string,
  repair: (bad: BadAnswer) => Promise<string>,
  failure: string,
): Promise<T> {
  const first = readAnswer(schema, text);
  const last = "value" in first ? first : readAnswer(schema, await repair(first));
  if ("value" in last) return last.value;
  throw new ModelError("malformed", failure);
}

function readAnswer<T>(schema: z.ZodType<T>, text: string): { value: T } | BadAnswer {
  let first: BadAnswer | undefined;
  for (const value of jsonValuesIn(text)) {
    const json = inItsField(schema, value);
    for (const issue of schema.safeParse(json).error?.issues ?? []) mend(json, issue);
    const { success, data, error } = schema.safeParse(json);
    if (success) return { value: data };
    first ??= { faults: z.prettifyError(error).slice(0, 2000), isJson: true };
  }
  return first ?? { faults: "It is not valid JSON.", isJson: false };
}

/** A list that is all the answer may come without the object around it. */
function inItsField(schema: z.ZodType, json: unknown): unknown {
  const [field, another] = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  return Array.isArray(json) && field && !another ? { [field]: json } : json;
}

/** Puts right what can mean only one thing: `High` for `high`, `"12"` for 12, and `null` for none. */
function mend(json: unknown, issue: z.core.$ZodIssue): void {
  const field = issue.path.at(-1);
  type Node = Record<PropertyKey, unknown> | undefined;
  const parent = issue.path.slice(0, -1).reduce((node, key) => node?.[key] as Node, json as Node);
  if (!parent || field === undefined) return;
  const written = parent[field];
  const expected = issue.code === "invalid_type" ? issue.expected : undefined;
  if (written === null) parent[field] = expected === "array" ? [] : expected === "string" ? "" : undefined;
  if (typeof written !== "string") return;
  if (issue.code === "invalid_value")
    parent[field] = issue.values.find((value) => foldName(String(value)) === foldName(written)) ?? written;
  if (expected === "number" && /^-?\d+(?:\.\d+)?$/.test(written)) parent[field] = Number(written);
  if (expected === "boolean" && /^(?:true|false)$/.test(written)) parent[field] = written === "true";
}
