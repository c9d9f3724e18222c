import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { FakePull } from "./github.ts";

type Send = (status: number, body: unknown, headers?: Record<string, string>) => void;
type User = { login: string; type: "User" | "Bot" };

export interface FakeComment {
  id: number;
  body: string;
  user: User;
  path?: string;
  line?: number;
  side?: string;
  start_line?: number;
  start_side?: string;
  in_reply_to_id?: number;
}

const MOST_IN_BODY = 65_536;
const WRITES_A_MINUTE = 80;
const SIDES = ["LEFT", "RIGHT"];

/** The hunk of each line, and its place in the patch, by side and number. */
function linesOf(patch = "") {
  const lines = new Map<string, { hunk: number; position: number }>();
  let [hunk, left, right] = [0, 0, 0];
  for (const [position, row] of patch.split("\n").entries()) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(row);
    if (header) [hunk, left, right] = [hunk + 1, Number(header[1]), Number(header[2])];
    if (/^[ -]/.test(row)) lines.set(`LEFT${left++}`, { hunk, position });
    if (/^[ +]/.test(row)) lines.set(`RIGHT${right++}`, { hunk, position });
  }
  return lines;
}

const bodyFault = (body: unknown) =>
  typeof body !== "string" || !body.trim()
    ? "Body can't be blank"
    : body.length > MOST_IN_BODY && `Body is too long (maximum is ${MOST_IN_BODY} characters)`;

function commentFault(pull: FakePull, comment: FakeComment) {
  const { path, body, line, side = "RIGHT", start_line, start_side = "RIGHT", ...unknown } = comment;
  if (Object.keys(unknown).length > 0) return `Field is not defined: ${Object.keys(unknown).join()}`;
  if (![side, start_side].every((each) => SIDES.includes(each))) return "Side must be LEFT or RIGHT";
  const file = pull.files.find(({ filename }) => filename === path);
  if (!file) return "Path could not be resolved";
  const lines = linesOf(file.patch);
  const end = Number.isInteger(line) && lines.get(`${side}${line}`);
  if (!end) return "Line must be part of the diff";
  if (start_line === undefined) return bodyFault(body);
  const start = lines.get(`${start_side}${start_line}`);
  if (start?.hunk !== end.hunk) return "Start line must be part of the same hunk as the line";
  return start.position < end.position ? bodyFault(body) : "Start line must precede the end line";
}

/** Reviews, comments and who may write them. Each list is keyed as the pulls are. */
export function conversations(pulls: Record<string, FakePull>, headOf: (pull: FakePull) => string) {
  const threads = new Map<
    string,
    { reviews: Record<string, unknown>[]; onLines: FakeComment[]; comments: FakeComment[] }
  >();
  function conversation(key: string) {
    if (!threads.has(key)) threads.set(key, { reviews: [], onLines: [], comments: [] });
    return threads.get(key)!;
  }
  const token = {
    /** A `Bot` is an app, as a workflow's token is. */
    user: { login: "operator", type: "User" } as User,
    canWrite: true,
    /** The next write is saved, and then answered with a 502. */
    losesAnswer: false,
    /** GraphQL answers with 200 and an error, as it does for most failures. */
    failsInGraphQl: false,
  };
  /** By login. Anyone else can read. */
  const permissions: Record<string, string> = {};
  /** Every write that was refused as invalid. A test should end with none. */
  const violations: string[] = [];
  const writes: number[] = [];
  let ids = 0;

  function write(target: string, key: string, sent: Record<string, any>): [number, unknown] | string {
    const { user } = token;
    const { reviews, onLines, comments } = conversation(key);
    if (target !== "reviews") {
      const fault = bodyFault(sent.body);
      if (fault) return fault;
      if (target === "comments")
        return [201, comments[comments.push({ id: ++ids, user, body: sent.body }) - 1]];
      return [
        200,
        Object.assign(
          comments.find(({ id }) => `${id}` === target)!,
          { body: sent.body },
        ),
      ];
    }
    const { event, body, commit_id, comments: drafts = [] } = sent;
    if (![undefined, "APPROVE", "REQUEST_CHANGES", "COMMENT"].includes(event)) return "Unknown event";
    if (commit_id !== undefined && commit_id !== headOf(pulls[key]))
      return "The commitOID is not part of the pull request";
    const faults = [
      event && event !== "APPROVE" && bodyFault(body),
      ...drafts.map((each) => commentFault(pulls[key], each)),
    ];
    if (faults.some(Boolean)) return faults.filter(Boolean).join(", ");
    reviews.push({ id: ++ids, user, body, commit_id, event });
    // Without an event the review is pending, and nobody else sees its comments.
    if (event) onLines.push(...drafts.map((each) => ({ ...each, id: ++ids, user })));
    return [200, reviews.at(-1)];
  }

  /** It knows one query, which any token may make. An app's login ends in `[bot]`, as in REST. */
  function graphQl(query: unknown) {
    const isKnown = /^(?:query)?\s*\{\s*viewer\s*\{\s*login\s*\}\s*\}$/.test(String(query));
    if (!isKnown) violations.push(`Unknown query: ${String(query)}`);
    return isKnown && !token.failsInGraphQl
      ? { data: { viewer: { login: token.user.login } } }
      : { data: null, errors: [{ message: "Something went wrong while executing your query." }] };
  }

  /** Whether the request was one of these. */
  function serve(request: IncomingMessage, url: URL, send: Send): boolean {
    const { method, headers } = request;
    const path = url.pathname.replace("/api/v3", "");
    const answer = (...what: Parameters<Send>) => (send(...what), true);
    const forbidden = { message: "Resource not accessible by integration" };
    const login = /^\/repos\/[^/]+\/[^/]+\/collaborators\/([^/]+)\/permission$/.exec(path)?.[1];
    if ((path === "/user" || login || method !== "GET") && !headers.authorization)
      return answer(401, { message: "Requires authentication" });
    if (path === "/user") return token.user.type === "Bot" ? answer(403, forbidden) : answer(200, token.user);
    if (url.pathname === "/api/graphql" && method === "POST") {
      void text(request).then((sent) => send(200, graphQl(JSON.parse(sent).query)));
      return true;
    }
    if (login) return answer(200, { permission: permissions[login] ?? "read" });

    const [, repository, rest = ""] = /^\/repos\/([^/]+\/[^/]+)\/(.*)$/.exec(path) ?? [];
    const [, kind, number, list] = /^(pulls|issues)\/(\d+)\/(comments|reviews)$/.exec(rest) ?? [];
    const edited = /^issues\/comments\/(\d+)$/.exec(rest)?.[1];
    if (!list && !edited) return false;
    const key = edited
      ? [...threads].find(
          ([each, { comments }]) =>
            each.startsWith(`${repository}#`) && comments.some(({ id }) => `${id}` === edited),
        )?.[0]
      : `${repository}#${number}`;
    if (!key || !pulls[key] || (pulls[key].private && !headers.authorization))
      return answer(404, { message: "Not Found" });

    if (method === "GET" && list === "comments") {
      const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
      const from = (Number(url.searchParams.get("page") ?? 1) - 1) * size;
      const page = conversation(key)[kind === "pulls" ? "onLines" : "comments"].slice(from, from + size);
      const address = `https://github.com/${key.replace("#", "/pull/")}`;
      return answer(
        200,
        page.map((each) => ({ ...each, html_url: `${address}#discussion_r${each.id}` })),
      );
    }
    if (
      !["PATCH undefined undefined", "POST pulls reviews", "POST issues comments"].includes(
        `${method} ${kind} ${list}`,
      )
    )
      return answer(404, { message: "Not Found" });
    if (!token.canWrite) return answer(403, forbidden);
    if (writes.filter((at) => at > Date.now() - 60_000).length >= WRITES_A_MINUTE)
      return answer(403, { message: "You have exceeded a secondary rate limit" }, { "retry-after": "60" });
    writes.push(Date.now());
    void text(request).then((sent) => {
      const outcome = write(edited ?? list, key, JSON.parse(sent || "{}"));
      if (typeof outcome === "string") {
        violations.push(outcome);
        return send(422, { message: "Unprocessable Entity", errors: [outcome] });
      }
      if (token.losesAnswer) send(502, { message: "Bad Gateway" });
      else send(...outcome);
      token.losesAnswer = false;
    });
    return true;
  }

  return { serve, conversation, token, permissions, violations, headOf };
}
