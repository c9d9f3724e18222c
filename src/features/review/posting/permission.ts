import type { Place } from "../../../base/place.ts";
import type { FeatureContext } from "../../../core/feature.ts";
import { repositoriesIn } from "../../../material/github-settings.ts";
import { type GitHub, isListed, nameOf, type PullRequestLink } from "../../../material/pull-request.ts";
import { t } from "./lines.ts";

export const POST_REPOS = "PARTY_GITHUB_POST_REPOS";

export interface Permission {
  /** The operator is there, and their `--post` is all that it takes. */
  inShell: (place: Place) => boolean;
  /** Whether any review in a chat can be posted. */
  inAnyChat: boolean;
  whyNot: (link: PullRequestLink, place: Place) => string | undefined;
}

export function permissionOf({ environment, traitsAt }: FeatureContext, gitHub: GitHub): Permission {
  const allowed = repositoriesIn(environment, POST_REPOS);
  const inShell = (place: Place): boolean => Boolean(traitsAt(place).inShell);
  return {
    inShell,
    inAnyChat: allowed.length > 0,
    whyNot(link, place) {
      if (!inShell(place) && !isListed(allowed, link))
        return t("notAllowed", { repository: `${link.owner}/${link.repo}` });
      const remedy = gitHub.missingSetting(link, place);
      return remedy && t("noToken", { pull: nameOf(link), remedy });
    },
  };
}
