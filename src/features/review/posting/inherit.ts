import type { Place } from "../../../base/place.ts";
import type { GitHub } from "../../../material/pull-request.ts";
import type { Inherited } from "../inherited.ts";
import type { Submission } from "../submission.ts";
import { Conversation } from "./conversation.ts";

/** What the last posted review left standing, for one that may be posted in its turn. */
export async function inheritedFromPull(
  gitHub: GitHub,
  { isolated, pulls }: Submission,
  place: Place,
  signal: AbortSignal,
): Promise<Inherited> {
  const [link] = gitHub.linksIn(pulls[0]?.link ?? "");
  if (!isolated || !link) return { findings: [] };
  const conversation = new Conversation(gitHub, link, place, signal);
  const carried = await conversation.carried();
  if (!carried?.findings.length) return { findings: [] };
  const comments = await conversation.earlierComments();
  const findings: Inherited["findings"] = [];
  for (const { comment: key, ...finding } of carried.findings) {
    const comment = comments.find((each) => each.key === key);
    const name = comment && !finding.dismissed ? await conversation.whoDismissed(comment) : undefined;
    findings.push({
      ...finding,
      link: finding.link?.startsWith(`${link.url}/`) ? finding.link : undefined,
      dismissed: name ? { by: { id: `github:${name}`, name } } : finding.dismissed,
    });
  }
  return { findings, digest: carried.digest };
}
