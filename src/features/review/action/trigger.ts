import { z } from "zod";

/** What a maintainer writes, alone on the first line of a comment. */
const COMMAND = "/party review";

export const WorkflowEvent = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }),
  pull_request: z
    .object({ number: z.number(), head: z.object({ repo: z.object({ full_name: z.string() }).nullish() }) })
    .optional(),
  issue: z.object({ number: z.number(), pull_request: z.unknown().optional() }).optional(),
  comment: z.object({ body: z.string(), user: z.object({ login: z.string() }) }).optional(),
});

/** The number of the pull request to review, or why there is none. No stranger can make the repository spend. */
export async function pullToReview(
  name: string,
  { action, repository, pull_request: pull, issue, comment }: z.infer<typeof WorkflowEvent>,
  mayWrite: (login: string) => Promise<boolean>,
): Promise<number | string> {
  if (pull && (name === "pull_request" || name === "pull_request_target")) {
    if (pull.head.repo?.full_name === repository.full_name) return pull.number;
    return `A fork is reviewed when a maintainer comments ${COMMAND}.`;
  }
  if (name !== "issue_comment") return `Nothing is reviewed on ${name}. Use pull_request or issue_comment.`;
  if (action !== "created" || !issue?.pull_request || comment?.body.split("\n")[0]?.trim() !== COMMAND)
    return `This is not a new ${COMMAND} comment on a pull request.`;
  return (await mayWrite(comment.user.login))
    ? issue.number
    : "Only someone with write access can ask for a review.";
}
