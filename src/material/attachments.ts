import { Problem } from "../base/problem.ts";
import { asLabel } from "../cast/label.ts";
import type { Attachment } from "../log/entry.ts";
import type { Upload } from "./upload.ts";

const LIMITS = { text: 2_000_000, image: 7_500_000, pdf: 10_000_000 };
const MOST_FILES = 20;
const MEDIA_TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  pdf: "application/pdf",
};

export interface ReadUploads {
  attachments: Attachment[];
  /** One line for each file that was left out. */
  problems: string[];
}

export async function readUploads(uploads: Upload[], read = readAttachment): Promise<ReadUploads> {
  const result: ReadUploads = { attachments: [], problems: [] };
  const outcomes = await Promise.allSettled(uploads.slice(0, MOST_FILES).map((upload) => read(upload)));
  for (const [index, { name }] of uploads.entries()) {
    const outcome = outcomes[index];
    if (outcome?.status === "fulfilled") result.attachments.push(outcome.value);
    else
      result.problems.push(
        `${asLabel(name)} is left out. ${outcome ? reasonOf(outcome.reason) : `Send at most ${MOST_FILES} files at a time.`}`,
      );
  }
  return result;
}

const reasonOf = (error: unknown): string =>
  error instanceof Problem ? error.message : "It could not be fetched: send it again.";

export async function readAttachment(upload: Upload): Promise<Attachment> {
  const { name } = upload;
  const mediaType = new Map(Object.entries(MEDIA_TYPES)).get(name.split(".").at(-1)?.toLowerCase() ?? "");
  const kind = mediaType === undefined ? "text" : mediaType.startsWith("image/") ? "image" : "pdf";
  if (upload.size > LIMITS[kind]) {
    throw new Problem(
      `It is over the limit of ${LIMITS[kind] / 1e6} MB for ${kind === "text" ? "text" : kind === "image" ? "an image" : "a PDF"}: send a smaller part.`,
    );
  }
  const bytes = await upload.read(LIMITS[kind]);
  if (bytes.length === 0) throw new Problem("It is empty.");
  if (kind !== "text")
    return { kind, name, mediaType: mediaType ?? "", base64: Buffer.from(bytes).toString("base64") };
  try {
    return { kind, name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Problem("Only UTF-8 text, PNG, JPEG, GIF, WebP and PDF can be read: save it as one of those.");
  }
}
