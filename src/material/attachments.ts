import { Problem } from "../base/problem.ts";
import { asLabel } from "../cast/label.ts";
import type { Attachment } from "../log/entry.ts";
import type { Upload } from "./upload.ts";

const LIMITS = { text: 2_000_000, image: 7_500_000, pdf: 10_000_000 };
const MOST_FILES = 20;
const KIND_WORDS = { text: "text", image: "an image", pdf: "a PDF" };
/** By extension. Any other file is read as text. */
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
  const media = MEDIA.get(name.split(".").at(-1)?.toLowerCase() ?? "");
  const kind = media?.kind ?? "text";
  if (upload.size > LIMITS[kind]) {
    throw new Problem(
      `It is over the limit of ${LIMITS[kind] / 1e6} MB for ${KIND_WORDS[kind]}: send a smaller part.`,
    );
  }
  const bytes = await upload.read(LIMITS[kind]);
  if (bytes.length === 0) throw new Problem("It is empty.");
  if (media) return { ...media, name, base64: Buffer.from(bytes).toString("base64") };
  try {
    return { kind: "text", name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Problem("Only UTF-8 text, PNG, JPEG, GIF, WebP and PDF can be read: save it as one of those.");
  }
}
