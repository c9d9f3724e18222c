import { z } from "zod";
import { shuffled } from "../../src/base/digest.ts";
import { Problem } from "../../src/base/problem.ts";
import { material } from "../../src/core/steps/material.ts";
import { checkoutTree } from "../../src/material/checkout.ts";
import { repositoryTools } from "../../src/material/repository-tools.ts";
import { numbered } from "../bugs.ts";
import type { Lab } from "../lab.ts";
import { prompt } from "../measure.ts";
import type { Checkout, Regression } from "./checkout.ts";

export interface Claim {
  file: string;
  line: number;
  claim: string;
}

const Label = z.object({
  id: z.number(),
  reason: z.string(),
  truth: z.enum(["true", "false", "opinion"]),
  isTheRegression: z.boolean(),
  /** Claims that make the same point share this. */
  point: z.string(),
});
export type Label = z.infer<typeof Label>;

const MOST_FIX_CHARACTERS = 20_000;

/** Labels each claim. They are shuffled, and nothing says who made one, how severe they called it or if it was shown. */
export async function judge(
  lab: Lab,
  { folder, diff, fix }: Checkout,
  { label, commit }: Regression,
  claims: Claim[],
): Promise<Map<Claim, Label>> {
  if (claims.length === 0) return new Map();
  const order = shuffled(claims, commit);
  const task = prompt("label-claims", {
    code: numbered(diff),
    label,
    fix: material("later-fix", fix.slice(0, MOST_FIX_CHARACTERS)),
    claims: order
      .map(({ file, line, claim }, index) => material("claim", claim, { id: index + 1, file, line }))
      .join("\n"),
  });
  const schema = z.object({ labels: z.array(Label) });
  const { labels } = await lab.answer(
    schema,
    "record",
    prompt("judge"),
    task,
    repositoryTools(checkoutTree(folder, [])),
  );
  return new Map(
    order.map((claim, index) => {
      const found = labels.find(({ id }) => id === index + 1);
      if (!found) throw new Problem("The judge left a claim without a label.");
      return [claim, found];
    }),
  );
}
