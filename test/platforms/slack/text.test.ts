import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentOf, fits } from "../../../src/platforms/slack/compose.ts";
import { checkBlocks, see } from "../../fakes/slack/reader.ts";
import { State } from "../../fakes/slack/state.ts";
import { connect } from "./set-up.ts";

const state = new State();
const shown = (text: string) => see(state, { channel: "C1" }, "1.0", contentOf({ key: "k", text }));
const partsOf = (text: string) =>
  (contentOf({ key: "k", text }).blocks[0] as { elements: object[] }).elements;
const joined = (pieces: string[], maxLength = 40) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((chosen) => chosen.join(""));

const TOKENS = ["<!channel>", "<!here|here>", "<@U53414D>", "<!subteam^S1>", "<#C1>", "@here", "<", ">", "&"];
const WORDS = [
  ...TOKENS,
  "&lt;",
  "&amp;",
  "&#60;",
  "!channel",
  "|",
  "word",
  " ",
  "é",
  "https://example.com/a",
];
const MARKS = [
  "\n",
  "\n\n",
  "`",
  "```",
  "**",
  "_",
  "~~",
  "- ",
  "1. ",
  "> ",
  "# ",
  "    ",
  "![",
  "[",
  "](",
  ")",
  "\\",
];

describe("what we post", () => {
  test("is valid, and holds no token, whatever the text", () => {
    fc.assert(
      fc.property(joined([...WORDS, ...MARKS, "|-|\n", "---"], 80), (text) => {
        const content = contentOf({ key: "k", text });
        checkBlocks(content.blocks);
        expect(content.text).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
        expect(shown(text).pings).toEqual([]);
      }),
    );
  });

  test("would be caught by the fake if it did hold one", () => {
    const seen = see(state, { channel: "C1" }, "1.0", { text: "<!here> <!subteam^S1> https://example.com" });
    expect(seen).toMatchObject({ pings: ["everyone", "S1"], unfurls: true });
  });

  test("keeps code exactly", () => {
    fc.assert(
      fc.property(joined([...WORDS, "\n", "**", "\t", "\\"]), (code) => {
        expect(partsOf(`\`\`\`ts\nx${code}\n\`\`\``)).toEqual([
          { type: "rich_text_preformatted", language: "ts", elements: [{ type: "text", text: `x${code}` }] },
        ]);
      }),
    );
  });

  test.each([
    [
      "# Title\n\nSome **bold, *nested*** and ~~gone~~.",
      "**Title**\n\nSome **bold, *nested*** and ~~gone~~.",
    ],
    ["1. a\n   - b\n   - c\n2. d", "1. a\n  - b\n  - c\n2. d"],
    ["3. a\n   ```\n   x\n   ```\n4. b", "3. a\n\n```\nx\n```\n\n4. b"],
    ["> said\n> twice\n\nreply", "> said\n> twice\n\nreply"],
    ["| a | b |\n|---|---|\n| 1 | 2 |", "```\n| a | b |\n|---|---|\n| 1 | 2 |\n```"],
    ["![chart](https://example.com/c.png)", "[chart](https://example.com/c.png)"],
    ["<div>main.py and snake_case_name</div>", "<div>main.py and snake_case_name</div>"],
    ["[note]: https://example.com", "[note]: https://example.com"],
  ])("renders %j", (text, expected) => expect(shown(text).text).toBe(expected));

  test("links only to the web and to mail", () => {
    const text = "[a](slack://open) [b](javascript:alert(1))";
    expect(partsOf(text)).toEqual([{ type: "rich_text_section", elements: [{ type: "text", text }] }]);
  });

  test("counts escapes against the limit", () => {
    expect([fits("a".repeat(3900)), fits("a".repeat(3901)), fits("&".repeat(800))]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe("what we read", () => {
  test("is what was typed, whatever the text", async () => {
    const { fake, inbox, place } = await connect();
    const typed = joined([
      "<!channel>",
      "<",
      ">",
      "&",
      "&lt;",
      "&amp;",
      "|",
      " ",
      "\n",
      "a",
      "`b`",
      "*",
      " 👍 ",
    ]);
    await fc.assert(
      fc.asyncProperty(
        typed.filter((text) => !text.includes("```")),
        async (text) => {
          expect((await inbox.find("message", { id: await fake.say(place, "Sam", text) })).text).toBe(text);
        },
      ),
      { numRuns: 60 },
    );
  });

  const diff = "```\n@@ -1 +1,3 @@\n+```sh\n+npm ci\n+```\n```";
  test.each([
    ["see ```a &lt; b\nc``` then", "see \n```\na < b\nc\n```\n then"],
    [diff, diff],
    ["<https://github.com/a/b/pull/7|github.com/…/pull/7>", "https://github.com/a/b/pull/7"],
    ["<https://www.example.com/a?b=1&amp;c=2|example.com/a>", "https://www.example.com/a?b=1&c=2"],
    ["<https://example.com/a/b|https://example.com/[…]/b>", "https://example.com/a/b"],
    ["see <http://example.com/a|example.com/a>", "see http://example.com/a"],
    ["`<https://example.com/a/b|example.com/…>`", "`https://example.com/a/b`"],
    ["`go get <http://example.com/a|example.com/a>`", "`go get example.com/a`"],
    ['import "<http://example.com/a|example.com/a>"', 'import "example.com/a"'],
    ["<https://example.org/a|example.com/a>", "[example.com/a](https://example.org/a)"],
    ["<http://main.py|main.py> <mailto:a@b.example|a@b.example>", "main.py a@b.example"],
    [
      "<https://example.com/x|the plan> in <#C1|general> <!here>",
      "[the plan](https://example.com/x) in #general @here",
    ],
    [":thinking_face: :our_own: `:tada:` 10:100:1", "🤔 :our_own: `:tada:` 10:100:1"],
  ])("turns %j into Markdown", async (text, expected) => {
    const { fake, inbox, channel } = await connect();
    await fake.sockets.event(channel, fake.state.store(channel, { user: fake.state.userId("Sam"), text }));
    expect((await inbox.find("message")).text).toBe(expected);
  });
});
