// From format 1 to format 2. It names the old shapes itself, so that it stays true when today's change.

type Json = Record<string, unknown>;

export function toFormat2(key: string): ((value: unknown) => unknown) | undefined {
  if (key.startsWith("memory:")) return (batch) => (batch as Json[]).map((entry) => memoryEntry(entry, key));
  if (key.startsWith("room:")) return (entry) => logEntry(entry as Json);
  return undefined;
}

/** An entry now says which thread its message is in, and whether a person confirmed it. */
function memoryEntry(entry: Json, key: string): Json {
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

const logEntry = (entry: Json): Json =>
  entry.type === "result" && entry.key === "retro/box" ? { ...entry, verbatim: true } : entry;
