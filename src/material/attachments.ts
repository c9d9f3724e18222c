import { isUtf8 } from "node:buffer";
import { decode } from "../base/decode.ts";
import { Problem } from "../base/problem.ts";
import { asLabel } from "../cast/label.ts";
import type { Attachment } from "../core/log/entry.ts";
import { isBinaryFormat } from "./diff-skips.ts";
import { docxText, isDocx } from "./docx.ts";
import { FileSpace, type Sized, TOTALS } from "./file-space.ts";
import { t } from "./lines.ts";
import type { Upload } from "./upload.ts";

export const LIMITS = { text: 2_000_000, image: 7_500_000, pdf: 10_000_000, docx: 10_000_000 };
const MOST_FILES = 20;
/** By extension. */
const MEDIA = new Map<string, { kind: "image" | "pdf"; mediaType: string }>([
  ["png", { kind: "image", mediaType: "image/png" }],
  ["jpg", { kind: "image", mediaType: "image/jpeg" }],
  ["jpeg", { kind: "image", mediaType: "image/jpeg" }],
  ["gif", { kind: "image", mediaType: "image/gif" }],
  ["webp", { kind: "image", mediaType: "image/webp" }],
  ["pdf", { kind: "pdf", mediaType: "application/pdf" }],
]);

export interface ReadUploads {
  attachments: Attachment[];
  /** One line for each file that was left out. */
  problems: string[];
}

/** `isPlain` says that `read` keeps each file whole, within the limits for its kind. */
export async function readUploads(
  uploads: Upload[],
  read = readAttachment,
  { space = new FileSpace(), isPlain = true } = {},
): Promise<ReadUploads> {
  const result: ReadUploads = { attachments: [], problems: [] };
  if (uploads.length === 0) return result;
  const taken = uploads.slice(0, MOST_FILES);
  // A file that is over its own limit is never fetched, so it does not count against the others.
  const stated = taken
    .filter(({ name, size }) => size <= (isPlain ? LIMITS[kindOf(name)] : TOTALS.files))
    .map(({ name, size }): Sized => ({ size, isText: isPlain && kindOf(name) === "text" }));
  const refusal = space.refusal(stated);
  if (refusal) {
    // A reader of its own may have to note a file that it cannot have, to keep it from other readers.
    const refused = (upload: Upload): Upload => ({
      ...upload,
      read: () => Promise.reject(new Problem(refusal)),
    });
    if (!isPlain) await Promise.allSettled(taken.map((upload) => read(refused(upload))));
    const [only, ...others] = uploads;
    const problem =
      only && others.length === 0
        ? t("leftOut", { name: asLabel(only.name), reason: refusal })
        : t("allLeftOut", { files: uploads.length, reason: refusal });
    return { ...result, problems: [problem] };
  }

  const spare = space.spare(stated);
  const settle = space.claim(stated);
  await space.reserve(stated.reduce((sum, { size }) => sum + size, 0));
  // A stated size can be wrong, so each download stops at its part of what is left.
  const bounded = (upload: Upload): Upload => ({
    ...upload,
    async read(maxBytes) {
      const bytes = await upload.read(Math.min(maxBytes, upload.size + Math.floor(spare / stated.length)));
      if (bytes.length > upload.size) await space.reserve(bytes.length - upload.size);
      return bytes;
    },
  });
  const outcomes = await Promise.allSettled(taken.map((upload) => read(bounded(upload))));
  for (const [index, { name }] of uploads.entries()) {
    const outcome = outcomes[index];
    if (outcome?.status === "fulfilled") result.attachments.push(outcome.value);
    else
      result.problems.push(
        t("leftOut", {
          name: asLabel(name),
          reason: outcome ? reasonOf(outcome.reason) : t("tooManyFiles", { most: MOST_FILES }),
        }),
      );
  }
  settle(result.attachments);
  return result;
}

const mediaOf = (name: string): ReturnType<typeof MEDIA.get> =>
  MEDIA.get(name.split(".").at(-1)?.toLowerCase() ?? "");
const kindOf = (name: string): keyof typeof LIMITS => mediaOf(name)?.kind ?? (isDocx(name) ? "docx" : "text");

const reasonOf = (error: unknown): string => (error instanceof Problem ? error.message : t("notFetched"));

export async function readAttachment(upload: Upload): Promise<Attachment> {
  const { name } = upload;
  const kind = kindOf(name);
  if (upload.size > LIMITS[kind]) {
    throw new Problem(t(`overLimit.${kind}`, { megabytes: LIMITS[kind] / 1e6 }));
  }
  const bytes = await upload.read(LIMITS[kind]);
  if (bytes.length === 0) throw new Problem(t("empty"));
  if (kind === "docx") return { kind: "text", name, text: await docxText(bytes, LIMITS.text) };
  const media = await mediaIn(bytes, name);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (media) return { ...media, name, base64: buffer.toString("base64") };
  try {
    return { kind: "text", name, text: decode(bytes) };
  } catch {
    throw new Problem(t("unknownKind"));
  }
}

/** The API refuses a picture whose type is not that of its bytes, and browsers save them under any name. */
async function mediaIn(bytes: Uint8Array, name: string): Promise<ReturnType<typeof mediaOf>> {
  const named = mediaOf(name);
  if (!named && isUtf8(bytes)) return undefined;
  const { fileTypeFromBuffer } = await import("file-type");
  const found = MEDIA.get((await fileTypeFromBuffer(bytes).catch(() => undefined))?.ext ?? "");
  // A focus group lets pictures through by name, so a name that says picture never yields a document.
  if (named) return found?.kind === "image" ? found : named;
  if (!found && isBinaryFormat(name)) throw new Problem(t("unknownKind"));
  return found;
}
