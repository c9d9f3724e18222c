import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { STRUCK } from "../../../src/base/erased-words.ts";
import { Report } from "../../../src/features/review/report.ts";
import { reviewFormat } from "../../../src/features/review/review.ts";
import { GitHub } from "../../../src/material/pull-request.ts";
import { type Asked, sam, tableFor } from "../../debate/table.ts";
import { gitDiff } from "../../material/git.ts";
import { checksFor, groupsFor, isCheck, isGrouping } from "./crew.ts";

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

function review(answer: (asked: Asked) => object | undefined | false, failOn?: string) {
  const gitHub = new GitHub({ apiUrl: "http://127.0.0.1:9", repositories: [], sharedChannels: [] });
  const script = (asked: Asked) => ({
    findings: [],
    groups: [],
    checks: [],
    say: `Words ${asked.name.length}.`,
    ...answer(asked),
  });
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

const reworded = finding("'SELECT ' + id", "A caller can read any table", { severity: "critical" });

test("corrects a line, merges what means the same, keeps the rest, and shows nothing invented", async () => {
  const findings = {
    Vex: [injection, finding("eval(id)", "Runs its input")],
    Grumbal: [reworded],
    Yui: [finding("const rows", "A vague variable name", { severity: "low" })],
    Dana: [finding("exec(id)", "Runs a shell")],
  };
  const table = review((asked) => {
    if (isGrouping(asked)) return groupsFor(asked, /concatenated|any table/);
    if (isCheck(asked)) return checksFor(asked);
    return {
      findings: findings[asked.name] ?? [],
      ...(["Vex", "Dana"].includes(asked.name) && { say: "`eval(id)`!" }),
    };
  });
  await table.send(diff);
  expect(table.data()).toMatchObject({
    findings: [
      {
        number: 1,
        line: 2,
        severity: "critical",
        raisedBy: ["Grumbal", "Vex"],
        alsoClaimed: [injection.claim],
      },
      { number: 2, severity: "low", raisedBy: ["Yui"] },
    ],
    dropped: 2,
    coverage: { read: ["src/users.js"], skipped: [{ file: "yarn.lock", reason: "lock file" }] },
  });
  expect(table.summary()).toMatch(
    /^\*\*Review: 2 findings. Fix before merging[^]*by Grumbal and Vex[^]*Only the diff/,
  );
  expect(JSON.stringify([table.turns(), table.notices(), table.formatReport()])).not.toMatch(/eval|Runs/);
  expect(table.turns()[0].text).toBe(injection.claim);
  expect(table.asked.map(({ role }) => role).join()).toBe("voice,voice,voice,voice,voice,record,record");
  for (const { text } of table.asked.slice(0, 5)) expect(text).not.toMatch(/Words|concatenated|left-pad/);
  expect(table.asked[6].text).not.toMatch(/Words|Vex|Grumbal|vague/);
});

test("a false claim takes no true one with it, and the check parts what was wrongly merged", async () => {
  const verdicts = {
    [reworded.claim]: { verdict: "wrong", reason: "The account reads one table." },
    [crash.claim]: { separate: true },
  };
  const table = review((asked) => {
    if (isGrouping(asked)) return groupsFor(asked, /./);
    if (isCheck(asked)) return checksFor(asked, (claim) => verdicts[claim] ?? {});
    return { findings: { Vex: [injection], Grumbal: [reworded], Yui: [crash] }[asked.name] ?? [] };
  });
  await table.send(diff);
  expect(table.data().findings).toMatchObject([
    { claim: injection.claim, raisedBy: ["Vex"] },
    { claim: crash.claim },
  ]);
  expect(table.summary()).not.toContain("any table");
  expect(table.summary()).toContain("- Grumbal, on `src/users.js:2`: The account reads one table.");
  expect(JSON.stringify(table.formatReport().sections)).toContain("Refuted: The account reads one table.");
});

test("whatever the grouping says, every claim is in the summary once", async () => {
  const claims = ["Hashed.", "Not hashed.", "Leaks.", "Hangs.", "Races."];
  const groups = fc.option(fc.array(fc.record({ ids: fc.array(fc.integer({ min: -1, max: 7 })) })));
  const property = fc.asyncProperty(groups, async (given) => {
    const findings = claims.map((claim) => ({ ...injection, claim }));
    const table = review(
      (asked) => (isGrouping(asked) ? { groups: given } : asked.name && { findings }) || undefined,
    );
    await table.send(diff);
    expect(claims.map((claim) => table.summary().split(claim).length - 1)).toEqual([1, 1, 1, 1, 1]);
  });
  await fc.assert(property, { numRuns: 25 });
});

test("no finding is cut, and a replacement is kept only for whole lines", async () => {
  const long = `${"It fails for a reason. ".repeat(40)}The end.`;
  const whole = { ...injection, quote: "return rows[0].name;", replacement: "  return rows[0]?.name;" };
  const many = Array.from({ length: 26 }, (_, at) => ({
    ...crash,
    claim: `${at}: ${long}`,
    fix: long,
    replacement: "x",
  }));
  const table = review(({ name }) => name === "Vex" && { findings: [whole, ...many] });
  await table.send(diff);
  const { text, documents } = table.notices()[0];
  expect([text, documents![0].text].map((each) => each.split(long).length - 1)).toEqual([48, 4]);
  expect(table.data().findings.flatMap(({ replacement }) => replacement ?? [])).toEqual([whole.replacement]);
});

describe("--fail-on", () => {
  const checked = (answer: (asked: Asked) => object, level?: string) =>
    review(
      (asked) => (isCheck(asked) ? answer(asked) : asked.name === "Vex" && { findings: [injection] }),
      level,
    );
  const ruled = (verdict: object) => (asked: Asked) => checksFor(asked, () => verdict);

  test.each([
    ["high", "finding"],
    ["low", "finding"],
    ["critical", undefined],
    [undefined, undefined],
  ])("%s with a high finding: %s", async (level, standing) => {
    const table = checked(ruled({}), level);
    await table.send(diff);
    expect(table.standing()).toBe(standing);
  });

  test.each([
    ["fails", () => ({ checks: "none" }), "finding", /Not confirmed[^]*could not be checked/],
    ["is empty", () => ({}), "finding", /Not confirmed/],
    ["gives no reason", ruled({ verdict: "wrong", reason: " " }), "finding", /Not confirmed/],
    ["invents its evidence", ruled({ verdict: "wrong", quote: "escape(id)" }), "finding", /Not confirmed/],
    ["calls a new finding fixed", ruled({ verdict: "fixed" }), "finding", /1\. High/],
    ["refutes it", ruled({ verdict: "wrong" }), undefined, /no findings[^]*refuted 1 claim/],
    ["finds it older than the change", ruled({ verdict: "unrelated" }), undefined, /no findings/],
    [
      "calls it overstated",
      ruled({ verdict: "overstated" }),
      undefined,
      /1\. Medium[^]*lowered it from high/,
    ],
    ["rates it low", ruled({ verdict: "overstated", severity: "low" }), undefined, /1\. Low/],
  ])("when the check %s", async (_, answer, standing, said) => {
    const table = checked(answer, "high");
    await table.send(diff);
    expect([table.standing(), table.summary()]).toEqual([standing, expect.stringMatching(said)]);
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
  const read = table.asked.filter((asked) => asked.name === "Yui");
  expect(read.flatMap(({ text }) => text.match(/export const .*/g))).toEqual(lines);
  expect(table.summary()).toMatch(new RegExp(`big.js:9000[^]*Read in ${read.length} parts`));
  expect(read.length).toBeGreaterThan(2);
  expect(table.turns().map(({ text }) => text)).toHaveLength(5);
  expect(table.turns()[0]?.text).toBe("The end.");
  expect(table.asked.at(-1)?.text).toContain("value8990");
});

describe("a newer diff", () => {
  const logged = finding("console.log(token)", "Logs a secret");
  const renamed = gitDiff(before, { "src/users.js": source("db.query('SELECT ' + key)") });
  const elsewhere = gitDiff({}, { "other.js": "run();\n" });
  const fixed = { rulings: [{ id: "F1", position: "fixed", reason: "It is bound now." }] };

  async function followUp(newer: string, answer: (asked: Asked) => object | false = () => false) {
    let script = (asked: Asked): object | false =>
      isCheck(asked) ? checksFor(asked) : asked.name === "Vex" && { findings: [injection, crash] };
    const table = review((asked) => script(asked), "high");
    await table.send(diff);
    script = answer;
    await table.send(newer);
    return table;
  }

  test("gets fixed, still open and new, and a finding keeps its number and id", async () => {
    const newer = gitDiff(before, { "src/users.js": source("db.get(id)", "  console.log(token);\n") });
    const again = { ...crash, claim: "No row means a TypeError" };
    const table = await followUp(newer, (asked) =>
      isGrouping(asked) ? groupsFor(asked, /Crashes|TypeError/) : { ...fixed, findings: [logged, again] },
    );
    expect(table.summary()).toContain("1 fixed, 1 still open, 1 new");
    expect(table.data()).toMatchObject({
      fixed: [{ number: 1, claim: injection.claim, evidence: "It is bound now." }],
      findings: [
        { number: 3, claim: logged.claim },
        { number: 2, claim: crash.claim, alsoClaimed: [again.claim] },
      ],
    });
  });

  const checking = (verdict: object) => (asked: Asked) => isCheck(asked) && checksFor(asked, () => verdict);
  const stillThere = { quote: "'SELECT ' + key" };
  test.each<[string, string, (asked: Asked) => object | false, RegExp]>([
    ["a renamed variable", renamed, () => false, /0 fixed, 1 still open, 0 new, 1 unconfirmed/],
    ["a fault that the check finds again", renamed, checking(stillThere), /0 fixed, 2 still open[^]*\+ key/],
    ["one reviewer's word", renamed, ({ name }) => name === "Vex" && fixed, /0 fixed/],
    ["a check that quotes nothing real", renamed, checking({ verdict: "fixed" }), /0 fixed/],
    ["a check that shows the fix", renamed, checking({ verdict: "fixed", ...stillThere }), /1 fixed/],
    ["a file that it does not show", elsewhere, () => false, /0 fixed, 0 still open, 0 new, 2 unconfirmed/],
    ["a restored file, by all five", elsewhere, () => fixed, /1 fixed/],
  ])("with %s", async (_, newer, answer, said) => {
    const table = await followUp(newer, answer);
    expect(table.summary()).toMatch(said);
    expect(table.standing()).toBe(table.summary().includes("1 fixed") ? undefined : "finding");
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
  await table.hear("is that all?");
  expect(table.turns().at(-1)?.text).toBe("Just talk.");
});

test("`more` retries a review that fell short, and is talk after one that did not", async () => {
  let failing = "Yui";
  const table = review(({ name }) => ({ findings: name === failing ? "none" : [injection] }), "critical");
  await table.send(diff);
  expect(table.standing()).toBe("failed");
  failing = "nobody";
  await table.after({ type: "signal", name: "more" });
  expect([table.standing(), table.summary()]).toEqual([
    undefined,
    expect.stringContaining("Review: 0 fixed, 1 still open, 0 new"),
  ]);
  await table.after({ type: "signal", name: "more" });
  expect([table.notices().length, table.turns().at(-1)?.text]).toEqual([2, "Just talk."]);
});

test("a stored report still reads after erasure has struck a word of a finding's status", async () => {
  const table = review(() => ({ findings: [injection] }));
  await table.send(diff);
  await table.send(gitDiff(before, { "src/users.js": source("db.query('SELECT ' + id)", "  log(id);\n") }));
  const [stored] = table.data().findings;
  expect(stored.status).toBe("still open");
  const { coverage, ...rest } = table.data();
  const withStatus = (status: string) => ({ ...coverage, ...rest, findings: [{ ...stored, status }] });
  expect(Report.safeParse(withStatus(`still ${STRUCK}`)).success).toBe(true);
  expect(Report.safeParse(withStatus("closed")).success).toBe(false);
});
