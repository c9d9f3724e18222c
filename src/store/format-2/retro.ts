import type { EntryUpgrade, Json } from "./json.ts";

/** Numbers and action items were packed in strings, and nothing said whose words a value held. */
export const retroEntry: EntryUpgrade = (entry, { format, before }) => {
  if (entry.type === "result" && entry.key === "retro/box") return { ...entry, verbatim: true };
  if (format !== "retro") return entry;
  if (entry.setup) return { ...entry, setup: withDeadline(entry.setup as Json) };
  const { type, name, value } = entry;
  if (type === "said" && before?.key === "retro/writing") return { ...entry, scripted: true };
  // Words to the host were a note like any other.
  if (type === "heard" && entry.to === "group") return { ...entry, to: "room" };
  if (type !== "signal" || typeof value !== "string") return entry;
  if (name === "vote" || name === "unvote" || name === "deadline") return { ...entry, value: Number(value) };
  if (name !== "action") return entry;
  const item = JSON.parse(value) as Json;
  return { ...entry, value: item, ...(item.proposal ? { fromModel: true } : {}) };
};

function withDeadline(setup: Json): Json {
  const { deadline, until, ...options } = (setup.options ?? {}) as Json;
  return deadline
    ? { ...setup, options, given: { deadline: { at: Number(deadline), shown: until } } }
    : setup;
}
