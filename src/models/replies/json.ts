import { jsonrepair } from "jsonrepair";
import { withoutReasoning } from "./reasoning.ts";

const FENCED = /^[ \t]*(`{3,}|~{3,})[\w ]*\r?\n([^]*?)\r?\n?[ \t]*\1[ \t]*$/gm;
const MOST_CANDIDATES = 4;

/** Each value that a reply can be read as, the likeliest first. A model that is not held to a schema dresses its JSON. */
export function* jsonValuesIn(reply: string): Generator<unknown, void, void> {
  // An answer may quote the mark that ends reasoning.
  const whole = parsed(reply);
  if (whole !== undefined) return yield whole;
  const text = withoutReasoning(reply).trim();
  const end = text.lastIndexOf("}") + 1;
  const fenced = [...text.matchAll(FENCED)].map(([, , body = ""]) => body.trim());
  const starts = [...text.matchAll(/^\{|(?<=: )\{(?=")/gm)].map(({ index }) => index);
  const candidates = [
    ...fenced.slice(-MOST_CANDIDATES).reverse(),
    text.startsWith("[") ? text : "",
    text.slice(text.indexOf("{"), end),
    ...starts.slice(0, MOST_CANDIDATES).map((start) => text.slice(start, end)),
  ];
  for (const candidate of new Set(candidates.filter((each) => /^[{[]/.test(each)))) {
    const value = parsed(candidate) ?? repaired(candidate);
    if (value !== undefined) yield value;
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const closersIn = (text: string): number => text.replace(/[^}\]]/g, "").length;

/** Mends raw line breaks, trailing commas, comments and quotation marks. It never completes what was cut short. */
function repaired(text: string): unknown {
  // The library would drop the backslash of a quoted `\d`.
  const escaped = text.replace(/\\(["'\\/bfnrt]|u[\da-f]{4})?/gi, (found, known?: string) =>
    known && /^[^A-Z]/.test(known) ? found : `\\${found}`,
  );
  try {
    const mended = jsonrepair(escaped);
    return closersIn(mended) > closersIn(text) ? undefined : JSON.parse(mended);
  } catch {
    return undefined;
  }
}
