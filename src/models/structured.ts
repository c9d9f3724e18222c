import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { z } from "zod";
import { foldName } from "../base/names.ts";
import { ModelError } from "./call.ts";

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
  const json = jsonIn(text);
  if (json === undefined) return { faults: "It is not valid JSON.", isJson: false };
  for (const issue of schema.safeParse(json).error?.issues ?? []) mendCase(json, issue);
  const { success, data, error } = schema.safeParse(json);
  return success ? { value: data } : { faults: z.prettifyError(error).slice(0, 2000), isJson: true };
}

/** A model that is not held to a schema tends to put a fence and a few words around its JSON. */
function jsonIn(text: string): unknown {
  const fenced = /```(?:json)?\n(.*?)\n```/s.exec(text)?.[1];
  for (const candidate of [text, fenced, text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)]) {
    try {
      return JSON.parse(candidate ?? "");
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Even a model that is held to a schema may write `High` for `high`. */
function mendCase(json: unknown, issue: z.core.$ZodIssue): void {
  const field = issue.path.at(-1);
  if (issue.code !== "invalid_value" || field === undefined) return;
  type Node = Record<PropertyKey, unknown> | undefined;
  const parent = issue.path.slice(0, -1).reduce((node, key) => node?.[key] as Node, json as Node);
  const written = parent?.[field];
  if (!parent || typeof written !== "string") return;
  parent[field] = issue.values.find((value) => foldName(String(value)) === foldName(written)) ?? written;
}
