import { expect, test } from "vitest";
import { pullToReview } from "../../../../src/features/review/action/trigger.ts";

const repository = { full_name: "acme/shop" };
const pushFrom = (repo: { full_name: string } | null) => ({
  repository,
  pull_request: { number: 1, head: { repo } },
});
const commentBy = (login: string, body = "/party review\r\nThanks") => ({
  action: "created",
  repository,
  issue: { number: 1, pull_request: {} },
  comment: { body, user: { login } },
});

test.for([
  ["a branch", "pull_request", pushFrom(repository), true],
  ["a fork", "pull_request", pushFrom({ full_name: "mallory/shop" }), false],
  ["a fork, with secrets", "pull_request_target", pushFrom({ full_name: "mallory/shop" }), false],
  ["a deleted fork", "pull_request", pushFrom(null), false],
  ["a maintainer's comment", "issue_comment", commentBy("sam"), true],
  ["a stranger's comment", "issue_comment", commentBy("mallory"), false],
  ["other words", "issue_comment", commentBy("sam", "/party reviews are dear"), false],
  ["an edited comment", "issue_comment", { ...commentBy("sam"), action: "edited" }, false],
  ["an issue", "issue_comment", { ...commentBy("sam"), issue: { number: 1 } }, false],
] as const)("%s on %s", async ([, name, event, isReviewed]) => {
  expect((await pullToReview(name, event, async (login) => login === "sam")) === 1).toBe(isReviewed);
});
