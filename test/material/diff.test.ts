import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { estimateTokens } from "../../src/base/wording.ts";
import { codeInFile, holdsCode, pastedDiffIn, snippetsIn } from "../../src/material/diff-in-message.ts";
import { partsOf } from "../../src/material/diff-parts.ts";
import { quoteFinder } from "../../src/material/diff-quotes.ts";
import { readDiff, readSource } from "../../src/material/diff.ts";
import { gitDiff, gitOutputs } from "./git.ts";

const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word}(${index + 1});\n`).join("");

const [plain = "", ...variants] = gitOutputs(
  {
    "src/app.ts": numbered(30),
    "old name.ts": numbered(9, "moved"),
    "gone.sql": "-- a comment\nDROP TABLE users;\n",
    "dos.txt": "one\r\ntwo\r\n",
    "tail.txt": "first\nlast",
    "logo ü.png": new Uint8Array([0, 1, 2]),
  },
  {
    "src/app.ts": numbered(30).replace("line(5);", "if (a) {\n  run(a);\n}").replace("line(25);\n", ""),
    "new näme.ts": numbered(9, "moved"),
    "dos.txt": "one\r\nthree\r\n",
    "tail.txt": "first\nfinal",
    "logo ü.png": new Uint8Array([0, 3, 4]),
    'b/说明 "x".md': "```\n++ not a header\n```\n",
  },
  [
    ["diff", "HEAD^"],
    ["format-patch", "-1", "--stdout"],
    ["show"],
    ["diff", "--color=always", "HEAD^"],
    ["-c", "core.quotepath=off", "diff", "HEAD^"],
    ["-c", "diff.mnemonicPrefix=true", "diff", "HEAD^"],
  ],
  "Change\n\ndiff tools differ\n--- a rule\n- a point\n+ another",
);
const files = readDiff(plain);
const attached = (name: string, text: string) =>
  holdsCode({ text: "", attachments: [{ kind: "text", name, text }] })
    ? codeInFile({ kind: "text", name, text })
    : [];

describe("reading a diff", () => {
  test("names every file and says what happened to it", () => {
    expect(files.map(({ path, change, skipped, unread }) => [path, change, skipped ?? unread])).toEqual([
      ['b/说明 "x".md', "new file", undefined],
      ["dos.txt", "changed", undefined],
      ["gone.sql", "deleted", undefined],
      ["logo ü.png", "changed", "binary"],
      ["new näme.ts", "renamed from old name.ts", "renamed from old name.ts, no lines changed"],
      ["src/app.ts", "changed", undefined],
      ["tail.txt", "changed", undefined],
    ]);
  });

  test("numbers lines, without carriage returns or the note on a missing newline", () => {
    expect(files[1]?.lines.at(-1)).toEqual(["+", 2, "three"]);
    expect(files[2]?.lines[1]).toEqual(["-", 1, "-- a comment"]);
    expect(files[6]?.lines.slice(1)).toEqual([
      [" ", 1, "first"],
      ["-", 2, "last"],
      ["+", 2, "final"],
    ]);
  });

  test("reads format-patch, show, colour, other git settings and a CRLF copy alike", () => {
    for (const text of [...variants, plain.replace(/\r?\n/g, "\r\n")])
      expect(
        attached("stdin", text).map((file) => ({ ...file, oldBlob: file.oldBlob?.slice(0, 7) })),
      ).toEqual(files);
  });

  test.each([
    ["bare", `look at this\n${plain}\n- and hurry`],
    ["fenced", `look:\n\`\`\`diff\n${plain}\`\`\`\n- and hurry`],
    ["fenced as Slack sends it", `look: \`\`\`${plain.trimEnd()}\`\`\`\nthanks`],
  ])("finds one pasted %s", (_, text) => {
    expect(pastedDiffIn(text)).toEqual(files);
  });

  test("loses no line to a hunk that states the wrong length", () => {
    const text =
      "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n+z\n--- a/b\n+++ b/b\n@@ -1,9 +1,9 @@\nkept\n-p\n+q\n";
    expect(readDiff(text).map(({ path, lines }) => [path, lines.map((line) => line[2]).join("")])).toEqual([
      ["a", "xyz"],
      ["b", "keptpq"],
    ]);
  });

  test("marks what it cannot read", () => {
    expect(readDiff(plain.slice(0, plain.indexOf("+  run(a)"))).at(-1)?.unread).toMatch(/breaks off/);
    expect(readDiff(plain.slice(0, plain.indexOf("@@")))[0]?.unread).toMatch(/none of its lines/);
    const merge = "diff --cc a.ts\nindex 1,2..3\n--- a/a.ts\n+++ b/a.ts\n@@@ -1,1 -1,1 +1,1 @@@\n++x\n";
    expect(readDiff(merge)).toMatchObject([{ path: "a.ts", unread: expect.stringContaining("combined") }]);
  });

  test("gives back exactly the lines that git was given", () => {
    const line = fc.constantFrom(
      "",
      "-- x",
      "++ y",
      "@@ -1 +1 @@",
      "diff --git a b",
      "\\ z",
      "```",
      "-",
      "- ",
      "a",
    );
    const pairs = fc.sample(
      fc.tuple(fc.array(line, { minLength: 1 }), fc.array(line, { minLength: 1 })),
      150,
    );
    const side = (at: 0 | 1) => Object.fromEntries(pairs.map((pair, i) => [i, `${pair[at].join("\n")}\n`]));
    const read = readDiff(gitOutputs(side(0), side(1), [["diff", "-U99", "HEAD^"]])[0]!);
    expect(read.length).toBeGreaterThan(140);
    for (const { path, lines } of read) {
      const without = (sign: string) => lines.filter(([s]) => s !== sign && s !== "@").map((l) => l[2]);
      expect([without("+"), without("-")]).toEqual(pairs[Number(path)]);
    }
  });
});

test("source files and code blocks are code; prose and tables are not", () => {
  expect(attached("a.py", "x = 1\r\ny = 2\r\n")).toEqual([readSource("x = 1\ny = 2", "a.py")]);
  expect(attached("a.test.ts", `const diff = \`\n${plain}\`;`)).toMatchObject([{ path: "a.test.ts" }]);
  expect(attached("message.txt", numbered(5))).toHaveLength(1);
  expect(attached("stdin", "fatal: bad revision 'main'\n")).toEqual([]);
  expect(attached("notes.md", "# Notes")).toEqual([]);
  expect(holdsCode({ text: "--- \nshould we --- or not?\n+++ maybe" })).toBe(false);
  expect(snippetsIn("is ```eval(x)``` safe, or\n```js\nrun(x)\n```").map(({ lines }) => lines)).toEqual([
    [[" ", 1, "eval(x)"]],
    [[" ", 1, "run(x)"]],
  ]);
});

test("parts stay within their size and hold every character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "字", "😀", "b".repeat(150)), size: "medium" });
  fc.assert(
    fc.property(fc.array(text), (texts) => {
      const parts = partsOf(
        texts.map((each, index) => readSource(each, `f${index}`)),
        200,
      ).map((part) => part.files.map((file) => file.text).join("\n"));
      for (const part of parts) expect(estimateTokens(part)).toBeLessThanOrEqual(200);
      expect(parts.join("").replace(/[\d\s]/g, "")).toBe(texts.join("").replaceAll("\n", ""));
    }),
  );
});

describe("the quote check", () => {
  const find = quoteFinder(files);

  test.each([
    ["a wrong line number", "src/app.ts", 99, "run(a);", { line: 6, removed: false }],
    ["other spacing, over lines", "b/src/app.ts", 1, "if (a) { run( a ); }", { line: 5, lastLine: 7 }],
    [
      "numbers and signs copied too",
      "app.ts",
      5,
      "5 +if (a) {\n6 +  run(a);",
      { file: "src/app.ts", line: 5 },
    ],
    ["a removed line", "src/app.ts", 3, "line(25);", { line: 25, removed: true }],
    ["old and new together", "tail.txt", 2, "-last\n+final", { line: 2, removed: false }],
    ["an elision", "src/app.ts", 1, "if (a) { ... }", { line: 5, lastLine: 7 }],
    ["elisions at its ends", "src/app.ts", 1, "… run(a) …", { line: 6, lastLine: 6 }],
    [
      "a comment for what is left out",
      "src/app.ts",
      1,
      "line(3);\n// ...\nrun(a);",
      { line: 3, lastLine: 6 },
    ],
    ["an elision between hunks", "src/app.ts", 1, "run(a); [...] line(22);", { line: 6, lastLine: 24 }],
    ["the nearest start that the rest follows", "src/app.ts", 29, "line( ... line(4)", { line: 3 }],
    ["the nearest of several", "src/app.ts", 29, "line(", { line: 29 }],
  ])("finds a quote with %s", (_, file, line, quote, where) => {
    expect(find({ file, line, quote })).toMatchObject(where);
  });

  test.each([
    ["is invented", "src/app.ts", "eval(input)"],
    ["cites a file that is not there", "src/other.ts", "run(a);"],
    ["is in another file", "dos.txt", "run(a);"],
    ["joins two hunks", "src/app.ts", "line(8);\nline(22);"],
    ["has its pieces out of order", "src/app.ts", "run(a); ... if (a)"],
    ["uses one piece twice", "src/app.ts", "run(a); ... run(a);"],
    ["has an invented piece", "src/app.ts", "if (a) { ... eval(a)"],
    ["is little but an elision", "src/app.ts", "{ ... }"],
    ["is empty", "src/app.ts", " "],
    ["is a lone brace", "src/app.ts", "}"],
  ])("refuses one that %s", (_, file, quote) => {
    expect(find({ file, line: 6, quote })).toBeUndefined();
  });

  test("finds dots that are code, and a closing tag as the prompt showed it", () => {
    const inPage = quoteFinder([readSource("run(a);\nrun(...a);\n<code>{raw}</code>", "a.tsx")]);
    expect(inPage({ file: "a.tsx", line: 1, quote: "run(...a)" })?.line).toBe(2);
    expect(inPage({ file: "a.tsx", line: 1, quote: "{raw}<\\/code>" })?.line).toBe(3);
  });

  test("reaches the last of 20,000 lines", () => {
    const large = readDiff(gitDiff({}, { "big.ts": numbered(20_000) }));
    expect(quoteFinder(large)({ file: "big.ts", line: 1, quote: "line(20000)" })?.line).toBe(20_000);
  });
});
