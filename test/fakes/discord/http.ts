import type { IncomingMessage, RequestListener } from "node:http";
import { buffer } from "node:stream/consumers";
import type { FakeFile } from "../chat.ts";
import { Malformed } from "./rules.ts";
import { type Json, Refusal, TOKEN, type World } from "./world.ts";

export interface Call {
  body: Json;
  files: FakeFile[];
  query: URLSearchParams;
  /** Those of the answer. */
  headers: Record<string, string>;
  /** Closes the connection with no answer. */
  drop(): void;
}

/** By method and path, where each `:` stands for a parameter. The first that matches answers. */
export type Routes = Record<string, (call: Call, ...parameters: string[]) => unknown>;

export function serve(world: World, routes: Routes): RequestListener {
  const table = Object.entries(routes).map(([route, handle]) => ({
    pattern: new RegExp(`^${route.replaceAll(":", "([^/]+)")}$`),
    handle,
  }));

  async function answer(request: IncomingMessage, route: string, call: Omit<Call, "body" | "files">) {
    const { body, files } = await readBody(request);
    world.requests.push({ route, body });
    if (world.down) throw new Refusal(503, 0, "Service Unavailable");
    const open = /^\w+ \/(webhooks|interactions)\//.test(route);
    if (!open && request.headers.authorization !== `Bot ${TOKEN}`)
      throw new Refusal(401, 0, "401: Unauthorized");
    for (const { pattern, handle } of table) {
      const match = pattern.exec(route);
      if (match) return handle({ ...call, body, files }, ...match.slice(1));
    }
    throw new Malformed(404, 0, "No such route");
  }

  return (request, response) => {
    const url = new URL(request.url!, world.origin);
    const [, attachment] = /^\/attachments\/(\d+)\//.exec(url.pathname) ?? [];
    if (attachment) {
      world.requests.push({ route: `GET ${url.pathname}` });
      return void response
        .writeHead(world.files.has(attachment) ? 200 : 404)
        .end(world.files.get(attachment));
    }
    const route = `${request.method} ${decodeURIComponent(url.pathname).replace(/^\/api\/v10/, "")}`;
    const headers = {};
    const json = (status: number, body: unknown, more = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers, ...more })
        .end(JSON.stringify(body));
    answer(request, route, { query: url.searchParams, headers, drop: () => request.socket.destroy() }).then(
      (result) => (result === undefined ? response.writeHead(204).end() : json(200, result)),
      (error) => {
        if (request.readableAborted) return;
        const expected = error instanceof Refusal && !(error instanceof Malformed);
        if (!expected) world.violations.push(`${route}: ${error.message}`);
        json(error.status ?? 500, error.body ?? {}, error.headers);
      },
    );
  };
}

async function readBody(request: IncomingMessage): Promise<Pick<Call, "body" | "files">> {
  const bytes = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/"))
    return { body: bytes.length > 0 ? JSON.parse(String(bytes)) : undefined, files: [] };
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const files: FakeFile[] = [];
  for (const [key, file] of form) {
    if (typeof file === "string") continue;
    if (key !== `files[${files.length}]`) throw new Malformed(400, 50035, `A file under ${key}`);
    if (file.size > 10 * 2 ** 20) throw new Refusal(413, 40005, "Request entity too large");
    files.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  }
  return { body: JSON.parse(form.get("payload_json") as string), files };
}
