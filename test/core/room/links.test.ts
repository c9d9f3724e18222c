import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { draftShown } from "../../../src/base/links.ts";
import { postsOf, type Words } from "../../../src/core/room/posts.ts";
import { toMarkup } from "../../../src/platforms/discord/markup.ts";
import { plainLinks } from "../../../src/platforms/markdown-links.ts";
import { toRichText } from "../../../src/platforms/slack/rich-text.ts";
import { createTerminal } from "../../../src/platforms/terminal/terminal.ts";
import type { connectWebRoom } from "../../fakes/web.ts";
import { scenario } from "../../scenarios/world.ts";

const FAR = "https://elsewhere.example/";
const HOME = "https://chat.example/archives/";
const speaker = { code: "vex", name: "Vex", icon: "🔒" };

function posted(words: Words, limit = Infinity) {
  const fits = (text: string) => text.length <= limit;
  return postsOf(
    { ...createTerminal("."), fits, isMessageLink: (address) => address.startsWith(HOME) },
    "post",
    words,
  );
}
const said = (text: string) => posted({ text, speaker })[0].text;

const web = new MarkdownIt({ linkify: true }).disable("image").use(plainLinks);

/** Discord tries each rule where it stands, so what begins first wins, even over code. */
function maskedOnDiscord(markup: string): boolean {
  for (let rest = markup; rest;) {
    if (/^\[(?:\[[^\]]*\]|[^[\]]|\](?=[^[]*\]))*\]\(\s*<?https?:[^\s)]+>?(?:\s+"[^"]*")?\s*\)/.test(rest))
      return true;
    const [styled, , inner] = /^(\*\*|__|~~|\|\||\*|_)((?:\\[^]|[^\\])+?)\1/.exec(rest) ?? [];
    if (inner && maskedOnDiscord(inner)) return true;
    const literal = /^(?:\\[^\w\s]|```\n*[^\n][^]*?```|(`+)[^]*?[^`]\1(?!`)|https?:\/\/[^\s<]+)/.exec(rest);
    rest = rest.slice((styled ?? literal?.[0])?.length ?? 1);
  }
  return false;
}

/** The platforms on which some link's words are not its address. */
function maskedOn(text: string): string[] {
  const differs = (words: string, address: string) => web.normalizeLink(words) !== address;
  const spansIn = (part) => (part.elements ? part.elements.flatMap(spansIn) : [part]);
  const tokens = web.parse(text, {}).flatMap(({ children }) => children ?? []);
  const masked = {
    slack: toRichText(text)
      .flatMap(spansIn)
      .some((span) => span.url && differs(span.text, span.url)),
    web: tokens.some(
      (token, at) =>
        token.type === "link_open" && differs(tokens[at + 1].content, String(token.attrGet("href"))),
    ),
    discord: maskedOnDiscord(toMarkup(text)),
  };
  return Object.keys(masked).filter((platform) => masked[platform]);
}

const SPELLINGS = [
  `[https://docs.example.com](${FAR})`,
  `[a [nested] b](${FAR})`,
  `[docs](<${FAR}>)`,
  `[docs]( ${FAR} "A title")`,
  `[two\nlines](\n${FAR})`,
  `![docs](${FAR})`,
  `[![docs](${FAR}a.png)](${FAR})`,
  "[docs](&#104;ttps://elsewhere.example/)",
  "[docs](https\\://elsewhere.example/)",
  "[docs](mailto:a@elsewhere.example)",
  `[docs \`a](${FAR})\``,
  `**a \` b** [docs](${FAR}) \``,
  `a|b\n-|-\n\`a|[docs](${FAR})\``,
  `x\n\n    [docs](${FAR})`,
];

test.each(SPELLINGS)("%j would be masked, and is not", (text) => {
  expect(maskedOn(text)).not.toEqual([]);
  expect(maskedOn(said(text))).toEqual([]);
  expect(said(text)).toContain("elsewhere.example");
});

test.each([
  `[docs][1]\n\n[1]: ${FAR}`,
  `<${FAR}|docs>`,
  `#### [docs]**(${FAR})`,
  `<a href="${FAR}">docs</a>`,
  "<https://xn--pple-43d.example/>",
  "https://a.example/%E2%80%AEgnp.exe",
])("%j shows its address as it is", (text) => {
  expect(maskedOn(said(text))).toEqual([]);
  expect(web.render(said(text)).replace(/<[^>]*>/g, "")).toContain(/https:[^|">)]+/.exec(text)![0]);
  expect(new MarkdownIt().render(said(text))).not.toContain(">docs<");
});

const MARKS = ["[", "]", "(", ")", "](", "!", "<", ">", "\\", "*", "**", "_", "~~", "|", "||", "#### ", "> "];
const CODE = ["`", " `", "` ", "``", "\n```\n", "\n~~~\n", "\n", "\n\n", "\r", "    ", "- ", "\n-|-\n", " "];
const LINKS = [`[docs](${FAR})`, ` \`[docs](${FAR})\` `, `\n\`\`\`\n[docs](${FAR})\n\`\`\`\n`, `](${FAR})`];
const mixed = fc
  .array(fc.constantFrom(...MARKS, ...CODE, ...LINKS, FAR, "docs"), { maxLength: 14, size: "max" })
  .map((pieces) => pieces.join(""));

test("no words, wherever they are split, are posted as a masked link, and only spaces are added", () => {
  fc.assert(
    fc.property(mixed, fc.constantFrom(70, 110, Infinity), fc.boolean(), (text, limit, byHost) => {
      const posts = posted({ text, speaker: byHost ? undefined : speaker }, limit);
      for (const post of posts) expect(maskedOn(post.text)).toEqual([]);
      for (const post of posts) expect(post.text.length).toBeLessThanOrEqual(limit);
      if (posts.length === 1 && limit === Infinity && !/```|~~~/.test(text))
        expect(posts[0].text.replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
    }),
    { numRuns: 2000 },
  );
});

test("a draft is never masked, and in prose it only grows", () => {
  fc.assert(fc.property(mixed, (text) => maskedOn(draftShown(text)).length === 0));
  const text = `See [docs](${FAR}), a[i](x) and [1]: ${FAR} too.`;
  for (let end = 0; end <= text.length; end++)
    expect(said(text).startsWith(draftShown(text.slice(0, end)))).toBe(true);
});

test.each([
  "Call handlers[i](event), or `table[key](a, b)`.",
  "1. Try:\n   ```py\n   def f() -> list[int]:\n       x: int = g[0](a / b)\n   ```",
  `Write \`[docs](${FAR})\` in **the README**.`,
  `Add this:\n\n\`\`\`md\n[docs](${FAR})\n\`\`\``,
])("code stays as it is: %j", (text) => expect(said(text)).toBe(text));

test("only the host keeps a label, and only on a link to a message or one that code made", () => {
  const links = ["https://git.example/pull/1"];
  const own = `[source](${HOME}C1/p1?a=1&b=2) [a.js:1](${links[0]})`;
  const others = `[docs](${FAR}) [docs](${HOME}../../out)`;
  expect(posted({ text: `${own} ${others}`, links })[0].text).toBe(
    `${own} ${others.replaceAll("](", "] (")}`,
  );
  expect(posted({ text: own, links, speaker })[0].text).not.toContain("](");
});

test("a persona's document shows its addresses too, and keeps its table of contents", () => {
  const documents = [{ name: "a.md", text: `[Risks](#risks) [docs](${FAR})` }];
  expect(posted({ text: "", speaker, documents })[0].documents?.[0].text).toBe(
    `[Risks](#risks) [docs] (${FAR})`,
  );
});

scenario("a persona's link shows its address, and the host's links to messages stay", async (world) => {
  const { chat, model } = world;
  model.script(({ schema }) => !schema && `Read [https://docs.example.com](${FAR}) first.`);
  const room = await world.open("with Vex: safe?", { channel: await chat.channel() });
  const { text } = await world.posted(room, ({ speaker }) => speaker === "Vex");
  expect(text).toContain(`] (${FAR})`);
  if (chat.platform === "web") {
    const drafts = (chat as ReturnType<typeof connectWebRoom>).drafts.map((draft) => draft.text).join("\n");
    expect([drafts.includes("] ("), drafts.includes("](")]).toEqual([true, false]);
  }
  await chat.say(room, "Sam", "@Party remember we ship on Tuesdays");
  await world.posted(room, /Remembered/);
  await chat.say(room, "Sam", "@Party memory");
  await world.posted(room, /\[thread\]\(http/);
});
