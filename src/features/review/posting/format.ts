import { type Format, undone } from "../../../core/format/format.ts";
import { notice } from "../../../core/log/entry.ts";
import { isHeard, type Room } from "../../../core/log/room.ts";
import { announce, type Step } from "../../../core/steps/step.ts";
import { holdsCode } from "../../../material/diff-in-message.ts";
import type { PullRequestLink } from "../../../material/pull-request.ts";
import { standingIn, summaryOf } from "./draft.ts";
import { t } from "./lines.ts";
import { PostingOutcome } from "./outcome.ts";
import type { Permission } from "./permission.ts";
import {
  CONFIRM,
  draftResult,
  draftStep,
  isDraftKey,
  offerStep,
  postableIn,
  type Poster,
  PREVIEW,
  sendStep,
  sentResult,
} from "./steps.ts";

/** The name of the one draft that a run from the shell makes. */
const FROM_SHELL = "shell";

const hasFlag = (room: Room): boolean => room.setup.options.post !== undefined;

/** Whether a review of this pull request could be posted, so that it must read nothing of the room. */
export const mayBePosted = ({ inShell, whyNot }: Permission, link: PullRequestLink, room: Room): boolean =>
  (hasFlag(room) || !inShell(room.place)) && !whyNot(link, room.place);

/** The review format, with the steps that take a review to its pull request. */
export function withPosting(format: Format, poster: Poster): Format {
  const postsAtOnce = (room: Room): boolean => hasFlag(room) && poster.inShell(room.place);
  return {
    ...format,
    flags: { ...format.flags, post: "switch" },
    next(room) {
      const refusal = postsAtOnce(room) && refusalIn(room, poster);
      if (refusal) return [announce("review/cannot-post", notice(refusal))];
      const steps = format.next(room);
      if (undone(room, steps).length > 0) return steps;
      if (poster.inShell(room.place)) return hasFlag(room) ? stepsInShell(room, poster) : [];
      // One at a time, so that two presses cannot both find the pull request without the comments.
      return poster.inAnyChat ? undone(room, stepsInChat(room, poster)).slice(0, 1) : [];
    },
    retryCommands: (room) => commandsToPostAgain(room, poster) ?? format.retryCommands?.(room),
    runStatus(room) {
      const status = format.runStatus?.(room);
      const isUnposted = postsAtOnce(room) && sentResult(FROM_SHELL).read(room) !== "posted";
      return status ?? (isUnposted ? "failed" : undefined);
    },
    formatReport(room) {
      const report = format.formatReport?.(room);
      const postable = report && postsAtOnce(room) && postableIn(room, poster);
      if (!report || !postable || typeof postable === "string") return report;
      const posting = PostingOutcome.parse({
        status: sentResult(FROM_SHELL).read(room) ?? "failed",
        review: format.runStatus?.(room) ?? "done",
        summary: summaryOf(postable.review, postable.head),
        findings: standingIn(postable.review),
      });
      return { ...report, data: { ...report.data, posting } };
    },
  };
}

/** What would keep `--post` from posting, known before anything is spent. */
function refusalIn(room: Room, { gitHub, whyNot }: Poster): string | undefined {
  const heard = room.talk.filter(isHeard);
  const [link, ...others] = heard.flatMap(({ text }) => gitHub.linksIn(text));
  const hasMore = others.length > 0 || heard.some((message) => holdsCode(message) || message.unread?.length);
  return !link || hasMore ? t("needsOneLink") : whyNot(link, room.place);
}

/** If the newest failure was a preview's or a post's: what asks for that once more, while it could still work. */
function commandsToPostAgain(room: Room, poster: Poster): string[] | undefined {
  const failed = room.failures.at(-1)?.key ?? "";
  const presses = CONFIRM.all(room);
  const press = presses.find(({ seq }) => sentResult(`${seq}`).key === failed);
  if (!press && !isDraftKey(failed)) return undefined;
  const postable = postableIn(room, poster);
  if (typeof postable === "string") return [];
  if (!press) return ["post"];
  const isCurrent = draftResult(press.value).read(room)?.version === postable.version;
  return isCurrent && press === presses.at(-1) ? [`post ${press.value}`] : [];
}

function stepsInShell(room: Room, poster: Poster): Step[] {
  if (!poster.latestReview(room)) return [];
  const draft = draftResult(FROM_SHELL).read(room);
  return [draft ? sendStep(room, FROM_SHELL, draft, poster) : draftStep(room, FROM_SHELL, poster)];
}

function stepsInChat(room: Room, poster: Poster): Step[] {
  const postable = postableIn(room, poster);
  // In a chat, `--post` goes straight to the preview: a person still has to press.
  const first =
    typeof postable === "string"
      ? []
      : [hasFlag(room) ? draftStep(room, postable.version, poster) : offerStep(postable)];
  return [
    ...first,
    ...PREVIEW.all(room).map(({ seq }) => draftStep(room, `${seq}`, poster)),
    ...CONFIRM.all(room).map(({ seq, value, by }) =>
      sendStep(room, `${seq}`, draftResult(value).read(room), poster, by?.name),
    ),
  ];
}
