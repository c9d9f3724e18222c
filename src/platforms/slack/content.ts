// What a message shows beyond its `text`, in Slack's own markup.
import type { WireMessage } from "./wire.ts";

type Node = Record<string, unknown>;

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const stringOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";
const isTable = ({ type }: Node): boolean => type === "table" || type === "data_table";
const lettersOf = (text: string): string => text.replace(/<[^|>]*\||[^\p{L}\p{N}]/gu, "");

/** A person's blocks repeat their text. An app's `text` is often a summary, with the substance in blocks and attachments. */
export function markupOf(message: WireMessage): string {
  if (!message.bot_id) return message.text ?? "";
  return withoutRepeats(message.text ?? "", textsIn([message.blocks, message.attachments]));
}

/** The words of a forwarded message. Its tables are left to `tablesIn`. */
export function markupOfShared(attachment: Node): string {
  if (stringOf(attachment.text)) return stringOf(attachment.text);
  const blocks = [attachment.blocks, ...originalsIn(attachment).map((message) => message.blocks)].flatMap(
    listOf,
  );
  const texts = textsIn([blocks.filter(isNode).filter((block) => !isTable(block)), attachment.attachments]);
  return withoutRepeats("", texts);
}

const originalsIn = (attachment: Node): Node[] =>
  listOf(attachment.message_blocks)
    .map((each) => isNode(each) && each.message)
    .filter(isNode);

function withoutRepeats(text: string, extras: string[]): string {
  const said = lettersOf(text);
  const news = [...new Set(extras)].filter((extra) => lettersOf(extra) !== said);
  return [text, ...news].filter(Boolean).join("\n");
}

/** The cells of each table. A pasted one is in an attachment, and nowhere in the message's text. */
export function tablesIn(holder: Node): string[][][] {
  const attachments = listOf(holder.attachments).filter(isNode);
  const own = attachments.filter((each) => !each.is_share && !each.from_url);
  return [holder, ...own, ...originalsIn(holder)]
    .flatMap(({ blocks }) => listOf(blocks))
    .filter(isNode)
    .filter(isTable)
    .map(cellsOf);
}

const cellsOf = (table: Node): string[][] => listOf(table.rows).map((row) => listOf(row).map(richMarkup));

const WORDS = new Set(["pretext", "title", "text", "value"]);
const HOLDERS = new Set([
  "text",
  "title",
  "subtitle",
  "body",
  "fields",
  "elements",
  "blocks",
  "child_blocks",
]);

function textsIn(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(textsIn);
  if (!isNode(node) || "action_id" in node) return [];
  if (node.type === "rich_text") return [richMarkup(node)];
  if (isTable(node))
    return [
      cellsOf(node)
        .map((row) => row.join(" | "))
        .join("\n"),
    ];
  const texts = Object.entries(node).flatMap(([key, value]) => {
    if (typeof value === "string") return WORDS.has(key) ? value : [];
    return HOLDERS.has(key) ? textsIn(value) : [];
  });
  return texts.length === 0 && "fallback" in node ? [stringOf(node.fallback)] : texts;
}

const escaped = (value: unknown): string =>
  stringOf(value).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function richMarkup(node: unknown): string {
  if (!isNode(node)) return "";
  const inner = listOf(node.elements).map(richMarkup);
  switch (node.type) {
    case "rich_text":
      return inner.join("\n");
    case "rich_text_list":
      return inner.map((item) => `• ${item}`).join("\n");
    case "rich_text_quote":
      return inner.join("").replace(/^/gm, "&gt; ");
    case "rich_text_preformatted":
      return `\`\`\`\n${inner.join("")}\`\`\``;
    case "user":
      return `<@${escaped(node.user_id)}>`;
    case "usergroup":
      return `<!subteam^${escaped(node.usergroup_id)}>`;
    case "channel":
      return `<#${escaped(node.channel_id)}>`;
    case "broadcast":
      return `<!${escaped(node.range)}>`;
    case "emoji":
      return `:${escaped(node.name)}:`;
    case "link":
      return `<${[node.url, node.text].map(escaped).filter(Boolean).join("|")}>`;
    default:
      return inner.join("") || escaped(node.text ?? node.value ?? node.fallback ?? node.url);
  }
}
