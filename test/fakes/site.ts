import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** A string is a page of HTML. */
export type Page = string | ((response: ServerResponse) => unknown);

export const article = (words: string) =>
  `<html><head><title>A page</title><script>track()</script></head><body><nav><a href="/">Menu</a></nav><article><p>${words}</p></article></body></html>`;

export const file =
  (type: string, body: Uint8Array | string, headers = {}): Page =>
  (response) =>
    response.writeHead(200, { "content-type": type, ...headers }).end(body);

export const redirect =
  (location: string): Page =>
  (response) =>
    response.writeHead(302, { location, "set-cookie": "seen=1" }).end();

/** A web site on loopback. `env` lets the bot read it. */
export async function startSite(pages: Record<string, Page> = {}) {
  const requests: { path: string; headers: IncomingHttpHeaders }[] = [];
  const server = createServer(({ url = "/", headers }, response) => {
    requests.push({ path: url, headers });
    const page = pages[url.replace(/\?.*/, "")];
    if (page === undefined) response.writeHead(404).end();
    else if (typeof page === "string") response.writeHead(200, { "content-type": "text/html" }).end(page);
    else page(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `http://${host}`,
    env: { PARTY_LINK_HOSTS: host, PARTY_LINKS: "on" },
    pages,
    requests,
    hits: (path: string) => requests.filter((request) => request.path === path).length,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
