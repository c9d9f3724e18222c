import { randomBytes } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Values } from "../../store/store.ts";
import { t } from "./lines.ts";
import { webKey } from "./places.ts";
import { withLinksAt } from "./wire.ts";

const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** A file may style itself and nothing more: it runs no script, fetches nothing and has no origin. */
const FILE_POLICY = [
  "sandbox allow-popups allow-popups-to-escape-sandbox",
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join("; ");

/** Made once and kept, so that an open tab and a bookmark outlast a restart. */
export async function loadToken(values: Values): Promise<string> {
  const fresh = randomBytes(24).toString("hex");
  return (await values.update<string>(webKey("token"), (kept) => kept ?? fresh)) ?? fresh;
}

/** Refuses other sites' pages, also those whose name has been pointed at this machine. */
export const localOnly: MiddlewareHandler = async (context, next) => {
  context.header("Content-Security-Policy", PAGE_POLICY);
  context.header("X-Content-Type-Options", "nosniff");
  context.header("Referrer-Policy", "no-referrer");
  context.header("Cross-Origin-Resource-Policy", "same-origin");
  context.header("Cache-Control", "no-store");
  const { host = "", origin } = context.req.header();
  // Any port, so that the room also works through an SSH tunnel.
  const local = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
  if (!local || (origin !== undefined && origin !== `http://${host}`)) {
    throw new HTTPException(403, { message: t("otherSite") });
  }
  await next();
};

/** In the query, because an event stream, a frame and a download can send no header. */
export const needsToken =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    if (!(await timingSafeEqual(token, context.req.query("token") ?? ""))) {
      throw new HTTPException(401, { message: t("needsToken") });
    }
    await next();
  };

/** A link inside a frame could only open there, where the page refuses to be shown. */
const LINKS_OPEN_APART = Buffer.from('<base target="_blank">');

/** A record's links lead to the room where its reader has found it, which may be another port by now. */
export const serveDocument = (context: Context, name: string, text: string): Response =>
  serveFile(context, name, Buffer.from(withLinksAt(new URL(context.req.url).origin, text)));

export function serveFile(context: Context, name: string, bytes: Buffer<ArrayBuffer>): Response {
  return context.body(context.req.query("framed") ? Buffer.concat([bytes, LINKS_OPEN_APART]) : bytes, 200, {
    "Content-Type": name.endsWith(".html") ? "text/html; charset=utf-8" : "application/octet-stream",
    "Content-Security-Policy": FILE_POLICY,
  });
}
