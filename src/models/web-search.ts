import { shorten } from "../base/wording.ts";
import { t } from "./lines.ts";
import type { Reply } from "./request.ts";

export const MOST_SEARCHES = 3;

/** What is reserved for the results of one search. The API takes no limit for them. */
export const SEARCH_TOKENS = 20_000;

/** The pages that a reply cites, as Markdown to go under it; empty if there are none. */
export function sourcesOf(citations: Reply["citations"]): string {
  const links = new Map<string, string>();
  for (const citation of citations) {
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
