import { z } from "zod";
import { declareSignal } from "../../core/log/declared.ts";
import type { Heard, Logged } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { MORE } from "../../core/log/signals.ts";
import type { Message } from "../../core/room/platform.ts";
import { holdsCode, snippetsIn } from "../../material/diff-in-message.ts";
import type { GitHub } from "../../material/pull-request.ts";

export const REVIEW = "review";

/** Someone asked for a review of the newest code in the room. */
export const AGAIN = declareSignal("review", z.undefined());

type CodeKind = "files" | "snippets" | "none";

/** Every plan asks about every message, and reading a diff is not cheap. */
const kinds = new WeakMap<Heard, CodeKind>();

/** A message's text, and that of the messages which it forwards, answers or links to. */
export const withCopiedWords = ({ text, attachments = [] }: Heard): string =>
  [
    text,
    ...attachments.flatMap((file) => (file.kind === "text" && file.pointedAt?.isWords ? file.text : [])),
  ].join("\n");

export function codeKind(message: Heard, gitHub: GitHub): CodeKind {
  let kind = kinds.get(message);
  if (kind) return kind;
  if (holdsCode(message) || gitHub.linksIn(withCopiedWords(message)).length > 0) kind = "files";
  else kind = snippetsIn(message.text).length > 0 ? "snippets" : "none";
  kinds.set(message, kind);
  return kind;
}

/** The last message before the entry `before` that holds a diff, a source file or a link to a pull request. */
export const newestCode = (room: Room, gitHub: GitHub, before: number): Logged<Heard> | undefined =>
  room.talk.filter(isHeard).findLast((each) => each.seq < before && codeKind(each, gitHub) === "files");

/** Whether a message can only be meant for review: it holds a diff, or is just a link. */
export const bringsChange = ({ text, uploads }: Pick<Message, "text" | "uploads">, gitHub: GitHub): boolean =>
  uploads.some(({ name }) => /\.(diff|patch)$/i.test(name)) ||
  holdsCode({ text }) ||
  (gitHub.linksIn(text).length > 0 && !/\s/.test(text.trim()));

interface ReviewRequest {
  /** It holds the code. */
  message: Logged<Heard>;
  /** The entry that the review answers. */
  answers: number;
  /** Set if that entry is a signal. `more` asks only for what failed. */
  signal?: "review" | "more";
}

/** All that may call for a review, oldest first. */
export function requestsIn(room: Room, gitHub: GitHub): ReviewRequest[] {
  const calls = room.talk.filter(isHeard).filter(({ earlier, seq, to }) => {
    if (earlier || seq < room.since) return false;
    return to === "room" ? !room.setup.quiet : to !== "nobody" && to !== "person";
  });
  const mores = MORE.all(room);
  const requests: ReviewRequest[] = [];

  // Called into a thread that already holds the code.
  const cue = Math.min(calls[0]?.seq ?? Infinity, mores[0]?.seq ?? Infinity);
  const cueHasCode = calls[0]?.seq === cue && codeKind(calls[0], gitHub) !== "none";
  const older = room.talk
    .filter(isHeard)
    .findLast((each) => (each.earlier || each.seq < room.since) && codeKind(each, gitHub) === "files");
  if (older && cue < Infinity && !cueHasCode) requests.push({ message: older, answers: cue });

  for (const message of calls) {
    const kind = codeKind(message, gitHub);
    // A code block is part of the talk once there has been a review, or if it is shown to one persona.
    const isFirstBlock = kind === "snippets" && requests.length === 0 && !Array.isArray(message.to);
    if (kind === "files" || isFirstBlock) requests.push({ message, answers: message.seq });
  }

  const signals = [
    ...AGAIN.all(room).map(({ seq }) => ({ answers: seq, signal: "review" as const })),
    ...mores.flatMap(({ seq, value }) =>
      Array.isArray(value) ? [] : { answers: seq, signal: "more" as const },
    ),
  ].sort((a, b) => a.answers - b.answers);
  for (const { answers, signal } of signals) {
    const at = requests.findLastIndex((request) => request.answers < answers);
    const message = (signal === "review" && newestCode(room, gitHub, answers)) || requests[at]?.message;
    if (message) requests.splice(at + 1, 0, { message, answers, signal });
  }
  return requests;
}
