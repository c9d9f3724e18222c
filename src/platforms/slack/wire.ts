import { z } from "zod";

const text = z.string().nullish();

export const WireFile = z.object({
  id: z.string(),
  name: text,
  size: z.number().nullish(),
  url_private: text,
  url_private_download: text,
  is_external: z.boolean().nullish(),
  file_access: text,
});
export type WireFile = z.infer<typeof WireFile>;

/** An alert, a link's preview, a pasted table, or with `is_share` a forwarded message. */
const WireAttachment = z.looseObject({
  is_share: z.boolean().nullish(),
  from_url: text,
  author_id: text,
  author_name: text,
  files: z.array(WireFile).nullish().catch(undefined),
});

/** What we read of a message, in an event or in history. */
export const WireMessage = z.object({
  ts: z.string(),
  thread_ts: text,
  reply_count: z.number().nullish(),
  latest_reply: text,
  subtype: text,
  edited: z.object({ ts: z.string().optional() }).nullish(),
  user: text,
  bot_id: text,
  username: text,
  bot_profile: z.object({ name: text }).nullish(),
  text,
  files: z.array(WireFile).nullish(),
  blocks: z.array(z.looseObject({ type: z.string(), block_id: text })).nullish(),
  attachments: z.array(WireAttachment).nullish(),
  metadata: z.object({ event_payload: z.object({ key: z.unknown().optional() }).nullish() }).nullish(),
});
export type WireMessage = z.infer<typeof WireMessage>;

/** Slack gives a thread's first message a `thread_ts` too, once it has replies. */
export const threadOf = (message: WireMessage): string | undefined =>
  message.thread_ts && message.thread_ts !== message.ts ? message.thread_ts : undefined;

export const timeOf = (ts: string): number => Math.floor(Number(ts) * 1000);

export const isTs = (id: string | undefined): id is string => /^\d+\.\d+$/.test(id ?? "");
