import { z } from "zod";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { type ListedFile, listedFileSchema } from "../pull-request-file.ts";
import { checked, type GitHub } from "../pull-request.ts";
import { type Upload, uploadOfBytes } from "../upload.ts";
import { bodyWithin, type Fetching } from "./limits.ts";
import { t } from "./lines.ts";

const PATH =
  /^\/([\w-]+)\/(?!\.+\/)([\w.-]+)\/(?:(issues|pull)\/(\d+)|commit\/([0-9a-f]{7,64})|(?:blob|raw)\/([^/]+)\/(.+))/;
const PAGE = 100;
/** A commit's answer lists no more. */
const MOST_COMMIT_FILES = 300;

const user = z.object({ login: z.string() }).nullish();
const Comment = z.object({ user, body: z.string().nullish() });
const Issue = Comment.extend({
  title: z.string(),
  state: z.string().optional(),
  comments: z.number().optional(),
  changed_files: z.number().default(0),
});
const Commit = z.object({
  commit: z.object({ message: z.string() }),
  files: z.array(listedFileSchema).default([]),
});
const Content = z.object({ encoding: z.literal("base64"), content: z.string() });

/** An issue, a pull request, a commit or a file, through the API. Nothing for any other address. */
export function readOnGitHub(
  gitHub: GitHub,
  link: string,
  place: Place,
  fetching: Fetching,
): Promise<Upload> | undefined {
  const url = new URL(link);
  const [, owner, repo, kind, number, sha, ref, path] = PATH.exec(url.pathname) ?? [];
  if (!owner || !repo || !gitHub.isHost(url.host)) return undefined;
  const name = `${owner}/${repo}${number ? `#${number}` : `@${sha?.slice(0, 7) ?? ref}`}`;
  const within: typeof fetch = async (...request) => {
    const response = await fetch(...request);
    return new Response(await bodyWithin(response.body, fetching), response);
  };
  const get = (route: string): Promise<unknown> =>
    gitHub.request(
      `GET /repos/${owner}/${repo}/${route}`,
      { owner, repo, name },
      { place, signal: fetching.signal, fetch: within },
    );

  async function issue(): Promise<Upload> {
    const head = checked(Issue, await get(`${kind === "pull" ? "pulls" : "issues"}/${number}`));
    const [comments, files] = await Promise.all([
      (head.comments ?? Number(kind === "issues")) > 0
        ? get(`issues/${number}/comments?per_page=${PAGE}`)
        : [],
      kind === "pull" ? get(`pulls/${number}/files?per_page=${PAGE}`) : [],
    ]);
    const parts = [
      `# ${head.title}${head.state ? ` (${head.state})` : ""}`,
      ...[head, ...checked(z.array(Comment), comments)].map(
        ({ user, body }) => `${user?.login ?? "?"}: ${body ?? ""}`,
      ),
      ...checked(z.array(listedFileSchema), files).map(diffOf),
      ...(Math.max(head.comments ?? 0, head.changed_files) > PAGE ? [t("firstPage", { most: PAGE })] : []),
    ];
    return uploadOfBytes(`${name}.md`, parts.join("\n\n"));
  }

  async function commit(): Promise<Upload> {
    const { commit: about, files } = checked(Commit, await get(`commits/${sha}`));
    // A review names a file that has no lines as unread.
    const rest = files.length < MOST_COMMIT_FILES ? [] : ["diff --git a/… b/…"];
    const parts = [
      `commit ${sha}\n\n${about.message.replace(/^/gm, "    ")}\n`,
      ...files.map(diffOf),
      ...rest,
    ];
    return uploadOfBytes(`${name}.diff`, `${parts.join("\n")}\n`);
  }

  async function file(): Promise<Upload> {
    // The client takes a colon for the start of a parameter.
    const found = Content.safeParse(await get(`contents/${path}?ref=${ref}`.replaceAll(":", "%3A"))).data;
    if (!found) throw new Problem(t("notAFile"));
    return uploadOfBytes(path ?? name, Buffer.from(found.content, "base64"));
  }

  return number ? issue() : sha ? commit() : file();
}

function diffOf({ filename, previous_filename: from = filename, status, patch }: ListedFile): string {
  const [before, after] = [`a/${from}`, `b/${filename}`].map((side) => JSON.stringify(side));
  const sides = `--- ${status === "added" ? "/dev/null" : before}\n+++ ${status === "removed" ? "/dev/null" : after}`;
  return `diff --git ${before} ${after}${patch ? `\n${sides}\n${patch}` : ""}`;
}
