import { estimateTokens } from "../../base/wording.ts";
import type { Attachment } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { partsOf } from "../../material/diff-parts.ts";
import { type CodeFile, readDiff, readSource } from "../../material/diff.ts";
import type { Block } from "../../models/call.ts";
import { prompt } from "./prompts.ts";
import type { AuditPlan } from "./stored.ts";

/** Where a copy holds the request's files, so that one of any size can be read with the tools. */
export const REQUEST_FOLDER = ".audit-request";
/** The rest of a prompt is for the talk and for what the tools return. */
const SHOWN_TOKENS = 20_000;

/** What came with the request: attachments, pull requests, and the request's own words. */
export type RequestFile = Attachment & { code(): CodeFile[] };

export function requestFilesOf(
  room: Room,
  { request, pulls }: Pick<AuditPlan, "request" | "pulls">,
): RequestFile[] {
  const lines = room.talk.filter(isHeard).filter(({ seq }) => request.includes(seq));
  const words: Attachment = {
    kind: "text",
    name: "request.txt",
    text: lines.map(({ text }) => text).join("\n\n"),
  };
  const attached = [words, ...lines.flatMap(({ attachments = [] }) => attachments)].map(
    (file): RequestFile => ({
      ...file,
      code: () => (file.kind === "text" ? [...readDiff(file.text), readSource(file.text, file.name)] : []),
    }),
  );
  const fetched = pulls.map(({ name, title, description, files }): RequestFile => {
    const changes = partsOf(files, 1_000_000).flatMap((part) => part.files);
    const text = [
      title,
      description,
      ...changes.map(({ path, change, text: rows }) => `${path} (${change})\n${rows}`),
    ];
    return { kind: "text", name: `${name}.diff`, text: text.join("\n\n"), code: () => files };
  });
  const taken = new Set<string>();
  return [...attached, ...fetched].map((file, index) => {
    // The name becomes a file's, and people chose it.
    const plain = file.name.replace(/^\.|[^\p{L}\p{N}._-]+/gu, "-").slice(-60);
    const name = taken.has(plain.toLowerCase()) || !plain ? `${index}-${plain}` : plain;
    taken.add(name.toLowerCase());
    return { ...file, name };
  });
}

export type TextBlock = Extract<Block, { kind: "text" }>;

/** As many of the files as a prompt has space for, and a line on where all of them are. */
export function materialBlocks(requestFiles: RequestFile[]): TextBlock[] {
  let space = SHOWN_TOKENS;
  const shown = requestFiles.flatMap((file): TextBlock[] => {
    if (file.kind !== "text") return [];
    const tokens = estimateTokens(file.text);
    if (tokens > space) return [];
    space -= tokens;
    return [{ kind: "text", text: material("attachment", file.text, { name: file.name }) }];
  });
  const names = requestFiles.map(({ name }) => name).join(", ");
  return [...shown, { kind: "text", text: prompt("material", { folder: REQUEST_FOLDER, names }) }];
}
