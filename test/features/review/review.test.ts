import { describe, expect, test } from "vitest";
import { STRUCK } from "../../../src/base/erased-words.ts";
import { Report } from "../../../src/features/review/report.ts";
import { reviewFormat } from "../../../src/features/review/review.ts";
import { GitHub } from "../../../src/material/pull-request.ts";
import { type Asked, sam, tableFor } from "../../debate/table.ts";
import { gitDiff } from "../../material/git.ts";

const source = (query: string, rest = "") =>
  `function find(id) {\n  const rows = ${query};\n  return rows[0].name;\n${rest}}\n`;
const before = { "src/users.js": source("[]") };
const diff = gitDiff(before, {
  "src/users.js": source("db.query('SELECT ' + id)"),
  "yarn.lock": "left-pad 1.0\n",
});
const finding = (quote: string, claim: string, more = {}) => ({
  file: "src/users.js",
  line: 90,
  quote,
  severity: "high",
  claim,
  fix: "",
  ...more,
});
const injection = finding("db.query('SELECT ' + id)", "The id is concatenated into SQL");
const crash = finding("rows[0].name", "Crashes on an unknown user", { severity: "medium" });
const isClash = ({ task }: Asked) => task.includes("came from a blind review");

function review(answer: (asked: Asked) => object | undefined | false, failOn?: string) {
  const gitHub = new GitHub({ apiUrl: "http://127.0.0.1:9", repositories: [], sharedChannels: [] });
  const script = (asked: Asked) => ({ findings: [], say: `Words ${asked.name.length}.`, ...answer(asked) });
  const table = tableFor(reviewFormat({ gitHub }), "code-review-crew", script, {
    options: failOn ? { "fail-on": failOn } : {},
  });
  return {
    ...table,
    send: (text: string, name = "change.diff") =>
      table.hear("", { attachments: [{ kind: "text", name, text }] }),
    data: () => table.formatReport().data as any,
    summary: () => table.notices().at(-1)!.text,
  };
}

test("corrects a line, merges the same point, keeps a different one, and drops an invented quote", async () => {
  const findings = {
    Vex: [injection, finding("eval(id)", "Runs its input")],
    Grumbal: [finding("'SELECT ' + id", "SQL is concatenated from input", { severity: "critical" })],
    Yui: [finding("const rows", "A vague variable name", { severity: "low" })],
  };
  const table = review((asked) => !isClash(asked) && { findings: findings[asked.name] ?? [] });
  await table.send(diff);
  expect(table.data()).toMatchObject({
    findings: [
      { line: 2, severity: "critical", raisedBy: ["Grumbal", "Vex"], alsoClaimed: [injection.claim] },
      { severity: "low", raisedBy: ["Yui"] },
    ],
    dropped: 1,
    coverage: { read: ["src/users.js"], skipped: [{ file: "yarn.lock", reason: "lock file" }] },
  });
  expect(table.summary()).toContain("Raised independently by Grumbal and Vex");
  expect(table.summary()).not.toContain("Runs its input");
  expect(table.asked).toHaveLength(7);
  for (const { text } of table.asked.slice(0, 5)) expect(text).not.toMatch(/Words|concatenated|left-pad/);
  for (const { text } of table.asked.slice(5)) {
    expect(text).not.toContain("Words");
    expect(/<finding>[^]*<\/finding>/.exec(text)?.[0]).not.toMatch(/Vex|Grumbal|vague/);
  }
});

describe("--fail-on", () => {
  const wrong = { rulings: [{ id: "F1", position: "wrong", reason: "The id is a number." }] };
  const raisedBy = (name: string) => (asked: Asked) =>
    isClash(asked) ? wrong : asked.name === name && { findings: [injection] };

  test.each([
    ["high", "finding"],
    ["low", "finding"],
    ["critical", undefined],
    [undefined, undefined],
  ])("%s with a disputed high finding: %s", async (level, standing) => {
    const table = review(raisedBy("Vex"), level);
    await table.send(diff);
    expect(table.standing()).toBe(standing);
    expect(table.summary()).toContain("Disputed by Dana as wrong: The id is a number.");
  });

  test("a finding goes only when all who raised it withdraw it", async () => {
    const own = { Dana: injection };
    const table = review(
      (asked) => (isClash(asked) ? wrong : { findings: [own[asked.name] ?? crash] }),
      "high",
    );
    await table.send(diff);
    expect([table.standing(), table.data().withdrawn.length]).toEqual([undefined, 1]);
  });

  test.each([
    ["a reviewer fails", diff, "Yui", /Incomplete review: no findings[^]*Yui gave no review/],
    ["the diff breaks off", diff.slice(0, diff.indexOf("+  const")), "", /Not read:.*breaks off/],
    ["there is only a lock file", diff.slice(diff.lastIndexOf("diff --git")), "", /Nothing was reviewed/],
    ["there is no code", "fatal: bad revision", "", /no code here/],
  ])("is not green when %s", async (_, text, failing, said) => {
    const table = review(({ name }) => name === failing && { findings: "none" }, "high");
    await table.send(text);
    expect(table.standing()).toBe("failed");
    expect(table.notices()[0]?.text).toMatch(said);
  });

  test.each([
    ["critical", "failed"],
    ["medium", undefined],
  ])("with a %s finding dropped for its quote: %s", async (severity, standing) => {
    const table = review(() => ({ findings: [finding("eval(id)", "Runs input", { severity })] }), "high");
    await table.send(diff);
    expect([table.standing(), table.summary().includes("cannot pass")]).toEqual([
      standing,
      Boolean(standing),
    ]);
  });

  test("stops at a finding whose quote leaves something out", async () => {
    const table = review(() => ({ findings: [{ ...injection, quote: "db.query(... + id)" }] }), "high");
    await table.send(diff);
    expect([table.standing(), table.data().findings.length]).toEqual(["finding", 1]);
  });

  test("stops at a finding that first comes up in the clash", async () => {
    const table = review((asked) => ({ findings: isClash(asked) ? [injection, crash] : [crash] }), "high");
    await table.send(diff);
    expect([table.standing(), table.data().findings.length]).toEqual(["finding", 2]);
  });

  test("passes a change to no line, without a call", async () => {
    const table = review(() => ({}), "low");
    await table.send(gitDiff(before, { "src/people.js": before["src/users.js"], "__init__.py": "" }));
    expect([table.standing(), table.asked.length]).toEqual([undefined, 0]);
    expect(table.summary()).toContain("Nothing to review");
  });

  test("is not green without a model", async () => {
    const table = review(() => ({}), "high");
    table.models.offline = true;
    await table.send(diff);
    expect([table.standing(), table.notices()[0]?.text]).toEqual([
      "failed",
      expect.stringContaining("No model"),
    ]);
  });
});

test("a large diff is read in parts by everyone, and each reviewer speaks once", async () => {
  const lines = Array.from({ length: 9_000 }, (_, index) => `export const value${index} = ${index};`);
  const last = finding(lines.at(-1)!, "Off by one", { file: "big.js" });
  const table = review(
    ({ name, text }) => text.includes(last.quote) && name === "Vex" && { findings: [last], say: "The end." },
  );
  await table.send(gitDiff({}, { "big.js": lines.join("\n") }));
  const read = table.asked.filter((asked) => asked.name === "Yui" && !isClash(asked));
  expect(read.flatMap(({ text }) => text.match(/export const .*/g))).toEqual(lines);
  expect(table.summary()).toMatch(new RegExp(`big.js:9000[^]*Read in ${read.length} parts`));
  expect(read.length).toBeGreaterThan(2);
  expect(table.turns().map(({ text }) => text)).toHaveLength(7);
  expect(table.turns()[0]?.text).toBe("The end.");
  expect(table.asked.at(-1)?.text).toContain("value8990");
});

describe("a newer diff", () => {
  const logged = finding("console.log(token)", "Logs a secret");
  async function followUp(newer: string, answer = {}) {
    let blind: object = { findings: [injection, crash] };
    const table = review((asked) => asked.name === "Vex" && !isClash(asked) && blind, "high");
    await table.send(diff);
    blind = answer;
    await table.send(newer);
    return table;
  }

  test("gets fixed, still open and new", async () => {
    const newer = gitDiff(before, { "src/users.js": source("db.get(id)", "  console.log(token);\n") });
    const table = await followUp(newer, { findings: [logged] });
    expect(table.summary()).toContain("1 fixed, 1 still open, 1 new");
    expect(table.data().fixed).toMatchObject([{ claim: injection.claim }]);
  });

  test("fixes nothing that it does not show", async () => {
    const rulings = [{ id: "F1", position: "fixed", reason: "" }];
    const table = await followUp(gitDiff({}, { "other.js": "run();\n" }), { rulings });
    expect([table.summary(), table.standing()]).toEqual([
      expect.stringContaining("0 fixed, 2 still open"),
      "finding",
    ]);
  });

  test("goes by the reviewers where the quote alone would mislead", async () => {
    const rulings = [
      { id: "F1", position: "stands", reason: "Still concatenated." },
      { id: "F2", position: "fixed", reason: "Guarded now." },
    ];
    const table = await followUp(
      gitDiff(before, { "src/users.js": source("guard(db.query(`SELECT ${id}`))") }),
      { rulings },
    );
    expect(table.data()).toMatchObject({
      findings: [{ claim: injection.claim }],
      fixed: [{ claim: crash.claim }],
    });
  });

  test("is only talk if it is the same again", async () => {
    const table = await followUp(diff);
    expect([table.notices().length, table.turns().at(-1)?.text]).toEqual([1, "Just talk."]);
  });
});

test("talks when there is no code, reviews a first code block, and talks about a later one", async () => {
  const table = review(() => ({}));
  await table.hear("tabs or spaces?");
  expect(table.formatReport()).toBeUndefined();
  await table.hear("```js\neval(x)\n```");
  await table.hear("so ```run(x)``` then?");
  expect(table.notices().map(({ text }) => text)).toEqual([
    expect.stringContaining("**Read:** `pasted code`"),
  ]);
  expect(table.asked.at(-1)?.text).toContain("Review: no findings");
});

test("names an attachment that it did not read as code", async () => {
  const table = review(() => ({}));
  await table.hear(diff, { attachments: [{ kind: "text", name: "spec.md", text: "# Spec" }] });
  expect(table.summary()).toContain("`spec.md` (not code)");
});

test("reviews the diff that was in the thread before the crew came", async () => {
  const table = review(() => ({}));
  table.append({ type: "heard", author: sam, text: diff, to: "nobody", earlier: true });
  await table.after({ type: "signal", name: "more", value: "everyone" });
  expect([table.asked.length, table.data().coverage.read]).toEqual([5, ["src/users.js"]]);
});

test("a stored report still reads after erasure has struck a word of a finding's status", async () => {
  const table = review((asked) => !isClash(asked) && { findings: [injection] });
  await table.send(diff);
  await table.send(gitDiff(before, { "src/users.js": source("db.query('SELECT ' + id)", "  log(id);\n") }));
  const [stored] = table.data().findings;
  expect(stored.status).toBe("still open");
  const { coverage, ...rest } = table.data();
  const withStatus = (status: string) => ({ ...coverage, ...rest, findings: [{ ...stored, status }] });
  expect(Report.safeParse(withStatus(`still ${STRUCK}`)).success).toBe(true);
  expect(Report.safeParse(withStatus("closed")).success).toBe(false);
});
