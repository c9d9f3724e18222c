import { estimateTokens } from "../../base/wording.ts";
import { type Block, PROMPT_BYTE_LIMIT } from "../../models/call.ts";
import type { Attachment, Document } from "../log/entry.ts";
import { authorOf, isHeard, type Line, type Room, summaryAt, talkAfter, topicLine } from "../log/room.ts";
import { material } from "./material.ts";
import { prompt } from "./prompts.ts";

export interface Placed {
  seq: number;
  block: Block;
}

export interface Transcript {
  blocks: Placed[];
  /** Attachments that there was no space for. */
  tooLarge: { seq: number; name: string }[];
  /** How many old messages there was no space for. */
  skipped: number;
}

/** The tokens of each image and PDF, as the model counts them. */
type FileSizes = ReadonlyMap<Attachment, number>;

/** Old messages go this many at a time, so that the cached prefix does not move with every turn. */
const SKIP_STRIDE = 20;

/** The talk as blocks that never change once written: the summary, then one for each message and file. */
export function transcriptOf(
  room: Room,
  options: { upTo: number; attachments: boolean; tokens: number; sizes: FileSizes; keepsQuestion?: boolean },
): Transcript {
  const summary = summaryAt(room, options.upTo);
  const summarised = summary?.sources.last ?? 0;
  const recent = talkAfter(room, summarised).filter(({ seq }) => seq <= options.upTo);
  const topic = topicLine(room);
  const rendered = once<Line>(new Map(), (line) => ({ kind: "text", text: messageText(line) }));
  const question = options.keepsQuestion ? recent.findLast(isHeard) : undefined;
  const always = new Set<Line>([topic ?? [], question ?? []].flat());
  const isAnchor = (line: Line): boolean => always.has(line) || attachmentsOf(line).length > 0;

  const summaryBlock: Placed[] = summary
    ? [{ seq: summarised, block: { kind: "text", text: material("summary", summary.text) } }]
    : [];
  let space = options.tokens - estimateTokens(summary?.text ?? "");
  for (const line of always) space -= rendered(line).tokens;
  let skipped = recent.length;
  for (const line of recent.toReversed()) {
    const tokens = always.has(line) ? 0 : rendered(line).tokens;
    if (tokens > Math.max(0, space)) break;
    space -= tokens;
    skipped--;
  }
  if (skipped > 0)
    skipped = Math.max(
      skipped,
      Math.min(Math.ceil(skipped / SKIP_STRIDE) * SKIP_STRIDE, recent.length - SKIP_STRIDE),
    );

  const firstKept = recent[skipped]?.seq ?? Math.min(options.upTo, room.seq) + 1;
  const anchors = room.talk.filter((line) => line.seq < firstKept && isAnchor(line));
  const lines = [...anchors, ...recent.slice(skipped)];
  const fitting = fittingAttachments(room, lines, space, options.sizes);

  const tooLarge: Transcript["tooLarge"] = [];
  const blocks = lines.flatMap((line): Placed[] => {
    const { seq } = line;
    const files = (options.attachments ? attachmentsOf(line) : []).map((file): Block => {
      if (fitting.has(file)) return blockOf(file).block;
      if (!room.leftOut.has(`${seq}/${file.name}`)) tooLarge.push({ seq, name: file.name });
      return { kind: "text", text: prompt("left-out", { name: file.name.replace(/["<>\n]/g, " ") }) };
    });
    return [rendered(line).block, ...files].map((block) => ({ seq, block }));
  });
  const gap: Placed[] = skipped
    ? [{ seq: firstKept - 1, block: { kind: "text", text: prompt("skipped", { count: skipped }) } }]
    : [];
  return { blocks: [...blocks, ...summaryBlock, ...gap], tooLarge, skipped };
}

/** The newest come first, since they are what the room is talking about. */
function fittingAttachments(room: Room, lines: Line[], tokens: number, sizes: FileSizes): Set<Attachment> {
  const fitting = new Set<Attachment>();
  const space = { tokens, bytes: PROMPT_BYTE_LIMIT - 1_000_000 };
  for (const line of lines.toReversed()) {
    for (const file of attachmentsOf(line)) {
      // Its block would be a second copy of a file that no prompt can hold.
      if (file.kind === "text" && estimateTokens(file.text) > space.tokens) continue;
      const needs =
        file.kind === "text"
          ? { tokens: blockOf(file).tokens, bytes: 0 }
          : { tokens: sizes.get(file) ?? Infinity, bytes: file.base64.length };
      if (
        room.leftOut.has(`${line.seq}/${file.name}`) ||
        needs.tokens > space.tokens ||
        needs.bytes > space.bytes
      )
        continue;
      space.tokens -= needs.tokens;
      space.bytes -= needs.bytes;
      fitting.add(file);
    }
  }
  return fitting;
}

const written = new WeakMap<Document, Attachment>();

/** A person's files, or the documents that a persona wrote. Each is the same object every time. */
function attachmentsOf(line: Line): Attachment[] {
  if (line.type !== "said") return (isHeard(line) && line.attachments) || [];
  return (line.documents ?? []).map((document) => {
    const attachment = written.get(document) ?? { kind: "text", ...document };
    written.set(document, attachment);
    return attachment;
  });
}

interface Measured {
  block: Block;
  /** Of its text. */
  tokens: number;
}

/** Makes and measures the block for a source, unless `known` has it. */
const once =
  <T extends object>(known: WeakMap<T, Measured>, make: (source: T) => Block) =>
  (source: T): Measured => {
    let made = known.get(source);
    if (made) return made;
    const block = make(source);
    made = { block, tokens: block.kind === "text" ? estimateTokens(block.text) : 0 };
    known.set(source, made);
    return made;
  };

/** A file's block is kept while its room is. A line's is cheap to make again, and would double what a room holds. */
const blockOf = once<Attachment>(new WeakMap(), (file) =>
  file.kind === "text"
    ? { kind: "text", text: material("attachment", file.text, { name: file.name, ...originOf(file) }) }
    : file,
);

const originOf = ({ pointedAt }: Attachment): Record<string, string> => ({
  ...(pointedAt?.link && { link: pointedAt.link }),
  ...(pointedAt?.isAnswered && { is: "what the message replies to" }),
});

/** A line as every prompt shows it. */
export function messageText(line: Line): string {
  const role = isHeard(line)
    ? line.author.bot
      ? "bot"
      : "person"
    : line.type === "said"
      ? "persona"
      : "host";
  const reply = isHeard(line) && line.answers ? { "replies-to": line.answers } : undefined;
  return material("message", line.text, { id: line.seq, from: authorOf(line), role, ...reply });
}
