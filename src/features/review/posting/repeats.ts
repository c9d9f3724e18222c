import { z } from "zod";
import { sha256 } from "../../../base/digest.ts";
import { promptFile } from "../../../base/prompt-file.ts";
import { shorten } from "../../../base/wording.ts";
import { material } from "../../../core/steps/material.ts";
import type { StepContext } from "../../../core/steps/step.ts";
import type { Judged } from "../findings.ts";
import type { ShownFinding } from "../shown.ts";
import type { EarlierComment } from "./conversation.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

const MOST_COMPARED = 150;
const MOST_CHARACTERS = 600;

const Repeats = z.object({ repeats: z.array(z.object({ finding: z.number(), comment: z.number() })) });

/** The claim is part of it, since one line can have two faults. */
export const keyOf = ({ id, claim }: Pick<Judged, "id" | "claim">): string =>
  sha256(`${id}\n${claim}`).slice(0, 16);

/** The comment that was made for this finding, under any wording that it has had. */
function commentFor(
  { id, claim, alsoClaimed = [] }: Judged,
  comments: EarlierComment[],
): EarlierComment | undefined {
  const keys = [claim, ...alsoClaimed].map((each) => keyOf({ id, claim: each }));
  return comments.find(({ key }) => keys.includes(key));
}

/** The comment that each finding repeats, if any. One that no run carried over may be in other words, so a model compares those. */
export async function repeatsAmong(
  findings: ShownFinding[],
  earlier: EarlierComment[],
  context: StepContext,
): Promise<Map<ShownFinding, EarlierComment>> {
  const found = new Map<ShownFinding, EarlierComment>();
  for (const finding of findings) {
    const same = commentFor(finding, earlier);
    if (same) found.set(finding, same);
  }
  const others = findings.filter((finding) => !found.has(finding));
  if (others.length === 0 || earlier.length === 0) return found;

  const comments = earlier.slice(-MOST_COMPARED);
  const listed = (kind: string, items: [file: string, text: string][]): string =>
    items
      .map(([file, text], at) => material(kind, shorten(text, MOST_CHARACTERS), { id: at + 1, file }))
      .join("\n");
  const task = prompt("repeats", {
    earlier: listed(
      "comment",
      comments.map(({ path, text }) => [path, text]),
    ),
    findings: listed(
      "later",
      others.map(({ file, claim, quote }) => [file, `${claim}\n${quote}`]),
    ),
  });
  const { repeats } = await context.answer(Repeats, { role: "record", task, upTo: 0, withoutBriefing: true });
  for (const repeat of repeats) {
    const [finding, comment] = [others[repeat.finding - 1], comments[repeat.comment - 1]];
    if (finding && comment) found.set(finding, comment);
  }
  return found;
}
