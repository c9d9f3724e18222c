import { sha256 } from "../../base/digest.ts";
import type { EntryUpgrade, Json } from "./json.ts";

const MOVED_FROM = /(?:renamed|copied) from (.*?)(?:, mode now \d+)?(?:, symbolic link)?$/s;

/** A file under review said where it was renamed from only in the words of its `change`. */
function submission(value: Json): Json {
  const files = (value.files as Json[]).map((file) => {
    const from = MOVED_FROM.exec(String(file.change))?.[1];
    return from ? { from, ...file } : file;
  });
  return { ...value, files };
}

/** A finding had no id, and its number was its place in the summary. */
function report(value: Json): Json {
  let count = 0;
  const named = (finding: Json): Json => {
    const id = sha256(`${String(finding.file)}\n${String(finding.quote).replace(/\s+/g, "")}`).slice(0, 12);
    return { id, number: ++count, ...finding };
  };
  return {
    ...value,
    findings: (value.findings as Json[]).map(named),
    fixed: (value.fixed as Json[]).map(named),
  };
}

export const reviewEntry: EntryUpgrade = (entry) => {
  const { type, key, value } = entry;
  const step = type === "result" && value ? /^review\/.*\/(read|report)$/.exec(String(key))?.[1] : undefined;
  return step ? { ...entry, value: (step === "read" ? submission : report)(value as Json) } : entry;
};
