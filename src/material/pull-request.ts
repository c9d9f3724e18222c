import { z } from "zod";
import { sha256 } from "../base/digest.ts";
import { lastByKey } from "../base/lists.ts";
import type { Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import { countOf } from "../base/wording.ts";
import { type CodeFile, readDiff } from "./diff.ts";

export interface GitHubSettings {
  apiUrl?: string;
  token?: string;
  /** `owner/name` or `owner/*`: the only repositories for which the token is sent. */
  repositories: string[];
  /** Ids of the channels shared with another organisation in which the token may be used. */
  sharedChannels: string[];
}

export interface PullRequestLink {
  owner: string;
  repo: string;
  number: number;
  url: string;
}

export interface PullRequest {
  title: string;
  description: string;
  files: CodeFile[];
}

const LINK = /(https?:\/\/[\w.:-]{1,260})\/([\w-]{1,100})\/(?!\.+\/)([\w.-]{1,100})\/pull\/(\d{1,9})\b/g;
const PAGE_SIZE = 100;
/** GitHub lists 3,000 files at most. */
const MAX_PAGES = 30;
const TIMEOUT_MS = 30_000;

const pullSchema = z.object({
  title: z.string().default(""),
  body: z.string().nullish(),
  changed_files: z.number().default(0),
});
const fileSchema = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string().default("modified"),
  changes: z.number().optional(),
  patch: z.string().optional(),
});

/** Reads pull requests. Requests go to the configured API alone, never to an address from a message. */
export class GitHub {
  readonly #settings: GitHubSettings;
  readonly #apiUrl: string;

  constructor(settings: GitHubSettings) {
    this.#settings = settings;
    this.#apiUrl = (settings.apiUrl ?? "https://api.github.com").replace(/\/$/, "");
  }

  linksIn(text: string): PullRequestLink[] {
    const own = new URL(this.#apiUrl).host;
    const hosts = ["github.com", "www.github.com", own, own.replace(/^api\./, "")];
    const links = [...text.matchAll(LINK)]
      .filter(([, origin = ""]) => hosts.includes(origin.toLowerCase().replace(/^.*\/\//, "")))
      .map(([url, , owner = "", repo = "", number]) => ({ owner, repo, number: Number(number), url }));
    return lastByKey(links, ({ url }) => url);
  }

  async read(link: PullRequestLink, place: Place, signal: AbortSignal): Promise<PullRequest> {
    const get = (path: string): Promise<unknown> => this.#get(link, path, place, signal);
    const pull = checked(pullSchema, await get(""));
    const files: CodeFile[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const listed = checked(z.array(fileSchema), await get(`/files?per_page=${PAGE_SIZE}&page=${page}`));
      files.push(...listed.map((file) => fileOf(file, link)));
      const done = pull.changed_files ? files.length >= pull.changed_files : listed.length < PAGE_SIZE;
      if (done || listed.length === 0) break;
    }
    if (files.length < pull.changed_files) {
      const path = countOf(pull.changed_files - files.length, "more file");
      files.push({ path, change: "changed", lines: [], unread: "GitHub did not list them; attach the diff" });
    }
    return { title: pull.title, description: pull.body ?? "", files };
  }

  async #get(link: PullRequestLink, path: string, place: Place, signal: AbortSignal): Promise<unknown> {
    const { request } = await import("@octokit/request");
    const missing = this.#missingSetting(link, place);
    try {
      const response = await request(`GET /repos/${link.owner}/${link.repo}/pulls/${link.number}${path}`, {
        baseUrl: this.#apiUrl,
        headers: missing ? {} : { authorization: `Bearer ${this.#settings.token}` },
        request: { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) },
      });
      return response.data;
    } catch (error) {
      signal.throwIfAborted();
      throw new Problem(`${nameOf(link)} cannot be read: ${explain(error, missing)}.`);
    }
  }

  /** What keeps the token from being sent for this pull request, if anything does. */
  #missingSetting({ owner, repo }: PullRequestLink, place: Place): string | undefined {
    const { token, repositories, sharedChannels } = this.#settings;
    const names = [`${owner}/${repo}`, `${owner}/*`].map((name) => name.toLowerCase());
    const listing = `add ${owner}/${repo} to PARTY_GITHUB_REPOS`;
    if (!token) return `set GITHUB_TOKEN and ${listing}`;
    if (!repositories.some((name) => names.includes(name.toLowerCase()))) return listing;
    if (place.shared && !sharedChannels.includes(place.channel))
      return `add ${place.channel} to PARTY_SHARED_CHANNELS, since another organisation reads this channel`;
    return undefined;
  }
}

export const nameOf = ({ owner, repo, number }: PullRequestLink): string => `${owner}/${repo}#${number}`;

function checked<T>(schema: z.ZodType<T>, data: unknown): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new Problem(
    "The answer was not GitHub's: check GITHUB_API_URL, which ends in /api/v3 on Enterprise.",
  );
}

function explain(error: unknown, missing: string | undefined): string {
  const { response } = error as { response?: { status: number; headers: Record<string, string> } };
  if (!response) return "GitHub did not answer. Try again, or check GITHUB_API_URL";
  const { status, headers } = response;
  if (status === 429 || headers["x-ratelimit-remaining"] === "0" || headers["retry-after"])
    return `GitHub's rate limit is used up. Try later${missing ? `, or ${missing}` : ""}`;
  if (status >= 500) return `GitHub answered ${status}. Try again`;
  if (missing) return `it is private or does not exist. If it is private, ${missing}`;
  return status === 401
    ? "GitHub refused GITHUB_TOKEN. Replace it with one that has not expired"
    : "it does not exist, or GITHUB_TOKEN lacks read access to that repository's pull requests";
}

const CHANGES: Record<string, string> = { added: "new file", removed: "deleted" };

function fileOf(listed: z.infer<typeof fileSchema>, link: PullRequestLink): CodeFile {
  const { filename: path, previous_filename: from, status, changes, patch } = listed;
  const file: CodeFile = {
    path,
    change: from ? `${status} from ${from}` : (CHANGES[status] ?? "changed"),
    lines: readDiff(patch ?? "").flatMap(({ lines }) => lines),
    link: `${link.url}/files#diff-${sha256(path)}`,
  };
  if (file.lines.length > 0) return file;
  if (changes === 0 && from) return { ...file, skipped: `${file.change}, no lines changed` };
  // GitHub also reports no changes for a text file that is too large to compare, so the name must tell.
  if (changes === 0 && MEDIA.test(path)) return { ...file, skipped: "binary" };
  return { ...file, unread: "GitHub sent no patch for it; attach the diff" };
}

const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|pdf|woff2?|ttf|otf|mp[34]|webm|wav)$/i;
