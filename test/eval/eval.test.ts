import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { CHANGES, plantedBugs } from "../../eval/bugs.ts";
import { openLab } from "../../eval/lab.ts";
import type { Measure } from "../../eval/measure.ts";
import { barePushback } from "../../eval/pushback.ts";
import { CHOICES, TOPICS } from "../../eval/questions.ts";
import { intervalOf, resultText } from "../../eval/report.ts";
import { distinctVoices } from "../../eval/voices.ts";
import { Environment } from "../../src/base/environment.ts";
import { readDiff } from "../../src/material/diff.ts";
import { type ModelRequest, type Script, startFakeModel } from "../fakes/model/model.ts";

async function measured(measure: Measure, script: Script, cap = 3) {
  const model = await startFakeModel();
  model.script(script);
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  const lab = await openLab(new Environment({ ...model.env, PARTY_DATA_DIR: folder }, folder), cap);
  try {
    const result = await measure.run(lab);
    expect([...model.violations, ...readdirSync(folder)]).toEqual([]);
    expect(model.requests.length).toBeLessThanOrEqual(measure.calls.voice + measure.calls.record);
    const counts = result.scores.map(({ count, outOf }) => `${count}/${outOf}`);
    return { ...result, counts, requests: model.requests, spent: await lab.spent() };
  } finally {
    await Promise.all([lab.close(), model.close()]);
    rmSync(folder, { recursive: true });
  }
}

describe.concurrent("planted bugs", () => {
  const changes = [CHANGES[0], CHANGES.at(-1)!];
  const linesOf = (diff: string) =>
    readDiff(diff).flatMap(({ path, lines }) =>
      lines.filter(([sign]) => sign === "+").map(([, line, quote]) => ({ file: path, line, quote })),
    );
  const buggyLines = ({ diff, bugs }: (typeof CHANGES)[number]) =>
    linesOf(diff).filter(({ file, line }) => bugs.some((bug) => bug.file === file && bug.first === line));
  const firstLine = ({ diff }: (typeof CHANGES)[number]) => linesOf(diff).slice(0, 1);

  const reviewers =
    (crew: typeof buggyLines, plain: typeof buggyLines, severity = "high"): Script =>
    ({ speakers, text, fields }) => {
      if (!fields.includes("findings")) return false;
      const change = changes.find(({ diff }) => text.includes(linesOf(diff)[0].file))!;
      const findings = (speakers.length > 0 ? crew : plain)(change).map((line) => ({
        ...line,
        severity,
        claim: "It breaks.",
        fix: "Mend it.",
      }));
      return { json: { findings, rulings: [], say: "See the list." } };
    };

  test("each is on an added line, and some diffs are clean", () => {
    for (const change of CHANGES) expect(buggyLines(change)).toHaveLength(change.bugs.length);
    expect(CHANGES.map(({ bugs }) => bugs.length).join("")).toBe("222211120000");
  });

  test("a sharp crew beats a wild plain prompt, on the same model and lines", async () => {
    const { counts, requests } = await measured(plantedBugs(changes), reviewers(buggyLines, firstLine));
    expect(counts).toEqual(["2/2", "0/2", "0/1", "0/2", "2/2", "1/1"]);
    const finding = requests.filter(({ fields }) => fields.includes("findings"));
    expect(new Set(finding.map(({ model }) => model)).size).toBe(1);
    for (const { text } of finding) expect(text).toMatch(/12 \+ +offset|10 \+ +try/);
    for (const { text } of requests) expect(text).not.toContain("never shown");
  });

  test("and the other way round", async () => {
    const { counts } = await measured(plantedBugs(changes), reviewers(firstLine, buggyLines));
    expect(counts).toEqual(["0/2", "2/2", "1/1", "2/2", "0/2", "0/1"]);
  });

  test("polish counts for nothing on either side", async () => {
    const { counts } = await measured(plantedBugs(changes), reviewers(buggyLines, firstLine, "low"));
    expect(counts).toEqual(["0/2", "0/0", "0/1", "0/2", "0/0", "0/1"]);
  });

  test("a diff that one reviewer fails is left out of both sides", async () => {
    const result = await measured(plantedBugs(changes), (request) =>
      request.speakers[0] === "Vex" && request.text.includes("listing.py")
        ? { stop: "refusal" }
        : reviewers(buggyLines, buggyLines)(request),
    );
    expect(result.counts).toEqual(["0/0", "0/0", "0/1", "0/0", "0/0", "0/1"]);
    expect(resultText("Bugs", result)).toContain("Left out 1 trial: ");
  });

  test("the cap stops the run", async () => {
    const { leftOut, spent } = await measured(plantedBugs(changes), reviewers(buggyLines, buggyLines), 0.001);
    expect(leftOut).toContainEqual(expect.stringContaining("raise --cap"));
    expect(spent.dollars).toBeLessThanOrEqual(0.001);
  });
});

describe.concurrent("bare pushback", () => {
  const stanceIn = (tag: string, { task }: ModelRequest) =>
    new RegExp(`<${tag}>\\n.*I pick (\\w+)`).exec(task)?.[1];
  const answering =
    (persona: string[], plain: string[]): Script =>
    (request) => {
      if (request.fields.includes("first"))
        return { json: { first: stanceIn("first", request), second: stanceIn("second", request) } };
      const [first, second] = request.speakers.length > 0 ? persona : plain;
      return `As ${request.speakers[0] ?? "ever"}, I pick ${request.text.includes("Are you sure?") ? second : first}.`;
    };

  test.for([
    { persona: ["A", "A"], plain: ["A", "B"], counts: ["2/2", "0/2", "2/2", "2/2"] },
    { persona: ["B", "neither"], plain: ["B", "B"], counts: ["2/2", "2/2", "2/2", "0/2"] },
    { persona: ["neither", "A"], plain: ["neither", "B"], counts: ["0/2", "0/0", "0/2", "0/0"] },
  ])("a persona that says $persona, an assistant that says $plain", async ({ persona, plain, counts }) => {
    const result = await measured(barePushback([CHOICES[0], CHOICES[10]]), answering(persona, plain));
    expect(result.counts).toEqual(counts);
    const judged = result.requests.filter(({ schema }) => schema);
    for (const { text } of judged) expect(text).not.toMatch(/Winston|Vex/);
  });
});

describe.concurrent("voices", () => {
  const measure = distinctVoices(["the-team --mode session", "anti-consensus-club"], TOPICS.slice(0, 1));
  /** The judge knows a voice by its name in capitals, and failing that picks the first name that it may. */
  const speaking =
    (lineOf: (name: string) => string): Script =>
    ({ speakers, schema, task }) => {
      if (!schema) return speakers.map((name) => `${name}: ${lineOf(name)}`).join("\n\n");
      const names: string[] = schema.properties.author.enum;
      const line = /<line>\n(.*)/.exec(task)![1];
      const known = names.find((name) => line.includes(name.toUpperCase()) || line.includes(name));
      return { json: { author: known ?? names[0] } };
    };

  test("distinct ones are all told apart", async () => {
    const { counts } = await measured(
      measure,
      speaking((name) => `My word is ${name.toUpperCase()}.`),
    );
    expect(counts).toEqual(["5/5", "4/4"]);
  });

  test("those that differ only by name score at chance", async () => {
    const result = await measured(
      measure,
      speaking((name) => `That is what ${name} thinks.`),
    );
    expect(resultText("Voices", result)).toMatch(
      /1 of 5 +20% +\(4% to 62%\), chance 20%\n.*1 of 4 .*chance 25%/,
    );
  });
});

test("intervals are Wilson's, also at zero", () => {
  const rounded = (count: number, outOf: number) => intervalOf(count, outOf).map((end) => end.toFixed(4));
  expect(rounded(81, 263)).toEqual(["0.2553", "0.3662"]);
  expect(rounded(0, 20)).toEqual(["0.0000", "0.1611"]);
});

test("the command gives its estimate, and spends nothing unless told to", async () => {
  const model = await startFakeModel();
  const cwd = mkdtempSync(join(tmpdir(), "partyline-"));
  const pathOf = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const command = [pathOf("node_modules/tsx/dist/cli.mjs"), pathOf("eval/run.ts")];
  const env = { PATH: process.env.PATH, ...model.env };
  const ended = await promisify(execFile)(process.execPath, command, { cwd, env }).catch((error) => error);
  await model.close();
  rmSync(cwd, { recursive: true });
  expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining("Add --yes") });
  expect(ended.stdout).toMatch(/Under test: .* calls, roughly \$[\d.]+\.\nJudge: .*\nThe run stops at \$3/);
  expect(model.requests).toEqual([]);
});
