import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { Header } from "tar/header";
import type { FakePull } from "./github.ts";

type Files = Record<string, string>;
type Send = (status: number, body: unknown, headers?: object) => unknown;

export const blobId = (text: string) =>
  createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest("hex");

function tarballOf(files: Files) {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const bytes = Buffer.from(text);
    const header = new Header({ path: `owner-name-0000000/${path}`, type: "File", size: bytes.length });
    header.encode();
    return [header.block!, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

const commits = new WeakMap<Files, ReturnType<typeof commit>>();

function commit(files: Files) {
  const tree = Object.entries(files).map(([path, text]) => ({
    path,
    mode: "100644",
    type: "blob",
    sha: blobId(text),
    size: Buffer.byteLength(text),
  }));
  const blobs = new Map(tree.map(({ path, sha }) => [sha, files[path]]));
  return { id: blobId(JSON.stringify(tree)), tree, blobs, tarball: tarballOf(files) };
}

const commitFor = (files: Files) => commits.get(files) ?? commits.set(files, commit(files)).get(files)!;

/** The id of the commit that holds these files. To push, give a pull request a new `head` object. */
export const commitOf = (files: Files) => commitFor(files).id;

/** GitHub's tree, blob and tarball endpoints. As on GitHub, a tarball comes from another host. */
export async function startTrees(pulls: Record<string, FakePull>) {
  const downloads: { authorization?: string }[] = [];
  const tarballs = new Map<string, Buffer>();
  const server = createServer(({ url = "", headers: { authorization } }, response) => {
    downloads.push({ authorization });
    response.writeHead(tarballs.has(url) ? 200 : 404, { "content-type": "application/x-gzip" });
    response.end(tarballs.get(url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  /** False if the request is for nothing that is here. */
  function serve(url: URL, authorization: string | undefined, send: Send) {
    const [, repository, kind, id] =
      /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/(git\/trees|git\/blobs|tarball)\/(\w+)$/.exec(url.pathname) ?? [];
    for (const [key, { base = {}, head, truncated = false, ...pull }] of Object.entries(pulls)) {
      if (!key.startsWith(`${repository}#`) || (pull.private && !authorization)) continue;
      const found = [{ ...commitFor(base), id: blobId(key) }, ...(head ? [commitFor(head)] : [])].find(
        (each) => (kind === "git/blobs" ? each.blobs.has(id) : each.id === id),
      );
      if (!found) continue;
      if (pull.noContents) send(403, { message: "Resource not accessible by personal access token" });
      else if (kind === "tarball") {
        tarballs.set(`/${id}`, found.tarball);
        send(302, {}, { location: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${id}` });
      } else if (kind === "git/blobs") {
        const content = Buffer.from(found.blobs.get(id)!).toString("base64");
        send(200, { encoding: "base64", content: content.replace(/.{60}/g, "$&\n") });
      } else {
        const tree = found.tree.filter(
          ({ path }) => url.searchParams.has("recursive") || !path.includes("/"),
        );
        send(200, { tree, truncated });
      }
      return true;
    }
    return false;
  }

  return { serve, downloads, close: () => server.close().closeAllConnections() };
}
