import type Anthropic from "@anthropic-ai/sdk";
import { shorten } from "../base/wording.ts";
import { t } from "./lines.ts";

const MOST_SEARCHES = 3;

/** What is reserved for the results of one search. The API takes no limit for them. */
export const SEARCH_TOKENS = 20_000;

/** The oldest version of the tool, as the one that most models and gateways know. */
export const WEB_SEARCH: Anthropic.ToolUnion = {
  type: "web_search_20250305",
  name: "web_search",
  max_uses: MOST_SEARCHES,
};

export const mostSearches = (tools: Anthropic.ToolUnion[] = []): number =>
  tools.includes(WEB_SEARCH) ? MOST_SEARCHES : 0;

/** The pages that a reply cites, as Markdown to go under it; empty if there are none. */
export function sourcesOf(content: Anthropic.ContentBlock[]): string {
  const links = new Map<string, string>();
  for (const citation of content.flatMap((block) => (block.type === "text" && block.citations) || [])) {
    if (citation.type !== "web_search_result_location") continue;
    if (!/^https?:\/\//.test(citation.url) || !URL.canParse(citation.url)) continue;
    const { href, hostname } = new URL(citation.url);
    const title = shorten(citation.title || hostname, 80).replace(/[\\[\]`*_<>]/g, "\\$&");
    links.set(href, `- [${title}](${href.replaceAll("(", "%28").replaceAll(")", "%29")})`);
  }
  return links.size > 0 ? `\n${sourcesHeading()}${[...links.values()].join("\n")}` : "";
}

const sourcesHeading = (): string => `\n**${t("sources")}**\n`;

/** Whether a reply holds the list that `sourcesOf` makes. */
export const citesSources = (reply: string): boolean => reply.includes(`${sourcesHeading()}- [`);
