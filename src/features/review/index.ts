import type { Feature, FeatureContext } from "../../core/feature.ts";
import { gitHubSettings } from "../../material/github-settings.ts";
import { GitHub } from "../../material/pull-request.ts";
import type { Store } from "../../store/store.ts";
import type { OtherReviews } from "./inherited.ts";
import { DISMISSED, dismissedIn, keepDismissed } from "./kept-dismissals.ts";
import { t } from "./lines.ts";
import { mayBePosted, withPosting } from "./posting/format.ts";
import { inheritedFromPull } from "./posting/inherit.ts";
import { permissionOf, POST_REPOS } from "./posting/permission.ts";
import type { Poster } from "./posting/steps.ts";
import { postVerb } from "./posting/verb.ts";
import { latestReview, reviewFormat } from "./review.ts";
import type { CodeSources } from "./submission.ts";
import { dismissVerb, reviewVerb } from "./verbs.ts";

function partsOf(context: FeatureContext): { from: CodeSources; poster: Poster } {
  const { environment, traitsAt } = context;
  const gitHub = new GitHub(gitHubSettings(environment));
  const permission = permissionOf(context, gitHub);
  const from: CodeSources = {
    gitHub,
    checkoutAt: (place) => (traitsAt(place).inShell ? environment.folder : undefined),
    staysInFolder: (place) => traitsAt(place).staysInFolder === true,
    isolates: (link, room) => mayBePosted(permission, link, room),
  };
  return { from, poster: { ...permission, gitHub, latestReview: (room) => latestReview(room, from) } };
}

const otherReviewsIn = (store: Store, gitHub: GitHub): OtherReviews => ({
  async read({ place }, submission, signal) {
    const { findings, digest } = await inheritedFromPull(gitHub, submission, place, signal);
    return { findings: [...(await dismissedIn(store, place, submission)), ...findings], digest };
  },
  keep: (room, done, dismissed) => keepDismissed(store, room, done, dismissed),
});

export const review: Feature = {
  name: "review",
  help: { title: () => t("helpTitle"), example: "review https://github.com/OWNER/REPO/pull/1" },
  format(context) {
    const { from, poster } = partsOf(context);
    return withPosting(reviewFormat(from, otherReviewsIn(context.store, from.gitHub)), poster);
  },
  verbs(context) {
    const { from, poster } = partsOf(context);
    return [reviewVerb(from.gitHub), dismissVerb(from.gitHub), postVerb(poster)];
  },
  settings: [POST_REPOS],
  kinds: [DISMISSED],
};
