import type { Feature } from "../../core/feature.ts";
import { gitHubSettings } from "../../material/github-settings.ts";
import { GitHub } from "../../material/pull-request.ts";
import { reviewFormat } from "./review.ts";
import { reviewVerb } from "./verbs.ts";

export const review: Feature = {
  name: "review",
  format: ({ environment, traitsAt }) =>
    reviewFormat({
      gitHub: new GitHub(gitHubSettings(environment)),
      checkoutAt: (place) => (traitsAt(place).inShell ? environment.folder : undefined),
    }),
  verbs: ({ environment }) => [reviewVerb(new GitHub(gitHubSettings(environment)))],
};
