import { z } from "zod";
import type { Place } from "../../../base/place.ts";
import { Problem } from "../../../base/problem.ts";
import { shorten } from "../../../base/wording.ts";
import type { CodeLine } from "../../../material/diff.ts";
import { fileOf, listedFileSchema } from "../../../material/pull-request-file.ts";
import {
  checked,
  type GitHub,
  GitHubRefusal,
  nameOf,
  type PullRequestLink,
} from "../../../material/pull-request.ts";
import type { Anchor } from "./anchors.ts";
import { type Carried, unpacked } from "./carried.ts";
import { t } from "./lines.ts";
import { canWrite } from "./write-access.ts";

/** The token may read the pull request, and not write to it. */
export class ReadOnly extends Problem {}

/** A comment of ours on some lines. */
export interface EarlierComment {
  key: string;
  path: string;
  text: string;
  link?: string;
  /** The logins of those whose reply to it is the command to dismiss. */
  dismissers: string[];
}

const PAGE_SIZE = 100;
const MOST_PAGES = 30;

const SUMMARY_MARK = "<!-- partyline summary -->";
const CARRIED = /^<!-- partyline summary --><!-- ([\w+/=]+) -->/;
const DISMISS = /^\/party dismiss(?:\s|$)/;
const FINDING_MARK = /^<!-- partyline finding (\w+) -->/;

const User = z.object({ login: z.string() });
const Viewer = z.object({ data: z.object({ viewer: User }) });

const Comment = z.object({
  id: z.number(),
  body: z.string().default(""),
  path: z.string().default(""),
  in_reply_to_id: z.number().nullish(),
  html_url: z.string().optional(),
  user: User.nullish(),
});
type Comment = z.infer<typeof Comment>;

/** What is said on one pull request. It is all the memory that one run has of the runs before. */
export class Conversation {
  readonly #link: PullRequestLink;
  readonly #send: (route: string, body?: object) => Promise<unknown>;
  readonly #graphQlUrl: string;
  #login?: Promise<string>;

  constructor(gitHub: GitHub, link: PullRequestLink, place: Place, signal: AbortSignal) {
    this.#link = link;
    this.#graphQlUrl = gitHub.graphQlUrl;
    this.#send = (route, body) => gitHub.request(route, link, { place, signal, body });
  }

  async requireHead(head: string): Promise<void> {
    const pull = checked(
      z.object({ head: z.object({ sha: z.string() }) }),
      await this.#send(`GET ${this.#pull}`),
    );
    if (pull.head.sha !== head) throw new Problem(t("pushedTo", { pull: nameOf(this.#link) }));
  }

  /** GitHub's own patch for each of these files. */
  async patches(paths: string[]): Promise<Map<string, CodeLine[]>> {
    const wanted = new Set(paths);
    const patches = new Map<string, CodeLine[]>();
    for (let page = 1; page <= MOST_PAGES && patches.size < wanted.size; page++) {
      const files = await this.#page(`${this.#pull}/files`, listedFileSchema, page);
      for (const file of files)
        if (wanted.has(file.filename)) patches.set(file.filename, fileOf(file, "").lines);
      if (files.length < PAGE_SIZE) break;
    }
    return patches;
  }

  async earlierComments(): Promise<EarlierComment[]> {
    const marked = await this.#marked(
      `${this.#pull}/comments`,
      (body) => FINDING_MARK.test(body) || DISMISS.test(body),
    );
    const replies = marked.filter(({ body }) => DISMISS.test(body));
    const ours = await this.#ours(marked.filter(({ body }) => FINDING_MARK.test(body)));
    return ours.map(({ id, body, path, html_url }) => ({
      key: FINDING_MARK.exec(body)?.[1] ?? "",
      path,
      text: body.replace(FINDING_MARK, "").trim(),
      link: html_url,
      dismissers: replies.flatMap(({ in_reply_to_id: to, user }) => (to === id && user ? user.login : [])),
    }));
  }

  /** Only someone with write access can. */
  async whoDismissed({ dismissers }: EarlierComment): Promise<string | undefined> {
    for (const login of new Set(dismissers)) {
      const route = `GET ${this.#repository}/collaborators/${encodeURIComponent(login)}/permission`;
      const answer = await this.#send(route).catch((error: unknown) => {
        if (error instanceof GitHubRefusal) return { permission: "none" };
        throw error;
      });
      if (canWrite(answer)) return login;
    }
    return undefined;
  }

  async carried(): Promise<Carried | undefined> {
    const base64 = CARRIED.exec((await this.#summary())?.body ?? "")?.[1];
    return base64 ? unpacked(base64) : undefined;
  }

  /** Always a comment: it never approves, and never asks for changes. */
  async postReview(
    head: string,
    body: string,
    comments: { key: string; anchor: Anchor; text: string }[],
  ): Promise<void> {
    await this.#write(`POST ${this.#pull}/reviews`, {
      commit_id: head,
      event: "COMMENT",
      body,
      comments: comments.map(({ key, text, anchor: { path, first, last, removed } }) => {
        const side = removed ? "LEFT" : "RIGHT";
        const start = first < last && { start_line: first, start_side: side };
        return { path, line: last, side, ...start, body: `<!-- partyline finding ${key} -->\n${text}` };
      }),
    });
  }

  async putSummary(text: string, carried: string): Promise<void> {
    const body = `${SUMMARY_MARK}<!-- ${carried} -->\n${text}`;
    const earlier = await this.#summary();
    if (!earlier) await this.#write(`POST ${this.#talk}`, { body });
    else if (earlier.body !== body)
      await this.#write(`PATCH ${this.#repository}/issues/comments/${earlier.id}`, { body });
  }

  get #repository(): string {
    return `/repos/${this.#link.owner}/${this.#link.repo}`;
  }

  get #pull(): string {
    return `${this.#repository}/pulls/${this.#link.number}`;
  }

  get #talk(): string {
    return `${this.#repository}/issues/${this.#link.number}/comments`;
  }

  async #summary(): Promise<Comment | undefined> {
    return (await this.#ours(await this.#marked(this.#talk, (body) => body.startsWith(SUMMARY_MARK))))[0];
  }

  async #page<T>(path: string, schema: z.ZodType<T>, page: number): Promise<T[]> {
    return checked(z.array(schema), await this.#send(`GET ${path}?per_page=${PAGE_SIZE}&page=${page}`));
  }

  async #marked(path: string, isMarked: (body: string) => boolean): Promise<Comment[]> {
    const marked: Comment[] = [];
    for (let page = 1; ; page++) {
      const comments = await this.#page(path, Comment, page);
      marked.push(...comments.filter(({ body }) => isMarked(body)));
      if (comments.length < PAGE_SIZE) break;
      if (page > MOST_PAGES)
        throw new Problem(t("tooManyComments", { pull: nameOf(this.#link), most: MOST_PAGES * PAGE_SIZE }));
    }
    return marked;
  }

  /** Anyone can copy a mark, to silence a finding or to have their comment taken for ours, so the author counts too. */
  async #ours(marked: Comment[]): Promise<Comment[]> {
    if (marked.length === 0) return [];
    const login = await (this.#login ??= this.#readLogin());
    return marked.filter(({ user }) => user?.login === login);
  }

  /** REST refuses to say whose an app's token is, as a workflow's is. GraphQL names its bot. */
  async #readLogin(): Promise<string> {
    try {
      return checked(User, await this.#send("GET /user")).login;
    } catch (error) {
      if (!(error instanceof GitHubRefusal && error.status === 403)) throw error;
    }
    const answer = await this.#send(`POST ${this.#graphQlUrl}`, {
      query: "query { viewer { login } }",
    }).catch((error: unknown) => {
      if (!(error instanceof GitHubRefusal)) throw error;
    });
    const login = Viewer.safeParse(answer).data?.data.viewer.login;
    if (!login) throw new Problem(t("whoseToken", { pull: nameOf(this.#link) }));
    return login;
  }

  /** Sent once: with no answer it may have arrived, and the next try looks first. */
  async #write(route: string, body: object): Promise<void> {
    const pull = nameOf(this.#link);
    try {
      await this.#send(route, body);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!(error instanceof GitHubRefusal)) throw new Problem(t("notTaken", { pull }));
      if (error.status === 403 || error.status === 404) throw new ReadOnly(t("readOnly", { pull }));
      if (error.status === 401) throw error;
      throw new Problem(t("refused", { pull, reason: shorten(error.reason, 300) }));
    }
  }
}
