import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("review", {
  name: "The review",
  noCode:
    "There is no code here, so `--fail-on` cannot pass. Give a diff, a source file or a pull request link.",
  noModel: "No model is connected, so this code is not reviewed. Set ANTHROPIC_API_KEY.",
  unchecked:
    "`--fail-on` cannot pass, since a finding that would fail it could not be checked. Run the review again.",
  unfinished: "The room ended before the review of the newest code did.",
  tooManyLines: "That is more code than {{most, number}} lines. Send it a few folders at a time.",
  tooManyParts: "That is more code than {{most}} prompts hold. Send it a few folders at a time.",
  anAttachment: "an attachment",

  "review.takes": "[LINK]",
  "review.about": "have the crew review a pull request or a diff, or the same change again after a push",
  "review.noCode": "There is no code here yet. Post a diff, a source file or a link to a pull request.",
  "review.ending": "The record is being written. Ask again when it is posted.",

  // The headline. `counts` is `total` or `sinceLast`, alone or in `withDisputed`.
  sameLines: "Nothing to review: no line changed",
  nothingRead: "Nothing was reviewed",
  complete: "Review: {{counts}}",
  incomplete: "Incomplete review: {{counts}}",
  noFindings: "no findings",
  total_one: "{{count, number}} finding",
  total_other: "{{count, number}} findings",
  sinceLast: "{{fixed}} fixed, {{open}} still open, {{fresh}} new",
  withDisputed: "{{counts}}, {{disputed}} disputed",

  // One finding.
  removedLine: "{{place}} (removed)",
  new: "new",
  stillOpen: "still open",
  fix: "Fix: {{fix}}",
  alsoClaimed: "Also put as: {{claims}}",
  raised_one: "Raised by {{names, list}}.",
  raised_other: "Raised independently by {{names, list}}.",
  raisedAndRated_one: "Raised by {{names, list}}, who rated it from {{mildest}} to {{worst}}.",
  raisedAndRated_other:
    "Raised independently by {{names, list}}, who rated it from {{mildest}} to {{worst}}.",
  "disputed.overstated": "Disputed by {{name}} as overstated: {{reason}}",
  "disputed.wrong": "Disputed by {{name}} as wrong: {{reason}}",

  // The lists under the findings, and the record's sections.
  findings: "Findings",
  also: "Also",
  fixed: "Fixed",
  withdrawn: "Withdrawn in the clash",
  read: "Read",
  readInParts: "Read in {{parts}} parts",
  skipped: "Skipped",
  unread: "Not read",
  andMore: "{{items}} and {{more}} more, listed in the record",
  "coverage.title": "What was read",
  "coverage.file": "File",
  "coverage.column": "Coverage",
  "coverage.read": "read",
  "coverage.skipped": "skipped: {{reason}}",
  "coverage.unread": "not read: {{reason}}",

  // What fell short. `failures` are the three lines before it.
  noReview: "{{name}} gave no review",
  noReviewOfPart: "{{name}} gave no review of part {{parts, list}}",
  missedClash: "{{name}} missed the clash",
  failures: "{{failures, list}}.",
  nobodyFinished: "no reviewer could finish it",
  dropped_one: "Dropped {{count, number}} finding whose quote is not in the code.",
  dropped_other: "Dropped {{count, number}} findings whose quote is not in the code.",
  droppedAtWorst_one:
    "Dropped {{count, number}} finding whose quote is not in the code (at worst {{severity}}).",
  droppedAtWorst_other:
    "Dropped {{count, number}} findings whose quote is not in the code (at worst {{severity}}).",
  filesUnread_one: "{{count, number}} file could not be read.",
  filesUnread_other: "{{count, number}} files could not be read.",
});
