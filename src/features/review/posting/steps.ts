import { z } from "zod";
import { sha256 } from "../../../base/digest.ts";
import { Problem } from "../../../base/problem.ts";
import { type DeclaredResult, declareResult, declareSignal } from "../../../core/log/declared.ts";
import { notice } from "../../../core/log/entry.ts";
import type { Room } from "../../../core/log/room.ts";
import { announce, type Step, stepFor } from "../../../core/steps/step.ts";
import { type GitHub, nameOf, type PullRequestLink } from "../../../material/pull-request.ts";
import type { FinishedReview } from "../review.ts";
import { Conversation, ReadOnly } from "./conversation.ts";
import { Draft, draftOf, previewOf } from "./draft.ts";
import { t } from "./lines.ts";
import type { Permission } from "./permission.ts";

export interface Poster extends Permission {
  gitHub: GitHub;
  latestReview: (room: Room) => FinishedReview | undefined;
}

/** Someone asked to see the text. */
export const PREVIEW = declareSignal("review/preview", z.undefined());
/** Someone said yes to the draft of this name. */
export const CONFIRM = declareSignal("review/post", z.string());

const Sent = z.enum(["posted", "read-only"]);
export const draftResult = (name: string): DeclaredResult<Draft> =>
  declareResult(`review/draft-${name}`, Draft);
export const isDraftKey = (key: string): boolean => key.startsWith(draftResult("").key);
export const sentResult = (name: string): DeclaredResult<z.infer<typeof Sent>> =>
  declareResult(`review/sent-${name}`, Sent);

export interface Postable {
  review: FinishedReview;
  link: PullRequestLink;
  head: string;
  /** Changes with the commit and the findings, so with a dismissal too. */
  version: string;
}

/** The room's newest review, or why it cannot be posted. */
export function postableIn(room: Room, { gitHub, latestReview, whyNot }: Poster): Postable | string {
  const review = latestReview(room);
  if (!review) return t("noReview");
  const { pulls, isolated } = review.submission;
  const [link] = gitHub.linksIn(pulls[0]?.link ?? "");
  const head = pulls[0]?.head;
  const refusal = link && whyNot(link, room.place);
  if (refusal) return refusal;
  if (!link || !head || !isolated) return t("notIsolated");
  // A summary that says "no findings" must not take the place of one from a review that worked.
  if (review.report.read.length === 0 && review.report.failures.length > 0) return t("nothingRead");
  const states = review.findings.map(({ id, state }) => [id, state]);
  return { review, link, head, version: sha256(JSON.stringify([review.key, head, states])).slice(0, 12) };
}

function requirePostable(room: Room, poster: Poster): Postable {
  const postable = postableIn(room, poster);
  if (typeof postable === "string") throw new Problem(postable);
  return postable;
}

export function offerStep({ review: { key, sources }, link }: Postable): Step {
  const buttons = [{ label: t("button.preview"), command: "post" }];
  return announce(`${key}/offer`, notice(t("offer", { pull: nameOf(link) }), { buttons, sources }));
}

/** Works out the text, and shows it to whoever must say yes. */
export const draftStep = (room: Room, name: string, poster: Poster): Step =>
  stepFor(draftResult(name), {
    who: t("name"),
    async run(context) {
      const { review, link, head, version } = requirePostable(room, poster);
      const conversation = new Conversation(poster.gitHub, link, room.place, context.signal);
      const value = { ...(await draftOf(review, head, conversation, context)), version };
      const { sources } = review;
      if (poster.inShell(room.place)) return { value, sources };
      const buttons = [{ label: t("button.post"), command: `post ${name}` }];
      const shown = notice(previewOf(value, nameOf(link)), { buttons, sources, links: value.links });
      return { value, sources, entries: [shown] };
    },
  });

/** Safe to run again after a crash, since it sends only what the pull request does not have. */
export const sendStep = (
  room: Room,
  name: string,
  draft: Draft | undefined,
  poster: Poster,
  by?: string,
): Step =>
  stepFor(sentResult(name), {
    who: t("name"),
    async run({ signal }) {
      const { link, head, version } = requirePostable(room, poster);
      if (draft?.version !== version) throw new Problem(t("changed"));
      const pull = nameOf(link);
      const conversation = new Conversation(poster.gitHub, link, room.place, signal);
      const there = new Set((await conversation.earlierComments()).map(({ key }) => key));
      const foreseen = new Set([...draft.known, ...draft.comments.map(({ key }) => key)]);
      if ([...there].some((key) => !foreseen.has(key))) throw new Problem(t("postedMeanwhile", { pull }));
      await conversation.requireHead(head);

      const comments = draft.comments.filter(({ key }) => !there.has(key));
      try {
        if (comments.length > 0) await conversation.postReview(head, draft.body, comments);
        await conversation.putSummary(draft.summary, draft.carried.base64);
      } catch (error) {
        if (error instanceof ReadOnly)
          return { value: "read-only" as const, entries: [notice(error.message)] };
        throw error;
      }
      const values = { pull: `[${pull}](${link.url})`, count: comments.length };
      const done = comments.length > 0 ? t("posted", values) : t("postedSummary", { pull: values.pull });
      const text = by ? `${done} ${t("pressedBy", { name: by })}` : done;
      return { value: "posted" as const, entries: [notice(text, { links: [link.url] })] };
    },
  });
