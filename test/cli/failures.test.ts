import { join } from "node:path";
import { expect, test } from "vitest";
import { startFakeModel } from "../fakes/model/model.ts";
import { csvOf, customers } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { askIn } from "./ask-in.ts";
import { folderFor } from "./command.ts";

const CHAT_ONLY = /@Party|`(?:more|next|finish|end|steer)`|\bPress\b|\bbutton\b/;

test("a failure in a terminal asks for nothing that only chat can do, in any format", async (context) => {
  const model = await startFakeModel();
  context.onTestFinished(() => model.close());
  const folder = folderFor(context, { "customers.csv": csvOf(customers(12)), "notes.txt": "Deploys broke" });
  async function fails(cause: RegExp, words: string, file?: string) {
    const { output } = await askIn(folder, model.env, words.split(" "), {
      file: file ? [join(folder, file)] : [],
    });
    expect(output).toMatch(cause);
    expect(output).not.toMatch(CHAT_ONLY);
  }

  cutAs({ model }, ["Nobody", ["A3", "B1"]]);
  await fails(/None of the segments fitted/, "focus would you pay?", "customers.csv");
  model.script(({ speakers }) => speakers.length > 0 && { text: "PASS" });
  await fails(/document came back empty/, "John PRD for a shop");

  model.script(() => ({ error: { status: 403 } }));
  for (const words of [
    "should we ship?",
    "meeting: a trial?",
    "audit the payment plan",
    "create a panel of lawyers",
    "code-review-crew ```js\nconst total = price * 2;\n```",
  ])
    await fails(/could not answer/, words);
  await fails(/could not answer/, "retro", "notes.txt");
});
