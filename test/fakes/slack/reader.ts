// What a reader would see of a message, and whom it would notify, worked out from the wire alone.
import type { SeenPost, Spot } from "../chat.ts";
import { insist, type State, type Wire } from "./state.ts";

const unescape = (text: string) =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export function checkBlocks(blocks: Wire[]) {
  const valid = (condition: unknown, what: string) => insist(condition, "invalid_blocks", what);
  valid(blocks.length <= 50, "more than 50 blocks");
  for (const block of blocks) {
    valid(
      ["rich_text", "actions"].includes(block.type),
      `a ${block.type} block, which this fake cannot read`,
    );
    valid((block.block_id ?? "").length <= 255, "a long block_id");
    if (block.type === "actions") valid(block.elements.length <= 25, "more than 25 buttons");
  }
  for (const node of nodesIn(blocks)) {
    if ("elements" in node) valid(node.elements.length > 0, `an empty ${node.type}`);
    if (node.type === "text") valid(node.text, "an empty text element");
    if (node.type === "link") valid(node.url && node.url.length <= 3000, "a link's address");
    if (node.type === "rich_text_list") valid((node.indent ?? 0) <= 8, "a list nested too deep");
    if (node.type === "button") {
      valid(isLabel(node.text, 75), "a button's label");
      valid((node.value ?? "").length <= 2000, "a button's value");
    }
  }
  const ids = buttonsIn(blocks).map((button) => button.action_id);
  valid(new Set(ids).size === ids.length, "a repeated action_id");
  const length = nodesIn(blocks).reduce((sum, node) => sum + (node.text?.length ?? 0), 0);
  insist(length <= 13_000, "msg_blocks_too_long", "too much text in blocks");
}

export const isLabel = (label: Wire | undefined, length: number) =>
  label?.type === "plain_text" && label.text.length > 0 && label.text.length <= length;

const nodesIn = (nodes: Wire[]): Wire[] => nodes.flatMap((node) => [node, ...nodesIn(node.elements ?? [])]);

export const buttonsIn = (blocks: Wire[] = []) => nodesIn(blocks).filter((node) => node.type === "button");

/** `args` are the request's, with `blocks` parsed. */
export function see(state: State, spot: Spot, id: string, args: Wire): SeenPost {
  const { blocks = [], text = "" } = args;
  const custom = state.scopes.has("chat:write.customize");
  const rich = blocks.filter((block: Wire) => block.type === "rich_text");
  const hasLink = /https?:\/\/|www\./.test(text) || nodesIn(blocks).some((node) => node.type === "link");
  return {
    ...spot,
    id,
    speaker: (custom && args.username) || "Party",
    icon: custom ? (args.icon_emoji ?? args.icon_url) : undefined,
    text: blocks.length > 0 ? markdownOf(state, rich) : unescape(text),
    buttons: buttonsIn(blocks).map((button) => button.text.text),
    pings: pingsOf(state, args),
    unfurls: hasLink && (args.unfurl_links !== "false" || args.unfurl_media !== "false"),
    at: Date.now(),
    updates: 0,
  };
}

function pingsOf(state: State, { blocks = [], text = "", link_names, parse }: Wire) {
  const pings = [...text.matchAll(/<(?:@(\w+)|!subteam\^(\w+)|!(?:here|channel|everyone|group))[|>]/g)].map(
    ([, user, group]) => (user ? state.nameOf(user) : (group ?? "everyone")),
  );
  const linksNames = parse === "full" || ["true", "1"].includes(link_names);
  if (linksNames && /@(here|channel|everyone)\b/.test(text)) pings.push("everyone");
  for (const node of nodesIn(blocks)) {
    if (node.type === "user") pings.push(state.nameOf(node.user_id));
    if (node.type === "usergroup") pings.push(node.usergroup_id);
    if (node.type === "broadcast") pings.push("everyone");
  }
  return [...new Set<string>(pings)];
}

const MARKS = { bold: "**", italic: "*", strike: "~~", code: "`" };

function markdownOf(state: State, blocks: Wire[]) {
  const inline = ({ elements }: Wire) => {
    let open: string[] = [];
    let line = "";
    for (const span of [...elements, { text: "" }]) {
      const marks = Object.entries(MARKS).flatMap(([style, mark]) => (span.style?.[style] ? mark : []));
      const changed = open.findIndex((mark, index) => mark !== marks[index]);
      const kept = changed < 0 ? open.length : changed;
      line += open.slice(kept).reverse().join("") + marks.slice(kept).join("");
      if (span.type === "user") line += `@${state.nameOf(span.user_id)}`;
      else line += span.url && span.url !== span.text ? `[${span.text}](${span.url})` : span.text;
      open = marks;
    }
    return line;
  };
  const part = (node: Wire) => {
    if (node.type === "rich_text_preformatted")
      return `\`\`\`${node.language ?? ""}\n${inline(node)}\n\`\`\``;
    if (node.type === "rich_text_quote") return inline(node).replace(/^/gm, "> ");
    if (node.type !== "rich_text_list") return inline(node);
    const bullet = (index: number) => (node.style === "bullet" ? "-" : `${(node.offset ?? 0) + index + 1}.`);
    return node.elements
      .map((item: Wire, index: number) => `${"  ".repeat(node.indent ?? 0)}${bullet(index)} ${inline(item)}`)
      .join("\n");
  };
  return blocks
    .flatMap((block) => block.elements)
    .map((node, index, all) => {
      const inList = node.type === "rich_text_list" && all[index - 1]?.type === node.type;
      return (index === 0 ? "" : inList ? "\n" : "\n\n") + part(node);
    })
    .join("");
}
