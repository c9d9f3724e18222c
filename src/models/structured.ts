import { z } from "zod";
import { foldName } from "../base/names.ts";
import { ModelError } from "./call.ts";
import { jsonValuesIn } from "./replies/json.ts";
import type { JsonSchema } from "./request.ts";

const converted = new WeakMap<z.ZodType, JsonSchema>();

/** The whole schema. Each wire narrows it to what its servers take. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const json: JsonSchema =
    converted.get(schema) ??
    z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => {
        // Zod spells these out for every integer, and they would be paid for in every prompt.
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
  delete json.$schema;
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
    const nulls = new Set<string>();
    // A null is first taken as left out, and then, where the field is needed, as empty.
    for (let pass = 0; pass < 2; pass++)
      for (const issue of schema.safeParse(json).error?.issues ?? []) mend(json, issue, nulls);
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
function mend(json: unknown, issue: z.core.$ZodIssue, nulls: Set<string>): void {
  const field = issue.path.at(-1);
  type Node = Record<PropertyKey, unknown> | undefined;
  const parent = issue.path.slice(0, -1).reduce((node, key) => node?.[key] as Node, json as Node);
  if (!parent || field === undefined) return;
  const written = parent[field];
  const expected = issue.code === "invalid_type" ? issue.expected : undefined;
  const path = issue.path.join("/");
  if (nulls.has(path)) parent[field] = expected === "array" ? [] : expected === "string" ? "" : undefined;
  else if (written === null) {
    nulls.add(path);
    delete parent[field];
  }
  if (typeof written !== "string") return;
  if (issue.code === "invalid_value")
    parent[field] = issue.values.find((value) => foldName(String(value)) === foldName(written)) ?? written;
  if (expected === "number" && /^-?\d+(?:\.\d+)?$/.test(written)) parent[field] = Number(written);
  if (expected === "boolean" && /^(?:true|false)$/.test(written)) parent[field] = written === "true";
}
