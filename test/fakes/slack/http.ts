import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { readMethods } from "./reads.ts";
import type { Sockets } from "./sockets.ts";
import { BOT, insist, Refusal, type State, type Wire } from "./state.ts";
import { showPrivately, writeMethods } from "./writes.ts";

export interface Knobs {
  /** Posts that a channel takes at once; after them, one a second. */
  postBurst: number;
  /** Runs before each call. It may hold the call back, or give an error code or an HTTP status for it. */
  before?(method: string, args: Wire): Promise<string | number | void> | string | number | void;
}

const JSON_ARGUMENTS = ["blocks", "metadata", "files", "view"];
const POSTS = ["chat.postMessage", "files.completeUploadExternal"];

export function httpHandler(state: State, sockets: Sockets, knobs: Knobs) {
  const methods = { ...readMethods(state), ...writeMethods(state, sockets) };
  const busyUntil = new Map<string, number>();

  function tooFast(channel: string) {
    const until = Math.max(busyUntil.get(channel) ?? 0, Date.now()) + 1000;
    if (until - Date.now() > knobs.postBurst * 1000) return true;
    busyUntil.set(channel, until);
    return false;
  }

  async function run(method: string, args: Wire, token: string | undefined) {
    if (token !== BOT.token && token !== BOT.appToken)
      throw new Refusal(token ? "invalid_auth" : "not_authed");
    if ((method === "apps.connections.open") !== (token === BOT.appToken)) {
      throw new Refusal("not_allowed_token_type");
    }
    if (method === "apps.connections.open") {
      const path = `/link/?ticket=${state.id("ticket-")}`;
      sockets.tickets.add(path);
      return { url: state.origin.replace("http", "ws") + path };
    }
    const known = methods[method];
    insist(known, "unknown_method", "no such method");
    if (known.scope) state.need(known.scope);
    return known.run(args);
  }

  async function call(method: string, body: Buffer, token: string | undefined, response: ServerResponse) {
    const args: Wire = Object.fromEntries(new URLSearchParams(body.toString()));
    for (const name of JSON_ARGUMENTS) if (args[name]) args[name] = JSON.parse(args[name]);
    state.calls.push({ method, args });
    const forced = await knobs.before?.(method, args);
    if (typeof forced === "string") throw new Refusal(forced);
    const fault = POSTS.includes(method) ? state.faults.shift() : undefined;
    if (forced || fault === "server-error")
      return response.writeHead(forced || 500, { "retry-after": 0 }).end();
    if (fault === "rate-limit" || (method === "chat.postMessage" && tooFast(args.channel))) {
      return response.writeHead(429, { "retry-after": 1 }).end('{"ok":false,"error":"ratelimited"}');
    }
    const result = await run(method, args, token);
    return fault === "accept-then-drop" ? response.destroy() : answer(response, { ok: true, ...result });
  }

  function answer(response: ServerResponse, json: Wire, status = 200) {
    const headers = { "content-type": "application/json", "x-oauth-scopes": [...state.scopes].join(",") };
    return response.writeHead(status, headers).end(JSON.stringify(json));
  }

  async function route(request: IncomingMessage, response: ServerResponse) {
    const [, kind, name = "", how] = (request.url ?? "").split("/");
    const token = request.headers.authorization?.replace("Bearer ", "");
    const body = await buffer(request);
    if (kind === "api") return call(name, body, token, response);

    const file = state.files.get(name);
    if (kind === "upload" && file) {
      file.bytes = body;
      return response.end(`OK - ${body.length}`);
    }
    if (kind === "files" && file) {
      state.calls.push({ method: "download", args: { file: name } });
      if (file.wire.movedTo) return response.writeHead(302, { location: file.wire.movedTo }).end();
      // A PDF's `url_private` leads to a viewer on another host.
      if (how !== "download" && file.wire.name?.endsWith(".pdf"))
        return response
          .writeHead(302, { location: `${state.origin.replace("127.0.0.1", "localhost")}/viewer` })
          .end();
      const allowed = token === BOT.token && state.scopes.has("files:read");
      return response.end(allowed ? file.bytes : "<!DOCTYPE html><title>Sign in to Slack</title>");
    }
    const target = state.responseUrls.get(name);
    if (kind !== "respond" || !target || target.left-- <= 0) return response.writeHead(404).end();
    const args = JSON.parse(body.toString());
    insist(
      args.replace_original === false,
      "invalid_arguments",
      "an answer that replaces the pressed message",
    );
    insist(args.response_type !== "in_channel", "invalid_arguments", "a private answer shown to all");
    showPrivately(state, target.channel, target.user, args);
    return answer(response, { ok: true });
  }

  return (request: IncomingMessage, response: ServerResponse) => {
    route(request, response).catch((error) => {
      if (!request.complete) return response.destroy();
      const what = error instanceof Refusal ? error.malformed : String(error);
      if (what) state.violations.push(`${request.url}: ${what}`);
      answer(response, { ok: false, error: error.message, ...error.more });
    });
  };
}
