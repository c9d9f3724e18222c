import { z } from "zod";
import { sha256 } from "../../base/digest.ts";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { countLines } from "../../base/wording.ts";
import { Persona } from "../../cast/cast.ts";
import type { Heard } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import {
  codeInFile,
  isProse,
  pastedDiffIn,
  snippetsIn,
  withoutDiffLines,
} from "../../material/diff-in-message.ts";
import { partsOf } from "../../material/diff-parts.ts";
import { quoteFinder } from "../../material/diff-quotes.ts";
import { skipByName } from "../../material/diff-skips.ts";
import { CodeFile, MOST_LINES } from "../../material/diff.ts";
import { generatedInCheckout } from "../../material/generated.ts";
import { type GitHub, nameOf, type PullRequestLink } from "../../material/pull-request.ts";
import { t } from "./lines.ts";
import { codeKind, withCopiedWords } from "./requests.ts";

/** Half of a prompt, which leaves the rest for the talk. */
export const PART_TOKENS = 40_000;
const MOST_PARTS = 30;

/** The code in one message, as it was read. */
export const Submission = z.object({
  files: z.array(CodeFile),
  pulls: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      link: z.string().optional(),
      /** The commit that was reviewed. */
      head: z.string().optional(),
    }),
  ),
  /** It is one pull request, and no prompt of its review holds the channel's memory, rules or talk. */
  isolated: z.boolean().optional(),
  digest: z.string(),
  /** Kept with the code, so that a change of cast does not alter a review that has begun. */
  reviewers: z.array(Persona),
});
export type Submission = z.infer<typeof Submission>;

export interface CodeSources {
  gitHub: GitHub;
  /** The checkout that a diff given in this place comes from, if that is known. */
  checkoutAt?: (place: Place) => string | undefined;
  /** Whether a review of this pull request may leave the room, so that it must read nothing of the room. */
  isolates?: (link: PullRequestLink, room: Room) => boolean;
}

export async function readSubmission(
  room: Room,
  message: Heard,
  { gitHub, checkoutAt, isolates }: CodeSources,
  signal: AbortSignal,
): Promise<Submission> {
  const { text, attachments = [], unread = [] } = message;
  let lines = 0;
  function count(more: number): void {
    lines += more;
    if (lines > MOST_LINES) throw new Problem(t("tooManyLines", { most: MOST_LINES }));
  }
  // Counted before any is parsed, which takes many times the memory.
  for (const file of attachments)
    if (file.kind === "text" && !isProse(file.name)) count(countLines(file.text));

  const diff = pastedDiffIn(text);
  const pasted = codeKind(message, gitHub) === "snippets" ? snippetsIn(text) : diff;
  const given = [...pasted, ...attachments.flatMap(codeInFile)];
  const checkout = checkoutAt?.(room.place);
  let files = withSkips(given, checkout ? await generatedInCheckout(checkout, given) : []);

  const pulls: Submission["pulls"] = [];
  const words = withCopiedWords(message);
  const links = gitHub.linksIn(pastedDiffIn(words).length > 0 ? withoutDiffLines(words) : words);
  const isolated = given.length === 0 && links.length === 1 && links.every((link) => isolates?.(link, room));
  for (const link of links) {
    const {
      title,
      description,
      files: changed,
      generated,
      head,
    } = await gitHub.read(link, room.place, signal);
    pulls.push({ name: nameOf(link), description: `${title}\n${description}`, link: link.url, head });
    const kept = withSkips(changed, generated);
    count(kept.reduce((sum, file) => sum + file.lines.length, 0));
    files = files.concat(kept);
    refuseIfTooLong(files);
  }
  files = files.concat(
    unread.map((why) => ({ path: t("anAttachment"), change: "", lines: [], unread: why })),
  );
  refuseIfTooLong(files);
  return { files, pulls, isolated, digest: sha256(JSON.stringify(files)), reviewers: room.setup.cast };
}

function withSkips(files: CodeFile[], generated: string[] = []): CodeFile[] {
  const marked = new Set(generated);
  return files.map((file) => skipByName(file, marked));
}

function refuseIfTooLong(files: CodeFile[]): void {
  if (partsOf(files, PART_TOKENS).length > MOST_PARTS)
    throw new Problem(t("tooManyParts", { most: MOST_PARTS }));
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
