import type { EntryUpgrade, Json } from "./json.ts";

/** A position's reason was the line just before it. The position now names that line, by its message if it had one. */
const idOf = (entry: Json | undefined): string | undefined =>
  entry?.type === "heard" && entry.to === "nobody" && !entry.earlier
    ? ((entry.messageId as string | undefined) ?? `at:${String(entry.at)}`)
    : undefined;

/** Signals packed an item and an option into one string, such as "1 B". */
function unpacked({ name, value, by, at }: Json, before: Json | undefined): unknown {
  const [number, option] = String(value).split(" ");
  const item = Number(number);
  if (name === "answer") return { question: item };
  if (name === "reopen") return { item };
  if (name === "accept") return { item, option };
  if (name !== "position") return value;
  const isOwn =
    before?.at === at && (before?.author as Json | undefined)?.id === (by as Json | undefined)?.id;
  return { item, option, reason: isOwn ? idOf(before) : undefined };
}

/** A plan's translated phrases marked their values as `{name}`. */
function withDoubleBraces(plan: Json): Json {
  const phrases = Object.entries(plan.words as Record<string, string>);
  return {
    ...plan,
    words: Object.fromEntries(phrases.map(([key, text]) => [key, text.replace(/\{\w+\}/g, "{$&}")])),
  };
}

export const meetingEntry: EntryUpgrade = (entry, { format, before }) => {
  if (format !== "meeting") return entry;
  const value = entry.value as Json | undefined;
  if (entry.type === "signal") return { ...entry, value: unpacked(entry, before) };
  // A round was posted by the step that closed it.
  if (entry.type === "result" && value && /\/close-\d+$/.test(String(entry.key)))
    return { ...entry, value: { state: value, isPosted: true } };
  if (entry.type === "result" && value?.words) return { ...entry, value: withDoubleBraces(value) };
  // With a `commandId`, an aside would pass for a reason that waits for its position.
  return idOf(entry) && !entry.messageId ? { ...entry, commandId: idOf(entry) } : entry;
};
