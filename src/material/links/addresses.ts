import markdownIt from "markdown-it";
import type { Attachment } from "../../core/log/entry.ts";
import { pastedDiffIn, withoutDiffLines } from "../diff-in-message.ts";

/** More than are read, so that the rest can be named. */
const MOST_NAMED = 20;
const CODE = /```[^]*?(?:```|$)|`[^`\n]+`/g;
const LABEL = /\[[^[\]\n]{0,500}\]\(/g;
const CANDIDATE = /https?:\/\/\S{1,2000}/gi;

const { linkify } = markdownIt();

/** The web addresses that a message points at. One in code or in a pasted diff is part of that. */
export function linksIn(text: string): string[] {
  if (!text.includes("://")) return [];
  const words = text.replace(CODE, " ");
  const prose = (pastedDiffIn(words).length > 0 ? withoutDiffLines(words) : words).replace(LABEL, "(");
  const links = new Set<string>();
  for (const [candidate] of prose.matchAll(CANDIDATE)) {
    for (const { url } of linkify.match(candidate) ?? [])
      if (/^https?:/i.test(url) && URL.canParse(url)) links.add(url);
    if (links.size >= MOST_NAMED) break;
  }
  return [...links];
}

/** Sites whose page is a shell, and the address at which each gives what the page shows. */
const PLAIN_FORMS: [page: RegExp, plain: string][] = [
  [/^(.+\/-\/(?:merge_requests\/\d+|commit\/[0-9a-f]{7,64}))(?:[/?].*)?$/, "$1.diff"],
  [/^(.+\/-)\/blob\/(.+)$/, "$1/raw/$2"],
  [/^(https:\/\/docs\.google\.com\/(?:document|presentation)\/d\/[\w-]{20,}).*$/, "$1/export?format=txt"],
  [/^(https:\/\/docs\.google\.com\/spreadsheets\/d\/[\w-]{20,}).*$/, "$1/export?format=csv"],
];

export function plainForm(link: string): URL {
  const { href, hash } = new URL(link);
  const address = href.slice(0, href.length - hash.length);
  const [page, plain] = PLAIN_FORMS.find(([pattern]) => pattern.test(address)) ?? [];
  const url = new URL(page && plain ? address.replace(page, plain) : address);
  // Without it, Google exports the first sheet.
  const sheet = /[#?&]gid=(\d+)/.exec(href)?.[1];
  if (page && sheet) url.searchParams.set("gid", sheet);
  return url;
}

/** Whether the address is that of a change or a source file, so that a review without it is not whole. */
export const leadsToCode = (link: string): boolean =>
  /\.(?:diff|patch)$|\/(?:pulls?|pull-requests|pullrequest|merge_requests)\/\d|\/(?:commits?|compare|blob)\/./.test(
    new URL(link).pathname,
  );

/** Those of a message's links that did not come with a copy of what they lead to. */
export function linksToRead(text: string, attachments: Attachment[] = []): string[] | undefined {
  const links = linksIn(text).filter(
    (link) => !attachments.some(({ pointedAt }) => pointedAt?.link === link),
  );
  return links.length > 0 ? links : undefined;
}
