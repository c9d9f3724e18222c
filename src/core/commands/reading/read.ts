import { z } from "zod";
import { channelPath } from "../../../base/place.ts";
import { messageOf } from "../../../base/problem.ts";
import { shorten, stacked } from "../../../base/wording.ts";
import { isCommitment, standing } from "../../../memory/remembered.ts";
import type { Call, Caller } from "../../../models/call.ts";
import { authorOf, isHeard, type Room } from "../../log/room.ts";
import { material } from "../../steps/material.ts";
import type { Needs, VerbRequest } from "../verb.ts";
import { ownWordsIn } from "./exact.ts";
import { prompt } from "./prompts.ts";
import { choicesOf, ourRoom, stateOf } from "./scene.ts";

/** An answer that says neither whom it is for nor any command leaves the message to the exact grammar. */
export const Reading = z.object({
  to: z.enum(["personas", "host", "nobody"]).optional(),
  commands: z.array(z.string()),
  voices: z.array(z.string()).optional(),
  unsure: z.boolean().optional(),
});
export type Reading = z.infer<typeof Reading>;

export interface Utterance {
  text: string;
  /** It mentions the host, where it need not have. */
  toHost?: boolean;
  /** It fits a verb, and may yet be a topic. */
  mayBeTopic?: boolean;
  /** Its number in the room's log, if it is there already. */
  seq?: number;
}

/** People and posts wait for it, so a slow model is given up on. */
const READING_MS = 10_000;
const MOST_NOTED = 8;
const EARLIER_LINES = 4;
const EARLIER_LENGTH = 200;
/** A request comes at the start or the end of a long message. */
const END_LENGTH = 1_000;

const cut = (text: string): string =>
  text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)}\n[…]\n${text.slice(-END_LENGTH)}` : text;

function earlierLines(room: Room | undefined, before = Infinity): string {
  const lines = (room?.talk.slice(-50) ?? [])
    .filter((line) => line.seq < before && !(isHeard(line) && line.author.bot))
    .slice(-EARLIER_LINES)
    .map((line) => {
      const who = line.type === "said" ? `${authorOf(line)} (persona)` : authorOf(line);
      return `${who}: ${shorten(ownWordsIn(line.text.slice(0, 2_000)), EARLIER_LENGTH)}`;
    });
  return lines.length > 0 ? material("earlier", lines.join("\n")) : "";
}

/** The newest commitments, so that words can close, change or replace one by its number. */
async function notedIn({ place, message }: VerbRequest, { memory }: Needs<"memory">): Promise<string> {
  const lines = standing((await memory.isOn(place)) ? await memory.list(place) : [])
    // An edited message is read as if nothing had been noted from it.
    .filter((entry) => isCommitment(entry) && (!message || entry.messageId !== message.id))
    .slice(-MOST_NOTED)
    .map(
      ({ id, type, owner, text }) =>
        `#${id} ${type}${owner ? ` (${owner.name})` : ""}: ${shorten(text, 100)}`,
    );
  return lines.length > 0 ? material("noted", lines.join("\n")) : "";
}

/** It holds no file, no page and no other bot's post. */
export async function readingCall(
  { text, toHost, mayBeTopic, seq }: Utterance,
  request: VerbRequest,
  services: Needs<"verbs" | "formats" | "memory">,
): Promise<Call> {
  const room = ourRoom(request);
  const verbs = services.verbs.filter(({ isOffered }) => isOffered?.(room) ?? true);
  const task = prompt("read", {
    state: stacked(
      stateOf(request, services),
      toHost && room && prompt("to-host"),
      mayBeTopic && prompt("may-be-topic"),
    ),
    noted: await notedIn(request, services),
    earlier: earlierLines(room, seq),
    message: material("message", cut(ownWordsIn(text)), { from: request.author.name }),
  });
  return {
    role: "voice",
    maxTokens: 1_024,
    prompt: { rules: prompt("rules"), shared: [{ kind: "text", text: choicesOf(verbs, request) }], task },
  };
}

/** The speaker pays for the host's calls. */
export const callerOf = (request: VerbRequest, limitMs: number, signal?: AbortSignal): Caller => ({
  place: request.place,
  opened: ourRoom(request)?.opened.at ?? Date.now(),
  payers: [request.author],
  signal: AbortSignal.any([AbortSignal.timeout(limitMs), ...(signal ? [signal] : [])]),
});

/** Resolves to nothing if the call fails in any way, since the message can still be handled as talk. */
export async function read(
  words: Utterance,
  request: VerbRequest,
  services: Needs<"verbs" | "formats" | "memory" | "models" | "telemetry">,
  signal?: AbortSignal,
): Promise<Reading | undefined> {
  const call = await readingCall(words, request, services);
  try {
    const reading = await services.models.answer(Reading, call, callerOf(request, READING_MS, signal));
    return reading.to || reading.commands.length > 0 ? reading : undefined;
  } catch (error) {
    signal?.throwIfAborted();
    const channel = channelPath(request.place);
    services.telemetry.log.warn({ channel, reason: messageOf(error) }, "a message was not read");
    return undefined;
  }
}
