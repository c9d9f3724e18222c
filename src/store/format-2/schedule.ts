import type { Json } from "./json.ts";

/** An occurrence was called a meeting. */
export function schedule(stored: Json): Json {
  const picked = stored.picked as Json | undefined;
  return picked ? { ...stored, picked: { occurrence: picked.meeting, agreement: picked.agreement } } : stored;
}
