import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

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
  }[];
  /** More than `files` holds, as when GitHub stops listing. */
  changedFiles?: number;
}

export const GITHUB_TOKEN = "github-test-token";

/** GitHub's pull request endpoints, under an Enterprise-style path. Pulls are keyed `owner/name#number`. */
export async function startFakeGitHub(pulls: Record<string, FakePull> = {}) {
  const requests: { path: string; authorization?: string }[] = [];
  const state = { rateLimited: false };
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

    const route = /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/pulls\/(\d+)(\/files)?$/.exec(url.pathname);
    const pull = route && request.method === "GET" ? pulls[`${route[1]}#${route[2]}`] : undefined;
    if (!pull || (pull.private && !authorization)) return send(404, { message: "Not Found" });
    if (!route?.[3]) {
      const { title = "A change", body = null, changedFiles = pull.files.length } = pull;
      return send(200, { title, body, changed_files: changedFiles });
    }
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
    const page = Number(url.searchParams.get("page") ?? 1);
    const files = pull.files.slice((page - 1) * size, page * size);
    send(
      200,
      files.map((file) => ({
        status: "modified",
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
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
