import fc from "fast-check";
import { expect, test } from "vitest";
import { compose, fits } from "../../../src/platforms/discord/compose.ts";
import { avatarOf, usernameOf } from "../../../src/platforms/discord/faces.ts";
import { toMarkup } from "../../../src/platforms/discord/markup.ts";
import { rules } from "../../fakes/discord/rules.ts";
import { vex } from "./bot.ts";

const mixOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));

const TAGS = ["<@1>", "<@&2>", "<#3>", "<t:4:R>", "<:x:5>", "</party:6>", "@everyone", "@here"];
const hostile = mixOf(
  ...TAGS,
  "<",
  "@",
  "\\",
  "`",
  "``",
  "```",
  "~~~",
  "||",
  "\n",
  " ",
  "a",
  "![",
  "](",
  "https://a.b/",
);

/** What Discord reads as prose: it goes from left to right, past escapes, code and links. */
function prose(markup: string): string {
  let read = "";
  for (let rest = markup; rest;) {
    const skipped = /^(\\[^]|```[^]*?```|``[^]+?``|`[^`]+`|https?:\/\/[^\s<|`\\]+)/.exec(rest)?.[0];
    read += skipped ? " " : rest[0];
    rest = rest.slice(skipped?.length ?? 1);
  }
  return read;
}

test("no text becomes a mention, a tag or a spoiler", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const tag of [...TAGS, "||"]) expect(prose(toMarkup(text))).not.toContain(tag);
    }),
    { numRuns: 1000 },
  );
});

test("escaping adds backslashes and loses nothing", () => {
  fc.assert(
    fc.property(mixOf(...TAGS, "\\", "||", " ", "a", "*", "_", "😀"), (text) => {
      fc.pre(!/^(\*+|_+)$/.test(text));
      expect(toMarkup(text).replaceAll("\\", "")).toBe(text.replaceAll("\\", ""));
    }),
  );
});

test("the longest text that fits is still a valid post under any name, with a mention in front", () => {
  const names = fc.oneof(fc.string({ unit: "binary", maxLength: 120, size: "max" }), mixOf("*", "_", "<@1>"));
  fc.assert(
    fc.property(hostile, names, (seed, name) => {
      let text = seed.padEnd(2000, `${seed} `);
      while (!fits(text)) text = text.slice(0, -20);
      const { body } = compose({
        key: "k",
        text,
        speaker: { ...vex, name },
        notify: { id: "9".repeat(20), name },
      });
      expect(rules.botMessage.safeParse(body).error).toBeUndefined();
    }),
    { numRuns: 50 },
  );
});

test("every name becomes one that a webhook may bear", () => {
  const reserved = mixOf("Clyde", "DISCORD", "everyone", "here", "`", "\u200b", "\u202e", " ", "\n", "x");
  fc.assert(
    fc.property(fc.oneof(reserved, fc.string({ unit: "binary" })), (name) => {
      expect(
        rules.webhookMessage.safeParse({ username: usernameOf({ ...vex, name }) }).error,
      ).toBeUndefined();
    }),
  );
  expect(usernameOf({ ...vex, name: "Zoë 李" })).toBe("Zoë 李");
});

test.for([
  [
    "| Who | Says | Risk |\n|:--|---|--:|\n| Vex | [no](https://a.b) | high |\n| Dana | | low |\nEnd",
    "**Who**\n- **Vex** · Says: [no](https://a.b) · Risk: high\n- **Dana** · Risk: low\nEnd",
  ],
  ["A | B\n-|-\n1 | 2\n- | -", "**A**\n- **1** · B: 2\n- **-** · B: -"],
  ["#### Deep\n---\n- [ ] open\n- [x] done", "**Deep**\n───\n- ☐ open\n- ☑ done"],
  ["![chart](https://a.b/c.png)", "[chart](https://a.b/c.png)"],
  ["-# small", "\\-# small"],
  ["~~~ts title\na || <@1>\n| a |\n|---|\n| b |\n~~~", "```ts\na || <@1>\n| a |\n|---|\n| b |\n```"],
  ["````md\n```js\n````", "```md\n``\u200b`js\n```"],
  ["`a || b` https://a.b/@everyone", "`a || b` https://a.b/@everyone"],
])("%j is rewritten for Discord", ([markdown, markup]) => {
  expect(toMarkup(markdown!)).toBe(markup);
});

test.for([
  ["📊", "1f4ca"],
  ["🏗️", "1f3d7"],
  ["🏗", "1f3d7"],
  ["1️⃣", "31-20e3"],
  ["👍🏽", "1f44d-1f3fd"],
  ["🧙‍♂️", "1f9d9-200d-2642-fe0f"],
  ["👁️‍🗨️", "1f441-200d-1f5e8"],
  ["🇬🇧🎩", "1f1ec-1f1e7"],
  ["V", undefined],
  ["", undefined],
])("the icon %j has the avatar %s", ([icon = "", code]) => {
  expect(
    avatarOf({ ...vex, icon })
      ?.split("/")
      .at(-1),
  ).toBe(code && `${code}.png`);
});

test("a persona's own avatar comes before its emoji", () => {
  expect(avatarOf({ ...vex, avatar: "https://example.com/vex.png" })).toBe("https://example.com/vex.png");
});
