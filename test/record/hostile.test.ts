import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { markdownText } from "../../src/record/escape.ts";
import { keepsakeHtml } from "../../src/record/keepsake.ts";
import { LABELS } from "../../src/record/lines.ts";
import { recordMarkdown, recordPost } from "../../src/record/markdown.ts";

const viewer = new MarkdownIt({ html: true, linkify: true });
const PIECES =
  String.raw`<script> </style> <img src=x> " ' ![a](//evil.test) [a](b) [ ] ( ) ! http://evil.test www.evil.test a@evil.test evil.рф пример.com <!channel> &lt; # > - + 1. === ~~ * _ | \ : / . a é`.split(
    " ",
  );
const piece = fc.constantFrom(...PIECES, "`", "``", "```", " ", "\n\n", "\u001b[2J", "\u202e");
const hostile = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
const tagsIn = (html) => html.replace(/<\/?code[^>]*>/g, "").match(/<\/?\w+| (href|src|on\w+)="/g);

function minutesOf(text) {
  const link = 'https://chat.test/a)"|b';
  const quote = { by: text, text, seq: 1, link };
  const commitment = { text, owner: { name: text }, quote, sources: [1] };
  return {
    title: text,
    party: text,
    closing: text,
    date: "2027-01-02",
    language: "en",
    link: "javascript:alert(1)",
    labels: Object.fromEntries(Object.keys(LABELS.english).map((key) => [key, `${text}${key}`])),
    people: [{ name: text }],
    caveats: [text],
    remarks: [quote],
    takeaways: [{ text, link }],
    proposals: [{ text }],
    decisions: [commitment],
    actions: [commitment],
    disagreements: [{ topic: text, sides: [quote, { ...quote, by: `${text}2` }] }],
    voices: [{ name: text, icon: text, title: text, stance: text, lines: [quote] }],
    formatReport: {
      sections: [
        {
          title: text,
          points: [
            { text, quote: text, link },
            { text, quote: `${text}\n${text}`, code: true },
          ],
          table: { header: [text], rows: [[text]] },
        },
      ],
      movements: [{ title: text, rounds: [text], rows: [{ name: text, positions: [text] }] }],
    },
  };
}

const views = (text) => {
  const minutes = minutesOf(text);
  return [viewer.render(recordMarkdown(minutes)), viewer.render(recordPost(minutes)), keepsakeHtml(minutes)];
};

test("no text changes the structure of a record, its post or its keepsake", () => {
  const harmless = views("x").map(tagsIn);
  fc.assert(
    fc.property(hostile, (text) => {
      const shown = views(`${text}x`);
      expect(shown.map(tagsIn)).toEqual(harmless);
      for (const mark of ["\u001b", "\u202e", "javascript:"]) expect(shown.join()).not.toContain(mark);
    }),
    { numRuns: 60 },
  );
});

test("escaped text makes no markup but code", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(tagsIn(viewer.render(`${markdownText(text)} x`))).toEqual(["<p", "</p"]);
    }),
    { numRuns: 1000 },
  );
});

test("ordinary text reads as it was written", () => {
  const text = "1. Use a_b * 2 <b> in `x[0]`, see src/app.ts.";
  expect(viewer.renderInline(markdownText(text))).toBe(
    "1. Use a_b * 2 &lt;b&gt; in <code>x[0]</code>, see <code>src/app.ts</code>.",
  );
});

test("code is shown as it was quoted, in the record and the keepsake", () => {
  const quote = "if (a  ||  b) {\n\treturn `x_${y}`;\n}";
  const text = "In `my docs/a b.js:3`, `a  || b` and `` `c` ``";
  const table = { header: ["x"], rows: [["`a || b`"]] };
  const sections = [{ title: "x", points: [{ text, quote, code: true }], table }];
  const minutes = { ...minutesOf("x"), formatReport: { sections } };
  for (const html of [viewer.render(recordMarkdown(minutes)), keepsakeHtml(minutes)])
    expect([...html.matchAll(/<code[^>]*>([^<]*)/g)].map(([, code]) => code.trim())).toEqual([
      "my docs/a b.js:3",
      "a  || b",
      "`c`",
      quote,
      "a || b",
    ]);
});

test("a keepsake loads nothing, and says so to the browser", () => {
  const page = views("x")[2];
  expect(page).toContain("default-src 'none'");
  expect(page).not.toMatch(/<script|<link|<img|url\(|@import/);
});
