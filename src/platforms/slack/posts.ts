import { z } from "zod";
import type { Place } from "../../base/place.ts";
import type { Document } from "../../core/log/entry.ts";
import { DeliveryError, type Post, type Posted, type Update } from "../../core/room/platform.ts";
import { TIMEOUT_MS } from "./client.ts";
import { contentOf, identityOf, type Content, type Threads } from "./compose.ts";
import { permalink } from "./directory.ts";
import { codeOf } from "./failures.ts";
import { t } from "./lines.ts";
import { asPlainText, toRichText } from "./rich-text.ts";
import { isTs } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

/** Slack states few limits for rich text. Words without their formatting are better than none. */
const BLOCKS_REFUSED = new Set(["invalid_blocks", "msg_blocks_too_long"]);

export async function sendPost(slack: Workspace, place: Place, post: Post): Promise<Posted> {
  const self = await slack.directory.self();
  try {
    const id = await (post.documents ? share(slack, place, post) : say(slack, place, post));
    return { id, link: isTs(id) ? permalink(self, place, id) : undefined };
  } catch (error) {
    if (codeOf(error) === "not_in_channel") await slack.directory.refreshChannel(place.channel);
    throw error;
  }
}

/** The post keeps its metadata, so `findPost` still knows it. */
export async function updatePost(
  { client }: Workspace,
  { channel }: Place,
  ts: string,
  { text, buttons }: Update,
): Promise<void> {
  await sendContent({ text, buttons }, (content) => client.chat.update({ channel, ts, ...content }));
}

const sendContent = <T>(post: Omit<Post, "key">, send: (content: Content) => Promise<T>): Promise<T> =>
  send(contentOf(post)).catch((error: unknown) => {
    if (!BLOCKS_REFUSED.has(codeOf(error) ?? "")) throw error;
    return send(contentOf(post, {}, asPlainText));
  });

async function say({ client }: Workspace, { channel, thread }: Place, post: Post): Promise<string> {
  const send = (content: Content) =>
    client.chat.postMessage({
      channel,
      thread_ts: thread,
      ...content,
      ...identityOf(post.speaker),
      unfurl_links: false,
      unfurl_media: false,
      metadata: { event_type: "partyline_post", event_payload: { key: post.key } },
    });
  const { ts, message } = await sendContent(post, send);
  if (!ts) throw new DeliveryError("unsure", t("postUnconfirmed"));
  if (thread && message && !message.thread_ts) {
    // Slack puts a reply to a deleted message in the channel itself.
    await client.conversations.replies({ channel, ts: thread, limit: 1 }).catch(async (error: unknown) => {
      if (codeOf(error) !== "thread_not_found") return;
      await client.chat.delete({ channel, ts }).catch(() => undefined);
      throw error;
    });
  }
  return ts;
}

const Shares = z.record(z.string(), z.record(z.string(), z.array(z.object({ ts: z.string() }))));

async function upload(
  { client }: Workspace,
  { name, text }: Document,
): Promise<{ id: string; title: string }> {
  // Slack refuses an empty file.
  const body = Buffer.from(text || "\n");
  const slot = await client.files.getUploadURLExternal({ filename: name, length: body.length });
  const { upload_url, file_id: id } = slot;
  const signal = AbortSignal.timeout(4 * TIMEOUT_MS);
  const response = upload_url ? await fetch(upload_url, { method: "POST", body, signal }) : undefined;
  await response?.body?.cancel();
  if (!id || !response?.ok) throw new DeliveryError("unsure", t("uploadFailed"));
  return { id, title: name };
}

const namesOf = ({ documents = [] }: Post): string => documents.map(({ name }) => name).join(", ");

/** Resolves to the message's id, or to its first file's while Slack is still scanning that. */
async function share(slack: Workspace, place: Place, post: Post): Promise<string> {
  const { client } = slack;
  const files = await Promise.all((post.documents ?? []).map((document) => upload(slack, document)));
  const id = files[0]?.id ?? "";
  const elements = post.text ? toRichText(post.text) : asPlainText(namesOf(post));
  await client.apiCall("files.completeUploadExternal", {
    files,
    channel_id: place.channel,
    thread_ts: place.thread,
    // A file's message takes no metadata, so the key rides in its caption.
    blocks: [{ type: "rich_text", block_id: post.key, elements }],
    ...identityOf(post.speaker),
  });
  const info = await client.files.info({ file: id }).catch(() => undefined);
  const shares = Shares.safeParse(info?.file?.shares).data;
  return (shares?.public?.[place.channel] ?? shares?.private?.[place.channel])?.[0]?.ts ?? id;
}

/** Where a command came from. Its `responseUrl` works where we are no member, but only five times. */
export interface Origin extends Threads {
  channel: string;
  user: string;
  responseUrl?: string;
}

export async function answerPrivately(slack: Workspace, origin: Origin, post: Post): Promise<void> {
  const { channel, user, responseUrl, shownThread: thread_ts } = origin;
  if (post.documents) return sendDirectly(slack, origin, post);
  const content = contentOf(post, origin);
  try {
    const face = identityOf(post.speaker);
    await slack.client.chat.postEphemeral({ channel, user, thread_ts, ...content, ...face });
  } catch (error) {
    // With no clear refusal the answer may have been shown, but twice is better than never.
    if (!responseUrl) throw error;
    const response = await fetch(responseUrl, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ ...content, response_type: "ephemeral", replace_original: false }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw error;
  }
}

/** A file cannot be shown to one member of a channel, so it goes to their direct messages. */
async function sendDirectly(slack: Workspace, origin: Origin, post: Post): Promise<void> {
  const { channel } = await slack.client.conversations.open({ users: origin.user });
  const direct = channel?.id ?? origin.user;
  await share(slack, await slack.directory.place(direct), post);
  if (direct === origin.channel) return;
  const text = t("sentDirectly", { name: namesOf(post) });
  await answerPrivately(slack, origin, { key: post.key, text });
}
