import type { Json } from "./json.ts";

/** An entry now says which thread its message is in, and whether a person confirmed it. */
export function memoryEntry(entry: Json, key: string): Json {
  const { type, party, source, link, messageId } = entry;
  const isConfirmed = (type === "decision" || type === "action") && !party && !source && link;
  const thread = typeof link === "string" && typeof messageId === "string" && threadIn(link, messageId, key);
  return { ...entry, ...(isConfirmed ? { confirmed: true } : {}), ...(thread ? { thread } : {}) };
}

function threadIn(link: string, messageId: string, key: string): string | undefined {
  if (key.startsWith("memory:slack/")) return /thread_ts=([\d.]+)/.exec(link)?.[1] ?? messageId;
  const [, workspace, channel] = key.split("/");
  const holder = link.split("/").at(-2);
  return holder === channel && workspace !== "dm" ? messageId : holder;
}

export function record(filed: Json): Json {
  const { annex, ...minutes } = filed.minutes as Json;
  return { ...filed, minutes: { ...minutes, formatReport: annex } };
}
