import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Archive, readArchive } from "./archive.ts";
import { isSecretFile } from "./repository.ts";
import {
  MOST_FILE_BYTES,
  notInTree,
  onDemand,
  textOf,
  tooLargeToRead,
  type Tree,
  Unreachable,
} from "./tree.ts";

export const objectId = z.string().regex(/^[0-9a-f]+$/);

const treeSchema = z.object({
  truncated: z.boolean(),
  tree: z.array(
    z.object({
      path: z.string(),
      sha: objectId,
      mode: z.string().default("100644"),
      size: z.number().default(0),
    }),
  ),
});

export const blobSchema = z.object({ content: z.string(), encoding: z.literal("base64") });

/** Requests under one repository's address. */
export interface RepositoryApi {
  get(path: string): Promise<unknown>;
  download(path: string): Promise<ReadableStream<Uint8Array>>;
}

/** Parsed here, since the client's own parser, which looks for large integers, takes ten times as long. */
export const listingAt = (
  api: RepositoryApi,
  commit: string,
): Promise<z.infer<typeof treeSchema> | undefined> =>
  api
    .download(`git/trees/${commit}?recursive=1`)
    .then(async (body) => treeSchema.parse(await new Response(body).json()))
    .catch(() => undefined);

/** An archive lacks what is marked `export-ignore`. So many of those are fetched one by one for a search. */
const MOST_FETCHED_FOR_MANY = 30;

/** A commit on GitHub. A few files are fetched singly, and many come as one archive, which spares the rate limit. */
export function gitHubTree(api: RepositoryApi, commit: string): Tree {
  const listing = onDemand(async () => {
    const listed = await listingAt(api, commit);
    if (!listed) throw new Unreachable("GitHub did not list the repository's files.");
    const files = listed.tree.filter(({ mode, path }) => mode.startsWith("100") && !isSecretFile(path));
    return {
      files: new Map(files.map((file) => [file.path, file])),
      paths: files.map(({ path }) => path).sort(),
    };
  });
  const blobs = new LRUCache<string, Buffer>({
    maxSize: 2 * MOST_FILE_BYTES,
    sizeCalculation: ({ length }) => length + 1,
    fetchMethod: async (id) =>
      Buffer.from(blobSchema.parse(await api.get(`git/blobs/${id}`)).content, "base64"),
  });
  let archive: Promise<Archive | undefined> | undefined;
  let fetchedForMany = 0;
  return {
    paths: async () => (await listing()).paths,
    async read(path, oneOfMany) {
      const file = (await listing()).files.get(path);
      if (!file) throw notInTree(path);
      if (file.size > MOST_FILE_BYTES) throw tooLargeToRead(path);
      if (oneOfMany)
        archive ??= api
          .download(`tarball/${commit}`)
          .then(readArchive)
          .catch(() => undefined);
      let bytes = blobs.get(file.sha) ?? (await archive)?.(path);
      if (!bytes && !(oneOfMany && ++fetchedForMany > MOST_FETCHED_FOR_MANY))
        bytes = await blobs.fetch(file.sha).catch(() => undefined);
      if (!bytes) throw new Unreachable(`GitHub did not send ${path}.`);
      return textOf(path, bytes);
    },
  };
}
