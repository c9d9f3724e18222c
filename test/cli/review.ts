import type { TestContext } from "vitest";
import { startFakeModel } from "../fakes/model/model.ts";
import { folderFor, partyline } from "./command.ts";

const ROOMY = { PARTY_CAP_ROOM: "1000", PARTY_CAP_CHANNEL_DAY: "1000", PARTY_CAP_MONTH: "1000" };

/** The real process, with a 256 MB heap and reviewers who find nothing. */
export async function review(context: TestContext, diff: string, folder = folderFor(context)) {
  const model = await startFakeModel();
  context.onTestFinished(() => model.close());
  model.script(
    ({ fields }) => fields.includes("findings") && { json: { findings: [], rulings: [], say: "Fine." } },
  );
  const env = { ...model.env, ...ROOMY, NODE_OPTIONS: "--max-old-space-size=256" };
  const words = ["ask", "code-review-crew", "--fail-on", "high", "--json"];
  const { exitCode, stdout, stderr } = await partyline(folder, words, env, diff);
  return {
    exitCode,
    stderr,
    coverage: JSON.parse(stdout || "{}").record?.coverage,
    prompt: model.requests[0]?.text,
  };
}
