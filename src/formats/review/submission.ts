import { sha256 } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import type { Persona } from "../../cast/cast.ts";
import type { Heard, Logged } from "../../log/entry.ts";
import { isHeard, type Room } from "../../log/room.ts";
import { codeIn, snippetsIn, withoutDiffLines } from "../../material/diff-in-message.ts";
import { partsOf, skipByName } from "../../material/diff-parts.ts";
import { quoteFinder } from "../../material/diff-quotes.ts";
import type { CodeFile } from "../../material/diff.ts";
import { type GitHub, nameOf } from "../../material/pull-request.ts";

/** Half of a prompt, which leaves the rest for the talk. */
export const PART_TOKENS = 40_000;
const MOST_PARTS = 30;

/** The code in one message, as it was read. */
export interface Submission {
  files: CodeFile[];
  pulls: { name: string; description: string }[];
  digest: string;
  /** Kept with the code, so that a change of cast does not alter a review that has begun. */
  reviewers: Persona[];
}

type CodeKind = "files" | "snippets" | "none";

/** Every plan asks about every message, and reading a diff is not cheap. */
const kinds = new WeakMap<Heard, CodeKind>();

function codeKind(message: Heard, gitHub: GitHub): CodeKind {
  const kind = kinds.get(message) ?? readKind(message, gitHub);
  kinds.set(message, kind);
  return kind;
}

function readKind(message: Heard, gitHub: GitHub): CodeKind {
  if (codeIn(message).length > 0 || gitHub.linksIn(message.text).length > 0) return "files";
  return snippetsIn(message.text).length > 0 ? "snippets" : "none";
}

/** The messages that call for a review, each with the entry that the review answers. */
export function requestsIn(room: Room, gitHub: GitHub): { message: Logged<Heard>; answers: number }[] {
  const heard = room.talk.filter(isHeard);
  const isOlder = ({ earlier, seq }: Logged<Heard>): boolean => Boolean(earlier) || seq < room.since;
  const calls = heard.filter(
    (message) =>
      !isOlder(message) &&
      (message.to === "room" ? !room.setup.quiet : message.to === "group" || message.to === "everyone"),
  );
  const requests = calls
    .filter((message) => codeKind(message, gitHub) !== "none")
    // Once a review has been held, a code block is part of the talk about it.
    .filter((message, index) => index === 0 || codeKind(message, gitHub) === "files")
    .map((message) => ({ message, answers: message.seq }));
  if (calls[0] && calls[0] === requests[0]?.message) return requests;

  // Called into a thread that already holds the code.
  const message = heard.findLast((each) => isOlder(each) && codeKind(each, gitHub) === "files");
  const cue = calls[0] ?? room.signals.find(({ name }) => name === "more");
  return message && cue ? [{ message, answers: cue.seq }, ...requests] : requests;
}

export async function readSubmission(
  room: Room,
  message: Heard,
  gitHub: GitHub,
  signal: AbortSignal,
): Promise<Submission> {
  const pulls: Submission["pulls"] = [];
  let files = codeIn({ text: message.text });
  const ownWords = files.length > 0 ? withoutDiffLines(message.text) : message.text;
  for (const link of gitHub.linksIn(ownWords)) {
    const { title, description, files: changed } = await gitHub.read(link, room.place, signal);
    pulls.push({ name: nameOf(link), description: `${title}\n${description}` });
    files = files.concat(changed);
  }
  const attached = (message.attachments ?? []).flatMap((attachment): CodeFile[] => {
    const code = codeIn({ text: "", attachments: [attachment] });
    return code.length > 0 ? code : [{ path: attachment.name, change: "", lines: [], skipped: "not code" }];
  });
  if (codeKind(message, gitHub) === "snippets") files = snippetsIn(message.text);
  const refused = (message.unread ?? []).map((unread) => ({
    path: "an attachment",
    change: "",
    lines: [],
    unread,
  }));
  files = [...files, ...attached, ...refused].map(skipByName);
  const digest = sha256(JSON.stringify(files));
  const submission = { files, pulls, digest, reviewers: room.setup.cast };
  if (partsFor(submission).length > MOST_PARTS)
    throw new Problem(`That is more code than ${MOST_PARTS} prompts hold. Send it a few folders at a time.`);
  return submission;
}

/** Works something out once for each submission, since every plan and every reviewer asks for it. */
function once<T>(make: (submission: Submission) => T): (submission: Submission) => T {
  const made = new WeakMap<Submission, T>();
  return (submission) => {
    const value = made.get(submission) ?? make(submission);
    made.set(submission, value);
    return value;
  };
}

export const partsFor = once(({ files }) => partsOf(files, PART_TOKENS));
export const quoteFinderFor = once(({ files }) => quoteFinder(files));
