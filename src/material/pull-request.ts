import { z } from "zod";
import { lastByKey } from "../base/lists.ts";
import type { Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import { countLines } from "../base/wording.ts";
import { CodeFile, MOST_LINES } from "./diff.ts";
import { generatedAt } from "./generated.ts";
import { blobSchema, gitHubTree, listingAt, objectId, type RepositoryApi } from "./github-tree.ts";
import { t } from "./lines.ts";
import { fileOf, type ListedFile, listedFileSchema } from "./pull-request-file.ts";
import type { Tree } from "./tree.ts";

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

export const PullRequest = z.object({
  title: z.string(),
  description: z.string(),
  files: z.array(CodeFile),
  /** The paths among them that its base marks as generated. */
  generated: z.array(z.string()).optional(),
  /** The commit that was read. */
  head: z.string().optional(),
  /** The commit that it is to be merged into. */
  base: z.string().optional(),
});
export type PullRequest = z.infer<typeof PullRequest>;

const LINK = /(https?:\/\/[\w.:-]{1,260})\/([\w-]{1,100})\/(?!\.+\/)([\w.-]{1,100})\/pull\/(\d{1,9})\b/g;
const PAGE_SIZE = 100;
/** GitHub lists 3,000 files at most. */
const MAX_PAGES = 30;
/** No more files are read once the patches come to this much, or to `MOST_LINES`. */
const MOST_CHARACTERS = 8_000_000;
const TIMEOUT_MS = 30_000;
const DOWNLOAD_TIMEOUT_MS = 120_000;

const commitSchema = z.object({ sha: objectId }).optional();
const pullSchema = z.object({
  title: z.string().default(""),
  body: z.string().nullish(),
  changed_files: z.number(),
  base: commitSchema,
  head: commitSchema,
});

/** Anything else in a repository, under the name by which people are told of it. */
type Named = Record<"owner" | "repo" | "name", string>;
type Get = (path: string) => Promise<unknown>;

/** Reads pull requests. Requests go to the configured API alone, never to an address from a message. */
export class GitHub {
  readonly #settings: GitHubSettings;
  readonly #apiUrl: string;

  constructor(settings: GitHubSettings) {
    this.#settings = settings;
    this.#apiUrl = (settings.apiUrl ?? "https://api.github.com").replace(/\/$/, "");
  }

  /** On GitHub Enterprise Server it is beside the REST API, and elsewhere under it. */
  get graphQlUrl(): string {
    return `${this.#apiUrl.replace(/(?<=\/api)\/v3$/, "")}/graphql`;
  }

  isHost(host: string): boolean {
    const own = new URL(this.#apiUrl).host;
    return ["github.com", "www.github.com", own, own.replace(/^api\./, "")].includes(host);
  }

  linksIn(text: string): PullRequestLink[] {
    const links = [...text.matchAll(LINK)]
      .filter(([, origin = ""]) => this.isHost(origin.toLowerCase().replace(/^.*\/\//, "")))
      .map(([url, , owner = "", repo = "", number]) => ({ owner, repo, number: Number(number), url }));
    return lastByKey(links, ({ url }) => url);
  }

  async read(link: PullRequestLink, place: Place, signal: AbortSignal): Promise<PullRequest> {
    const get: Get = (path) => this.#get(link, path, place, signal);
    const pullPath = `pulls/${link.number}`;
    const pull = checked(pullSchema, await get(pullPath));
    const { listed, isFull } = await listFiles(get, pullPath, pull.changed_files);
    // A push between two pages moves files from one to the other, and some would be on neither.
    if (listed.length > PAGE_SIZE && checked(pullSchema, await get(pullPath)).head?.sha !== pull.head?.sha)
      throw new Problem(t("pull.pushedTo", { pull: nameOf(link) }));

    // A token may read pull requests and not contents. Fewer files can then be skipped.
    const base = pull.base && (await listingAt(this.#apiOf(link, place, signal), pull.base.sha));
    const blobs = new Map(base?.tree.map(({ path, sha }) => [path, sha]));
    const files = listed.map((file) => fileOf(file, link.url, base ? blobs : undefined));
    const read = async (blob: string): Promise<string> =>
      Buffer.from(blobSchema.parse(await get(`git/blobs/${blob}`)).content, "base64").toString();
    const generated = base && !base.truncated ? await generatedAt({ blobs, read }, files) : [];
    signal.throwIfAborted();

    if (files.length < pull.changed_files) {
      const path = t("moreFiles", { count: pull.changed_files - files.length });
      const unread = t(isFull ? "unread.pullTooLarge" : "unread.notListed");
      files.push({ path, change: "changed", lines: [], unread });
    }
    return {
      title: pull.title,
      description: pull.body ?? "",
      files,
      generated,
      head: pull.head?.sha,
      base: pull.base?.sha,
    };
  }

  /** The pull request's repository at a commit. Several steps share it, so none of them can end its requests. */
  treeAt(link: PullRequestLink, commit: string, place: Place): Tree {
    return gitHubTree(this.#apiOf(link, place, new AbortController().signal), commit);
  }

  #apiOf(link: PullRequestLink, place: Place, signal: AbortSignal): RepositoryApi {
    const get = (path: string, isDownload?: boolean): Promise<unknown> =>
      this.#get(link, path, place, signal, isDownload);
    return { get, download: (path) => get(path, true) as Promise<ReadableStream<Uint8Array>> };
  }

  #get(
    link: PullRequestLink,
    path: string,
    place: Place,
    signal: AbortSignal,
    isDownload?: boolean,
  ): Promise<unknown> {
    return this.request(`GET /repos/${link.owner}/${link.repo}/${path}`, link, { place, signal, isDownload });
  }

  /** One request on behalf of this pull request, which decides whether the token goes with it. */
  async request(
    route: string,
    link: PullRequestLink | Named,
    {
      place,
      signal,
      body,
      fetch,
      isDownload,
    }: {
      place: Place;
      signal: AbortSignal;
      body?: object;
      fetch?: typeof globalThis.fetch;
      /** It is streamed from another host, to which `fetch` sends no token. */
      isDownload?: boolean;
    },
  ): Promise<unknown> {
    const { request } = await import("@octokit/request");
    const missing = this.missingSetting(link, place);
    try {
      const response = await request(route, {
        ...(body && { data: body }),
        baseUrl: this.#apiUrl,
        headers: missing ? {} : { authorization: `Bearer ${this.#settings.token}` },
        request: {
          signal: AbortSignal.any([
            signal,
            AbortSignal.timeout(isDownload ? DOWNLOAD_TIMEOUT_MS : TIMEOUT_MS),
          ]),
          parseSuccessResponseBody: !isDownload,
          fetch,
        },
      });
      return response.data;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Error && error.cause instanceof Problem) throw error.cause;
      throw problemOf(error, "name" in link ? link.name : nameOf(link), missing);
    }
  }

  /** What keeps the token from being sent for this pull request, if anything does. */
  missingSetting({ owner, repo }: Omit<Named, "name">, place: Place): string | undefined {
    const { token, repositories, sharedChannels } = this.#settings;
    const repository = `${owner}/${repo}`;
    if (!token) return t("token.unset", { repository });
    if (!isListed(repositories, { owner, repo })) return t("token.unlisted", { repository });
    if (place.shared && !sharedChannels.includes(place.channel))
      return t("token.sharedChannel", { channel: place.channel });
    return undefined;
  }
}

/** Whether a list of `owner/name` and `owner/*` has this repository. */
export function isListed(list: string[], { owner, repo }: Pick<PullRequestLink, "owner" | "repo">): boolean {
  const names = [`${owner}/${repo}`, `${owner}/*`].map((name) => name.toLowerCase());
  return list.some((name) => names.includes(name.toLowerCase()));
}

export const nameOf = ({ owner, repo, number }: PullRequestLink): string => `${owner}/${repo}#${number}`;

async function listFiles(
  get: Get,
  pullPath: string,
  count: number,
): Promise<{ listed: ListedFile[]; isFull?: boolean }> {
  const listed: ListedFile[] = [];
  let [characters, lines] = [0, 0];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const files = checked(
      z.array(listedFileSchema),
      await get(`${pullPath}/files?per_page=${PAGE_SIZE}&page=${page}`),
    );
    for (const file of files) {
      characters += file.patch?.length ?? 0;
      lines += countLines(file.patch ?? "");
      if (characters > MOST_CHARACTERS || lines > MOST_LINES) return { listed, isFull: true };
      listed.push(file);
    }
    if (files.length === 0 || listed.length >= count) break;
  }
  return { listed };
}

export function checked<T>(schema: z.ZodType<T>, data: unknown): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new Problem(t("pull.notGitHub"));
}

/** GitHub said no, and would say it again. `reason` is in its own words. */
export class GitHubRefusal extends Problem {
  status = 0;
  reason = "";
}

function problemOf(error: unknown, pull: string, remedy: string | undefined): Problem {
  const { response, message } = error as Error & {
    response?: { status: number; headers: Record<string, string> };
  };
  if (!response) return new Problem(t("pull.noAnswer", { pull }));
  const { status, headers } = response;
  if (status === 429 || headers["x-ratelimit-remaining"] === "0" || headers["retry-after"])
    return new Problem(
      remedy ? t("pull.rateLimitWithoutToken", { pull, remedy }) : t("pull.rateLimit", { pull }),
    );
  if (status >= 500) return new Problem(t("pull.serverError", { pull, status }));
  const why = remedy
    ? t("pull.private", { pull, remedy })
    : t(status === 401 ? "pull.tokenRefused" : "pull.notFound", { pull });
  return Object.assign(new GitHubRefusal(why), { status, reason: message });
}
