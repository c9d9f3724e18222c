import { catalogue } from "../../../base/catalogue.ts";

export const t = catalogue("review-posting", {
  about: "show the review as it would stand on its pull request, with a button to post it",
  name: "The review for GitHub",

  // In the room.
  offer: "This review read only its repository, and nothing of this channel, so it can go on {{pull}}.",
  "button.preview": "Post to the pull request…",
  "button.post": "Post to the pull request",
  preview: "**This is the exact text for {{pull}}.** Nothing is posted until someone presses the button.",
  "preview.review": "**The review:**",
  "preview.comment": "**A comment on** {{place}}:",
  "preview.summary": "**The summary:**",
  "preview.carried": "_The summary also holds its findings as hidden data, for the next review._",
  "preview.dismissed": "_So that they stay away, that includes these dismissed ones:_",
  posted_one: "Posted {{count, number}} comment and the summary to {{pull}}.",
  posted_other: "Posted {{count, number}} comments and the summary to {{pull}}.",
  postedSummary: "Posted the summary to {{pull}}. There was no new comment to make.",
  pressedBy: "{{name}} pressed the button.",

  // Why it is not posted.
  noReview: "No review has finished here, so there is nothing to post.",
  needsOneLink: "`--post` takes one link to a pull request, and no other code, file or piped input.",
  notIsolated:
    "This review cannot be posted, since it read more than one pull request and its repository. Start a new room with only the link.",
  notAllowed:
    "Reviews from chat are not posted to {{repository}}. The operator can add it to PARTY_GITHUB_POST_REPOS.",
  noToken: "Nothing can be posted to {{pull}}: {{remedy}}.",
  noPreview: "There is no such preview here. Say `post` to see the text first.",
  changed:
    "The review has changed since that preview, so nothing was posted. Say `post` to see the text as it is now.",
  postedMeanwhile:
    "Another review was posted to {{pull}} meanwhile, so nothing was posted. Post again to add only what is new.",
  pushedTo: "{{pull}} has been pushed to since this review, so nothing was posted. Review it again.",
  nothingRead: "Nothing was reviewed, so nothing was posted.",
  readOnly:
    "GITHUB_TOKEN may not write to {{pull}}. Give it write access to pull requests, and check that the conversation is not locked.",
  refused: "GitHub refused the review of {{pull}}: {{reason}}",
  notTaken:
    "GitHub was busy or did not answer, so {{pull}} may not have the review. Post it again later: no comment is repeated.",
  whoseToken:
    "GitHub did not say whose GITHUB_TOKEN is, so I cannot tell which comments on {{pull}} are mine. Check that its GraphQL API can be reached, and try again.",
  tooManyComments:
    "{{pull}} has more than {{most, number}} comments, too many to tell what was posted before.",

  // On the pull request.
  "review.body_one":
    "Partyline has {{count, number}} new comment on commit {{commit}}. Its summary is in the conversation.",
  "review.body_other":
    "Partyline has {{count, number}} new comments on commit {{commit}}. Its summary is in the conversation.",
  fix: "**Fix:** {{fix}}",
  "verdict.none": "Partyline review: no findings",
  "verdict.some_one": "Partyline review: {{count, number}} finding ({{severity}})",
  "verdict.some_other": "Partyline review: {{count, number}} findings (at worst {{severity}})",
  incomplete: "**This review is incomplete:** {{reasons}}",
  notRead: "{{file}} was not read ({{reason}})",
  earlierComment: "earlier comment",
  fixed: "Fixed",
  fixedBecause: "**Why it is fixed:** {{reason}}",
  refuted: "Refuted on a second look",
  dismissed: "Dismissed",
  howToDismiss:
    "To have later reviews drop a finding, someone with write access replies `/party dismiss` to its comment.",
  notRaisedAgain: "Raised before, and not this time",
  more_one: "{{count, number}} more item does not fit in a comment.",
  more_other: "{{count, number}} more items do not fit in a comment.",
  footer:
    "Commit {{commit}}, read by {{names, list}}, who are AI personas. Later reviews update this comment.",
});
