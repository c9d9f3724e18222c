import fc from "fast-check";
import { expect, test } from "vitest";
import { codeInFile, pastedDiffIn } from "../../src/material/diff-in-message.ts";
import { skipByName } from "../../src/material/diff-skips.ts";
import { type CodeFile, readDiff, readSource } from "../../src/material/diff.ts";
import { gitDiff, gitOutputs } from "./git.ts";

const outcomes = (files: CodeFile[], generated: string[] = []) =>
  Object.fromEntries(
    files
      .map((file) => skipByName(file, new Set(generated)))
      .map(({ path, skipped, unread }) => [path, unread ? "unread" : skipped ? "skipped" : "read"]),
  );
const sent = (text: string, name = "stdin") => outcomes(codeInFile({ kind: "text", name, text }));

const plain =
  "diff -ru old/cart.js new/cart.js\n--- old/cart.js\t2027\n+++ new/cart.js\t2027\n@@ -1 +1 @@\n-add(1)\n+add(2)\n";
const git = gitDiff({ "a.js": "one();\n" }, { "a.js": "two();\n" });
const [one, two] = ["1", "2"].map((digit) => digit.repeat(40));

test.each([
  ["Only in new/src: tax.js", "new/src/tax.js"],
  ["Only in old: guard.js", "old/guard.js"],
  ["Binary files old/tax.js and new/tax.js differ", "new/tax.js"],
  ["Files old/tax.js and new/tax.js differ", "new/tax.js"],
  ["Symbolic links old/link and new/link differ", "new/link"],
  ["File old/lib is a directory while file new/lib is a regular file", "new/lib"],
  ["Common subdirectories: old/src and new/src", "new/src"],
  ["diff: new/tax.js: Permission denied", "new/tax.js"],
  ["Nur in new: tax.js.", undefined],
  ["只在 new 中存在：tax.js", undefined],
  ["Les fichiers binaires old/tax.js et new/tax.js sont différents", undefined],
])("what diff says of two folders is unread: %s", (line, path = line) => {
  const expected = { "new/cart.js": "read", [path]: "unread" };
  for (const text of [`${line}\n${plain}`, `${plain}${line}\n`]) {
    expect(sent(text)).toEqual(expected);
    expect(outcomes(pastedDiffIn(`Is the new one safe? See:\n\`\`\`\n${text}\`\`\``))).toEqual(expected);
  }
});

test("a commit's message and a person's words are not taken for notices", () => {
  const message = "Change\n\nOnly in tests: a flag\n+1 from Lee\nrun(a);";
  const commands = [
    ["format-patch", "-1", "--stdout", "--binary"],
    ["show", "--stat", "-p"],
  ];
  for (const text of gitOutputs({}, { "a.js": "run();\n", "b.png": "\0".repeat(99) }, commands, message))
    expect(sent(text)).toEqual({ "a.js": "read", "b.png": "skipped" });
  expect(pastedDiffIn("Only in theory: we could")).toEqual([]);
});

test("only a binary format is skipped as binary, and only a lock file by its name", () => {
  const expected = {
    "auth.js": "unread",
    deploy: "unread",
    "lib/tool.jar": "skipped",
    "src/routes/dist/auth.ts": "read",
    "src/auth_generated.ts": "read",
    "app.min.js": "read",
    "node_modules/a/index.js": "read",
    ".github/workflows/issue-lock.yml": "read",
    "web/package-lock.json": "skipped",
    "Cargo.lock": "skipped",
    "go.sum": "skipped",
    "pkg/__init__.py": "skipped",
  };
  const contents = {
    "auth.js": "run();//\0",
    deploy: "#!/bin/sh\n\0",
    "lib/tool.jar": "\0",
    "pkg/__init__.py": "",
  };
  const after = Object.fromEntries(Object.keys(expected).map((path) => [path, contents[path] ?? "run();\n"]));
  for (const text of gitOutputs({}, after, [
    ["diff", "HEAD^"],
    ["diff", "--binary", "HEAD^"],
  ]))
    expect(sent(text)).toEqual(expected);
});

test("a rename takes nothing into or out of a name that is skipped", () => {
  const text = (word: string) => `${word}();\n`.repeat(20);
  const diff = gitDiff(
    { "x.lock": text("a"), "gen/b.js": text("b"), "c.png": text("c"), "d.js": text("d"), "e.js": text("e") },
    {
      "a.js": text("a"),
      "b.js": text("b"),
      "c.js": text("c"),
      "gen/d.js": `${text("d")}more();\n`,
      "f.js": text("e"),
    },
  );
  expect(outcomes(readDiff(diff), ["gen/b.js", "gen/d.js"])).toEqual({
    "a.js": "unread",
    "b.js": "unread",
    "c.js": "unread",
    "gen/d.js": "read",
    "f.js": "skipped",
  });
});

const section = (path: string, header: string, hunk = "") =>
  `diff --git a/${path} b/${path}\n${header}\n${hunk && `--- a/${path}\n+++ b/${path}\n${hunk}\n`}`;
const pointer = `@@ -0,0 +1,3 @@\n+version https://git-lfs.github.com/spec/v1\n+oid sha256:${one}\n+size 9`;

test.each([
  ["a change of mode", section("b", "old mode 100644\nnew mode 100755"), "skipped"],
  ["a link", section("b", "new file mode 120000", "@@ -0,0 +1 @@\n+/etc"), "read"],
  [
    "a submodule",
    section(
      "b",
      "index 111..222 160000",
      `@@ -1 +1 @@\n-Subproject commit ${one}\n+Subproject commit ${two}`,
    ),
    "unread",
  ],
  ["a submodule's log", "Submodule b 1111111..2222222:\n  > Add a door\n", "unread"],
  [
    "a submodule's diff",
    `Submodule b 1111111..2222222:\n${section("b/c", "index 1..2", "@@ -1 +1 @@\n-a\n+b")}`,
    undefined,
  ],
  ["a conflict", "* Unmerged path b\n", "unread"],
  ["a file in Git LFS", section("b", "new file mode 100644", pointer), "unread"],
  ["a new file without its lines", section("b", "new file mode 100644\nindex 0000000..1234567"), "unread"],
  [
    "an edited rename without its lines",
    section("b", "similarity index 90%\nrename from c\nrename to b"),
    "unread",
  ],
  [
    "a hunk cut before the next",
    section("b", "index 1..2", "@@ -1,3 +1,9 @@\n+a\n@@ -20 +26 @@\n-b\n+c"),
    "unread",
  ],
])("%s", (_, text, outcome) => {
  expect(sent(git + text)).toMatchObject({ "a.js": "read" });
  expect(sent(git + text).b).toBe(outcome);
});

test("a diff that is cut at any line inside a file is never whole", () => {
  const lines = Array.from({ length: 9 }, (_, at) => `line(${at});\n`);
  const edited = lines.with(4, "four();\n").with(8, "eight();\n");
  const rows = gitDiff({ a: lines.join("") }, { a: edited.join("") }).split(/(?<=\n)/);
  for (let kept = 1; kept < rows.length; kept++)
    expect(sent(rows.slice(0, kept).join(""))).toEqual({ a: "unread" });
});

test("no added line is lost in silence, wherever a stray line falls", () => {
  const added = Array.from({ length: 6 }, (_, at) => `added${at}`);
  const rows = gitDiff({}, { a: `${added.join("\n")}\n` }).split("\n");
  fc.assert(
    fc.property(
      fc.nat(rows.length),
      fc.constantFrom("", "```", "wrapped", "@@ @@", "diff -u"),
      (at, stray) => {
        const files = readDiff(rows.toSpliced(at, 0, stray).join("\n"));
        const read = files.flatMap(({ lines }) => lines.map(([, , text]) => text));
        expect(files.some(({ unread }) => unread) || added.every((line) => read.includes(line))).toBe(true);
      },
    ),
  );
});

test("a file that is not what its name says is read whole, or named as unread", () => {
  expect(sent("1c1\n< a\n---\n> b\n", "old.diff")).toEqual({ "old.diff": "unread" });
  expect(Object.values(sent(`${plain}diff -r old/b new/b\n1c1\n< a\n---\n> b\n`))).toEqual([
    "read",
    "unread",
  ]);
  expect(Object.values(sent(`${plain}new-ב קר אצמנ tax.js\n`))).toEqual(["read", "unread"]);
  expect(sent("Only in new: tax.js\n")).toEqual({ "new/tax.js": "unread" });
  expect(sent("requests==1.0\n", "requirements.txt")).toEqual({ "requirements.txt": "read" });
  expect(sent(`eval(input);\nconst fixture = \`\n${git}\`;\n`)).toEqual({ "a.js": "read", stdin: "read" });
});

test("lines may end in a carriage return alone", () => {
  expect(readDiff(git.replaceAll("\n", "\r"))).toEqual(readDiff(git));
  expect(readSource("// note\rrun();\r")).toEqual(readSource("// note\nrun();\n"));
});
