import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { conversations } from "./github-conversation.ts";
import { blobId, commitOf, startTrees } from "./github-trees.ts";

export interface FakePull {
  title?: string;
  body?: string;
  private?: boolean;
  files: {
    filename: string;
    status?: string;
    patch?: string;
    changes?: number;
    previous_filename?: string;
    /** Null, as GitHub has it, when only the mode changed. */
    sha?: string | null;
  }[];
  /** More than `files` holds, as when GitHub stops listing. */
  changedFiles?: number;
  /** The repository's files before the change. */
  base?: Record<string, string>;
  /** Its files after the change. */
  head?: Record<string, string>;
  /** The tree is more than GitHub lists. */
  truncated?: boolean;
  /** The token may read pull requests, and not contents. */
  noContents?: boolean;
  /** Someone pushes whenever a page of files has been sent. */
  busy?: boolean;
  /** Any words that stand for the newest commit. Change them to push. */
  pushed?: string;
}

export { blobId };

export const GITHUB_TOKEN = "github-test-token";

/** GitHub's pull request, tree and blob endpoints, under an Enterprise-style path. Pulls are keyed `owner/name#number`. */
export async function startFakeGitHub(pulls: Record<string, FakePull> = {}) {
  const requests: { path: string; authorization?: string }[] = [];
  const state = { rateLimited: false };
  let pages = 0;
  const headOf = (pull: FakePull) =>
    pull.head ? commitOf(pull.head) : blobId(pull.pushed ?? `${pull.busy && pages}`);
  const { serve, ...talk } = conversations(pulls, headOf);
  const trees = await startTrees(pulls);
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    const { authorization } = request.headers;
    requests.push({ path: url.pathname + url.search, authorization });
    const send = (status: number, body: unknown, headers = {}) => {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(JSON.stringify(body));
    };
    if (!request.headers["user-agent"]) return send(403, { message: "A User-Agent header is required" });
    if (authorization && authorization.split(" ")[1] !== GITHUB_TOKEN)
      return send(401, { message: "Bad credentials" });
    if (state.rateLimited)
      return send(403, { message: "API rate limit exceeded" }, { "x-ratelimit-remaining": "0" });

    if (serve(request, url, send)) return;
    if (trees.serve(url, authorization, send)) return;

    const route = /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/pulls\/(\d+)(\/files)?$/.exec(url.pathname);
    const pull = route && request.method === "GET" ? pulls[`${route[1]}#${route[2]}`] : undefined;
    if (!pull || (pull.private && !authorization)) return send(404, { message: "Not Found" });
    if (!route?.[3]) {
      const { title = "A change", body = null, changedFiles = pull.files.length } = pull;
      const [base, head] = [blobId(`${route![1]}#${route![2]}`), headOf(pull)].map((sha) => ({ sha }));
      return send(200, { title, body, changed_files: changedFiles, base, head });
    }
    pages++;
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
    const page = Number(url.searchParams.get("page") ?? 1);
    const files = pull.files.slice((page - 1) * size, page * size);
    send(
      200,
      files.map((file) => ({
        status: "modified",
        sha: blobId(file.filename),
        changes: file.patch?.match(/^[-+]/gm)?.length ?? 0,
        ...file,
      })),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v3`;
  return {
    apiUrl,
    env: { GITHUB_API_URL: apiUrl },
    pulls,
    requests,
    state,
    ...talk,
    downloads: trees.downloads,
    async close() {
      trees.close();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
