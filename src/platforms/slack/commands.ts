import type { BlockButtonAction, MessageShortcut, SlashCommand, ViewSubmitAction } from "@slack/bolt";
import { z } from "zod";
import { ENGLISH } from "../../base/catalogue.ts";
import { inLanguage, nearestLanguage } from "../../base/language.ts";
import type { Command, Incoming } from "../../core/room/platform.ts";
import { heldDraft, textBoxOf } from "../forms.ts";
import { label, type Threads } from "./compose.ts";
import { classify, rethrow } from "./failures.ts";
import { t } from "./lines.ts";
import { answerPrivately, type Origin } from "./posts.ts";
import { readText } from "./read-text.ts";
import { WireMessage } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

export const FORM = "ask";
const LONGEST_INPUT = 3_000;

const optional = z.string().optional();
const CommandInThread = z.object({ command: z.string(), thread: optional, shownThread: optional });
const Asking = CommandInThread.extend({ ask: optional, most: z.number().optional() });
const ButtonValue = Asking.extend({ label: z.string(), draft: optional, language: optional });
const Form = Asking.extend({ channel: z.string(), responseUrl: optional });

export async function fromSlash(slack: Workspace, slash: SlashCommand): Promise<Incoming[]> {
  const origin = { channel: slash.channel_id, user: slash.user_id, responseUrl: slash.response_url };
  if (!(await joinOrExplain(slack, origin, slash.channel_name))) return [];
  const { text, mentioned } = await readText(slash.text, slack.directory);
  return (await toCommand(slack, slash.trigger_id, origin, text)).map((command) => ({
    ...command,
    mentioned,
  }));
}

export async function fromShortcut(slack: Workspace, shortcut: MessageShortcut): Promise<Incoming[]> {
  const { channel, user, response_url: responseUrl } = shortcut;
  const origin = { channel: channel.id, user: user.id, responseUrl, ...threadsOf(shortcut.message) };
  if (!(await joinOrExplain(slack, origin, channel.name))) return [];
  return toCommand(slack, shortcut.trigger_id, origin, shortcut.callback_id);
}

export async function fromButton(slack: Workspace, press: BlockButtonAction): Promise<Incoming[]> {
  const value = ButtonValue.parse(JSON.parse(press.actions[0]?.value ?? ""));
  const { label: title, command, ask, most, draft, language = ENGLISH, ...carried } = value;
  const say = t.inWordsOf(language);
  const where = {
    channel: z.string().parse(press.channel?.id),
    responseUrl: press.response_url,
    // A press on a private answer comes without its message.
    ...(press.message ? threadsOf(press.message) : carried),
  };
  const origin = { ...where, user: press.user.id };
  if (!ask) return toCommand(slack, press.trigger_id, origin, command);

  const { text, limit } = textBoxOf({ most, draft: heldDraft(draft) }, LONGEST_INPUT);
  const box = {
    type: "plain_text_input" as const,
    action_id: "text",
    multiline: true,
    initial_value: text,
    max_length: limit,
  };
  const hint = most ? label(say("formLimit", { most }), 2000) : undefined;
  const view = {
    type: "modal" as const,
    callback_id: FORM,
    private_metadata: JSON.stringify({ ...where, command, ask, most }),
    title: label(title, 24),
    submit: label(say("send"), 24),
    blocks: [{ type: "input", block_id: "answer", label: label(ask, 2000), hint, element: box }],
  };
  await slack.client.views
    .open({ trigger_id: press.trigger_id, view })
    .catch(() => tellPrivately(slack, origin, say("formFailed")));
  return [];
}

export async function fromForm(slack: Workspace, { view, user }: ViewSubmitAction): Promise<Incoming[]> {
  const { command, ask, most, ...where } = Form.parse(JSON.parse(view.private_metadata));
  const typed = view.state.values.answer?.text?.value ?? "";
  const sent = await toCommand(slack, view.id, { ...where, user: user.id }, `${command} ${typed}`.trim());
  return sent.map((each) => ({ ...each, form: ask ? { command, ask, most, draft: typed } : undefined }));
}

/** A message at the top of a channel stands for the thread under it, as a room's opener does. */
function threadsOf(message: unknown): Threads {
  const { ts, thread_ts } = WireMessage.parse(message);
  return { thread: thread_ts ?? ts, shownThread: thread_ts ?? undefined };
}

async function toCommand(slack: Workspace, id: string, origin: Origin, text: string): Promise<Incoming[]> {
  const [place, author, user] = await Promise.all([
    slack.directory.place(origin.channel, origin.thread),
    slack.directory.person(origin.user),
    slack.directory.user(origin.user),
  ]);
  const reply: Command["reply"] = (post) => answerPrivately(slack, origin, post).catch(rethrow);
  return [{ type: "command", id, place, author, text, uploads: [], locale: user?.locale, reply }];
}

/** Commands arrive from every conversation, but messages only from those that we have joined. */
async function joinOrExplain(slack: Workspace, origin: Origin, channelName = ""): Promise<boolean> {
  const fix = await inLanguage(nearestLanguage((await slack.directory.user(origin.user))?.locale), () =>
    tryToJoin(slack, origin.channel, channelName),
  );
  if (fix) await tellPrivately(slack, origin, fix);
  return !fix;
}

async function tryToJoin(slack: Workspace, id: string, name: string): Promise<string | undefined> {
  const { client, directory } = slack;
  if (name.startsWith("mpdm-")) return t("othersDirectMessage");
  const access = (await directory.channel(id))?.access;
  if (access === "hidden") return id.startsWith("D") ? t("othersDirectMessage") : t("notInChannel");
  if (access !== "outside") return undefined;
  try {
    await client.conversations.join({ channel: id });
    return undefined;
  } catch (error) {
    slack.log.warn({ channel: id, reason: classify(error).message }, "Could not join");
    return t("notInChannel");
  }
}

const tellPrivately = (slack: Workspace, origin: Origin, text: string): Promise<void> =>
  answerPrivately(slack, origin, { key: "adapter", text });
