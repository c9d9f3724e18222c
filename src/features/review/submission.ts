import { z } from "zod";
import { sha256 } from "../../base/digest.ts";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { countLines } from "../../base/wording.ts";
import { Persona } from "../../cast/cast.ts";
import type { Heard } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { inContext, tokensOf, withContext } from "../../material/diff-context.ts";
import {
  codeInFile,
  isProse,
  pastedDiffIn,
  snippetsIn,
  withoutDiffLines,
} from "../../material/diff-in-message.ts";
import { isEdited } from "../../material/diff-in-tree.ts";
import { partsOf } from "../../material/diff-parts.ts";
import { quoteFinder } from "../../material/diff-quotes.ts";
import { skipByName } from "../../material/diff-skips.ts";
import { CodeFile, MOST_LINES } from "../../material/diff.ts";
import { generatedInCheckout } from "../../material/generated.ts";
import { type GitHub, nameOf, type PullRequestLink } from "../../material/pull-request.ts";
import { RulesFile, rulesFor } from "../../material/repository-rules.ts";
import { t } from "./lines.ts";
import { codeKind, withCopiedWords } from "./requests.ts";
import { type Trees, TreeSource } from "./trees.ts";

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
      base: z.string().optional(),
    }),
  ),
  /** All of it is one pull request. */
  isOnePull: z.boolean().optional(),
  /** Absent if only what was sent can be seen. */
  repository: TreeSource.optional(),
  rules: z.array(RulesFile).optional(),
  /** The edited files whose diff does not fit the repository's version. */
  unmatched: z.array(z.string()).optional(),
  /** It is one pull request, and no prompt of its review holds the channel's memory, rules or talk. */
  isolated: z.boolean().optional(),
  digest: z.string(),
  /** Kept with the code, so that a change of cast does not alter a review that has begun. */
  reviewers: z.array(Persona),
});
export type Submission = z.infer<typeof Submission>;

/** The names of its pull requests, or nothing for a diff. */
export const pullsIn = ({ pulls }: Submission): string => pulls.map(({ name }) => name.toLowerCase()).join();

export interface CodeSources {
  gitHub: GitHub;
  /** The checkout that a diff given in this place comes from, if that is known. */
  checkoutAt?: (place: Place) => string | undefined;
  /** Whether that folder is all that may be read, where it is only a part of its checkout. */
  staysInFolder?: (place: Place) => boolean;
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
  const isOnePull = links.length === 1 && given.every(({ lines: own }) => own.length === 0);
  const isolated = isOnePull && given.length === 0 && links.every((link) => isolates?.(link, room));
  for (const link of links) {
    const {
      title,
      description,
      files: changed,
      generated,
      head,
      base,
    } = await gitHub.read(link, room.place, signal);
    pulls.push({ name: nameOf(link), description: `${title}\n${description}`, link: link.url, head, base });
    const kept = withSkips(changed, generated);
    count(kept.reduce((sum, file) => sum + file.lines.length, 0));
    files = files.concat(kept);
    refuseIfTooLong(files);
  }
  files = files.concat(
    unread.map((why) => ({ path: t("anAttachment"), change: "", lines: [], unread: why })),
  );
  refuseIfTooLong(files);
  return {
    files,
    pulls,
    isOnePull,
    isolated,
    digest: sha256(JSON.stringify(files)),
    reviewers: room.setup.cast,
  };
}

/** Adds what the repository has to show: the lines around the change, and its rules. */
export async function withSurroundings(
  submission: Submission,
  trees: Trees | undefined,
): Promise<Submission> {
  const own = submission.files.reduce((sum, { lines }) => sum + tokensOf(lines), 0);
  if (!trees || own === 0 || !(await trees.found.paths().then(Boolean, () => false))) return submission;
  // A change that fits one prompt is filled out to one prompt, and a larger one grows by half at most.
  const space = own < 0.75 * PART_TOKENS ? 0.95 * PART_TOKENS - own - 40 * submission.files.length : own / 2;
  const [{ files, unmatched }, rules] = await Promise.all([
    withContext(submission.files, trees.found, space),
    trees.base().then((base) => (base ? rulesFor(base, submission.files) : [])),
  ]);
  const isOfAnother = unmatched.length > 0 && unmatched.length === files.filter(isEdited).length;
  if (isOfAnother && trees.source.type !== "pull") return submission;
  const surrounded = { ...submission, repository: trees.source, rules, unmatched };
  return isTooLong(files.map(inContext)) ? surrounded : { ...surrounded, files };
}

function withSkips(files: CodeFile[], generated: string[] = []): CodeFile[] {
  const marked = new Set(generated);
  return files.map((file) => skipByName(file, marked));
}

const isTooLong = (files: CodeFile[]): boolean => partsOf(files, PART_TOKENS).length > MOST_PARTS;

function refuseIfTooLong(files: CodeFile[]): void {
  if (isTooLong(files)) throw new Problem(t("tooManyParts", { most: MOST_PARTS }));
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

export const shownFilesOf = once(({ files }) => files.map(inContext));
export const partsFor = once((submission) => partsOf(shownFilesOf(submission), PART_TOKENS));
export const quoteFinderFor = once((submission) => quoteFinder(shownFilesOf(submission)));
