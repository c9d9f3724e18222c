import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readAttachment } from "../../src/material/attachments.ts";
import { codeInFile } from "../../src/material/diff-in-message.ts";
import { readDiff } from "../../src/material/diff.ts";
import { zip } from "../features/focus/workbook.ts";
import { PNG } from "./samples.ts";

const read = (name: string, bytes: Uint8Array) =>
  readAttachment({ name, size: bytes.length, read: async () => bytes });

test.each([
  ["windows-1252", "plan,note\npro,It’s 5 € a seat\nfree,José in Genève\n"],
  ["latin1", "+// año\n+x = 1\n"],
  ["gbk", "plan,region\npro,华东\nfree,华北\n"],
  ["utf-16le", "\ufeffcafé 华东\r\n"],
  ["utf-16be", "\ufeffcafé 华东\r\n"],
  ["utf-8", "\u001b[31m-café\u001b[m\n"],
])("text saved as %s is read as it was written", async (encoding, text) => {
  const file = await read("notes.txt", iconv.encode(text, encoding));
  expect(file).toMatchObject({ kind: "text", text: text.replace("\ufeff", "") });
});

test("a picture's type comes from its bytes, and what is neither picture nor text is refused", async () => {
  for (const name of ["chart.webp", "chart"])
    expect(await read(name, PNG)).toMatchObject({ kind: "image", mediaType: "image/png" });
  expect(await read("ideas", Buffer.from("GIF87a is a format"))).toMatchObject({ kind: "text" });
  const bytes = Uint8Array.from({ length: 512 }, (_, index) => index * 7);
  await expect(read("core", bytes)).rejects.toThrow("Only text");
});

test("a Word document gives its paragraphs and tables, without what was deleted", async () => {
  const p = (words: string) => `<w:p><w:r><w:t>${words}</w:t></w:r></w:p>`;
  const docx = (body: string) => zip({ "word/document.xml": `<w:document>${body}</w:document>` });
  const body = `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:t>R&amp;D </w:t><w:delText>never </w:delText><w:t>ships</w:t></w:p>
    <w:tbl><w:tr><w:tc>${p("May")}</w:tc><w:tc>${p("7")}</w:tc></w:tr></w:tbl>`;
  expect(await read("plan.docx", docx(body))).toMatchObject({ text: "R&D ships\nMay | 7 |" });
  await expect(read("a.docx", docx(p("x".repeat(1000)).repeat(2100)))).rejects.toThrow("too much text");
  await expect(read("a.docx", PNG)).rejects.toThrow("damaged");
});

test.each(["", "\n"])("a diff with CR line ends is read, ending in %j", async (end) => {
  const diff = `--- a/x.js\r+++ b/x.js\r@@ -1 +1 @@\r-a\r+b\r${end}`;
  const [file] = codeInFile(await read("stdin", Buffer.from(diff)));
  expect([file.path, file.unread, file.lines.at(-1)]).toEqual(["x.js", undefined, ["+", 1, "b"]]);
});

test("a merge's lines are read, and it is not taken for the whole change", () => {
  const hunk = "@@@ -4,2 -4,2 +4,3 @@@\n  same\n- ours\n -theirs\n++both\n+ merged\n";
  const [file] = readDiff(`commit 1234567\n\ndiff --cc a.ts\nindex 1,2..3\n--- a/a.ts\n+++ b/a.ts\n${hunk}`);
  expect(file.lines.slice(1).map((line) => line.join())).toEqual([
    " ,4,same",
    "-,5,ours",
    "+,5,both",
    "+,6,merged",
  ]);
  expect(file.unread).toContain("merged cleanly");
});
