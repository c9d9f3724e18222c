import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { withoutReasoning } from "../../src/models/replies/reasoning.ts";
import { readOrRepair } from "../../src/models/structured.ts";
import { callOf, setUp } from "./set-up.ts";

const THOUGHTS = [
  "<think>T</think>",
  "T</think>",
  "T\n</think>\n\n",
  " <thinking>\nT\n</thinking>\n",
  "[THINK]T[/THINK]",
  "<think>T</think><think>T</think>",
  "<|channel|>analysis<|message|>T<|end|><|start|>assistant<|channel|>final<|message|>",
].map((form) => form.replaceAll("T<", "Hmm, {maybe} so.<").replace(/T(?=\n|\[)/, "Hmm, {maybe} so."));

test("reasoning is no part of a reply, and talk about its marks is", () => {
  for (const thought of THOUGHTS) expect(withoutReasoning(`${thought}Use Postgres.`)).toBe("Use Postgres.");
  expect(withoutReasoning("<think>and on and on")).toBe("");
  for (const reply of ["Strip the </think> tag.", "Split on `</think>`.", "```\n</think>\n```"])
    expect(withoutReasoning(reply)).toBe(reply);
});

test("no draft shows reasoning, and a model that has none is drafted from its second reply on", async () => {
  const { model, write } = await setUp();
  async function draftsOf(name: string, reply: string) {
    const drafts: string[] = [];
    model.script(() => ({ chunks: reply.match(/[^]{1,3}/g)! }));
    expect(await write(callOf([], { model: name, onText: (text) => drafts.push(text) }))).toBe(
      "Use Postgres.",
    );
    expect(drafts.filter((draft) => !"Use Postgres.".startsWith(draft))).toEqual([]);
    return drafts.filter(Boolean).length;
  }
  for (const thought of THOUGHTS)
    expect(await draftsOf("qwen", `${thought}Use Postgres.`)).toBeGreaterThan(1);
  expect(await draftsOf("llama", "Use Postgres.")).toBe(0);
  expect(await draftsOf("llama", "Use Postgres.")).toBeGreaterThan(1);
});

const Review = z.object({ findings: z.array(z.object({ line: z.number(), quote: z.string() })) });
const read = (reply: string) => readOrRepair(Review, reply, async () => "", "no answer");

test("an answer is read whatever is around it, with no second call", async () => {
  const quote = fc.constantFrom("a\nb", "a\tb", "x = {y: [1]}", "```js\nf()\n```", "/\\d+\\.\\W/", "密码");
  const around = fc.constantFrom(
    "J",
    "```json\nJ\n```",
    "```JSON\r\nJ\r\n```",
    "Here {it} is:\n\nJ\n\nDone.",
    "~~~\nJ\n~~~\nSee {above}.",
  );
  const form = fc.constantFrom(
    '{"findings": [{"line": 3, "quote": "Q"}]}',
    '{"findings": [{"line": "3", "quote": "Q",},],}',
    "{findings: [{line: 3, quote: 'Q'}]} ",
    '{\n  // one\n  "findings": [{"line": 3, "quote": "Q"}]\n}',
  );
  await fc.assert(
    fc.asyncProperty(
      quote,
      around,
      form,
      fc.constantFrom("", ...THOUGHTS),
      async (words, outer, inner, thought) => {
        const reply = thought + outer.replace(/\bJ\b/, () => inner.replace("Q", () => words));
        expect(await read(reply)).toEqual({ findings: [{ line: 3, quote: words }] });
      },
    ),
    { numRuns: 300 },
  );
  expect(await read('[{"line": 3, "quote": null}]')).toEqual({ findings: [{ line: 3, quote: "" }] });
  for (const comma of ["", ","])
    expect((await read(`{"findings": [{"line": 3, "quote": "a</think>b"}${comma}]}`)).findings).toHaveLength(
      1,
    );
});

test("an answer that was cut short, or is only in the reasoning, is not taken for a whole one", async () => {
  for (const reply of [
    '{"findings": [{"line": 3, "quote": "a"}, {"line": 4, "qu',
    '<think>{"findings": []}</think>I cannot say.',
    "No findings.",
  ])
    await expect(read(reply)).rejects.toThrow("no answer");
});
