import type { Body } from "./rules.ts";

/** The smallest value that passes a JSON schema, including the bounds that the SDK moves into descriptions. */
export function minimalInstance(schema: Body, root = schema, name = "text") {
  const bound = (keyword: string) =>
    Number(
      schema[keyword] ?? schema.description?.match(new RegExp(`\\b${keyword}: (-?[\\d.]+)`))?.[1] ?? NaN,
    );
  if (schema.$ref) return minimalInstance(root.$defs[schema.$ref.split("/").at(-1)], root, name);
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf)
    return minimalInstance(schema.anyOf.find((one) => one.type === "null") ?? schema.anyOf[0], root, name);
  switch ([schema.type].flat().at(-1)) {
    case "object":
      return Object.fromEntries(
        (schema.required ?? []).map((field) => [
          field,
          minimalInstance(schema.properties[field], root, field),
        ]),
      );
    case "array":
      return Array.from({ length: bound("minItems") || 0 }, () => minimalInstance(schema.items, root, name));
    case "string":
      if (schema.format === "date") return "2027-01-01";
      return `Some ${name}.`.padEnd(bound("minLength") || 0, ".").slice(0, bound("maxLength") || undefined);
    case "number":
    case "integer":
      return Math.max(0, bound("minimum") || 0, bound("exclusiveMinimum") + 1 || 0);
    case "boolean":
      return false;
    default:
      return null;
  }
}
