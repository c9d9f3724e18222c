import fc from "fast-check";
import { expect, test } from "vitest";
import type { UploadContext } from "../../../src/core/format/format.ts";
import { type CustomerFile, readUpload } from "../../../src/features/focus/customer-files.ts";
import { focusFormat } from "../../../src/features/focus/focus.ts";
import { populationOf } from "../../../src/features/focus/population.ts";
import { tableFor } from "../../debate/table.ts";
import { PNG } from "../../material/samples.ts";
import { cardFor } from "../create/revisions.ts";
import { csvOf, customers, uploadOf } from "./customers.ts";

const parts = { store: {}, traitsAt: () => ({ inShell: true }) } as unknown as Parameters<
  typeof focusFormat
>[0];

/** The sender has said yes, and the model sees no people in any heading. */
const context = {
  setup: { format: "focus", options: { yes: "true" } },
  answer: async (_, { prompt }) => ({
    columns: prompt.task.match(/^\d+\. /gm).map(() => ({ holds: "traits" })),
  }),
} as unknown as UploadContext;

const read = async (name: string, text: string | Uint8Array) =>
  (await readUpload(parts, uploadOf(name, text), context)) as CustomerFile;

const NOTES = `# Spring interviews

## Interview 1: Ngozi Featherstone (ngozi.f@example.com, +44 7700 900123)
Runs a bakery at 12 Mill Lane. Ngozi's budget is £1,200 a year, as of 2024-03-01.
Featherstone said that setup was slow.

## Interview with Will Price
Interviewer: What will you pay?
Will: The price is fine. Ask Ximena, or call me on (555) 010-4477 or 06.12.34.56.78.

## Interview 3
Tobiasz, a plumber, found us through Hyunwoo Yamamoto. Reports are confusing. See https://example.com/tobiasz
`;

test("notes lose their contact details and full names, and keep the rest", async () => {
  const file = await read("ngozi and others.md", NOTES);
  expect(file.name + file.text).not.toMatch(
    /ngozi|Featherstone|Ximena|Hyunwoo|Yamamoto|example|7700|4477|34\.56|Mill/,
  );
  for (const kept of [
    "£1,200",
    "2024-03-01",
    "What will you pay?",
    "The price is fine",
    "Reports are confusing",
  ])
    expect(file.text).toContain(kept);
  expect(file.text.match(/\[person 1\]/g)).toHaveLength(3);
  expect(populationOf([file]).total).toBe(3);
});

test("a section of the notes counts once, however often the model lists it", async () => {
  const population = populationOf([
    await read("notes.txt", NOTES),
    await read("more.txt", "A florist wants invoices."),
  ]);
  const [a, b, , d] = population.ids;
  expect(
    (
      await population.divide([
        [a, b, a],
        [b, d],
      ])
    ).map(({ count }) => count),
  ).toEqual([2, 1]);
});

test("a segment's count is that of the rows which its rule is the first to fit", async () => {
  const [plans, goals] = [
    ["a", "b", "c"],
    ["x", "y"],
  ];
  const row = fc.tuple(fc.constantFrom(...plans), fc.constantFrom(...goals));
  const everyKind = plans.flatMap((plan) => goals.map((goal) => [plan, goal]));
  const rules = fc.array(fc.subarray([...plans, ...goals]), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.array(row), rules, async (more, wanted) => {
      const rows = [...everyKind, ...more];
      const file = await read("t.csv", csvOf([["Plan", "Goal"], ...rows]));
      const idOf = (value: string) => new RegExp(`(\\w\\d+) ${value} \\(`).exec(file.text)![1];
      const fits = (cells: string[]) => (rule: string[]) =>
        [plans, goals].every(
          (values, at) => rule.includes(cells[at]) || !values.some((value) => rule.includes(value)),
        );
      const shares = await populationOf([file]).divide(wanted.map((rule) => rule.map(idOf)));
      expect(shares.map(({ count }) => count)).toEqual(
        wanted.map((_, index) => rows.filter((cells) => wanted.findIndex(fits(cells)) === index).length),
      );
    }),
    { numRuns: 30 },
  );
});

test("a rule reads as words, with neighbouring numbers as one range", async () => {
  const rows = [0, 1, 2, 3, 4, 5, 5, ""].map((skipped) => [`${skipped}`, "box"]);
  const population = populationOf([await read("t.csv", csvOf([["boxes_skipped", "kind"], ...rows]))]);
  const [{ rule }] = await population.divide([["A1", "A4", "A5", "A6", "A7"]]);
  expect(rule).toBe("boxes skipped is 0, 3 to 5 or (empty)");
});

test("whoever writes a segment's persona is told how many rows it has", async () => {
  const rows = ["a", "a", "a", "b", "b"].map((plan) => [plan, "box"]);
  const population = populationOf([await read("t.csv", csvOf([["Plan", "Kind"], ...rows]))]);
  const [{ description }] = await population.divide([["A1"]]);
  expect(description).toBe("Rows: 3 of 5\nPlan: a 100%");
});

test("the prompt does not grow with the rows, and a piped table is still a table", async () => {
  const [few, many] = [
    await read("a.csv", csvOf(customers(300))),
    await read("stdin", `\ufeff${csvOf(customers(9_000))}`),
  ];
  expect(many.text).toContain("9000 rows");
  expect(many.text.length).toBeLessThan(few.text.length * 1.2);
});

test("a file is refused by its size without being fetched, and so is one that cannot be checked for people", async () => {
  const unread = () => Promise.reject(new Error("fetched"));
  await expect(readUpload(parts, { name: "a.csv", size: 21e6, read: unread }, context)).rejects.toThrow(
    /20 MB/,
  );
  await expect(readUpload(parts, { name: "a.pdf", size: 9, read: unread }, context)).rejects.toThrow(
    /CSV, xlsx, docx or plain text/,
  );
  await expect(read("a.csv", PNG)).rejects.toThrow(/not text/);
  await expect(read("a.md", "word ".repeat(40_000))).rejects.toThrow(/150 KB/);
  await expect(read("a.md", "word\n\n".repeat(1_001))).rejects.toThrow(/1,000 sections/);
});

test("the report sets a later question's answers beside the first, and says that all are simulated", async () => {
  const cut = {
    basis: "Plan.",
    segments: [
      { title: "Free", rule: ["A1"] },
      { title: "Paying", rule: [] },
    ],
  };
  const table = tableFor(focusFormat(parts), "team", ({ task }) =>
    task.includes("<segment") ? { personas: [cardFor("one"), cardFor("two")] } : cut,
  );
  await table.hear("Would you pay?", { attachments: [await read("c.csv", csvOf(customers(12)))] });
  await table.hear("And for support?");
  const followUps = table.asked.slice(-2);
  expect(followUps.map(({ name }) => name)).toEqual(["Briony", "Caspian"]);
  // Each hears the two answers to the first question, and none to this one.
  for (const { text } of followUps) expect(text.match(/Just talk/g)).toHaveLength(2);
  expect(table.notices()[0].text).toContain("reasons and stories are invented");
  const { caveats, data, sections } = table.formatReport();
  expect(caveats![0]).toContain("simulated");
  expect(data).toMatchObject({
    rows: 12,
    unplaced: 0,
    segments: [{ rows: 6 }, { rows: 6, rule: "everyone else" }],
  });
  expect(sections[1].table).toEqual({
    header: ["Question", "Briony, Free", "Caspian, Paying"],
    rows: ["Would you pay?", "And for support?"].map((question) => [question, "Just talk.", "Just talk."]),
  });
});
