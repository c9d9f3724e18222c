import { z } from "zod";
import { Problem } from "../base/problem.ts";
import { refuseNewer } from "./migrations.ts";
import { upgraderFrom } from "./upgrades.ts";

const key = z.string().min(1);
const value: z.ZodType = z.unknown().refine((given): boolean => given !== undefined);

const headerSchema = z.object({ type: z.literal("partyline"), format: z.int().positive() });
const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("value"), key, value }),
  z.object({ type: z.literal("item"), key, seq: z.int().positive(), id: z.string().optional(), value }),
  z.object({ type: z.literal("counter"), key, total: z.number() }),
  z.object({ type: z.literal("wake"), key, at: z.number() }),
  z.object({ type: z.literal("end"), rows: z.int() }),
]);

export type Row = Exclude<z.infer<typeof lineSchema>, { type: "end" }>;

const damaged = (cause: string): Problem => new Problem(`${cause}: export it again. Nothing was imported.`);

/** The rows of an export, in today's format. Throws, at the latest after the last one, unless the file is whole. */
export async function* readRows(lines: AsyncIterable<string>): AsyncGenerator<Row> {
  let number = 0;
  let rows: number | undefined;
  let previous: Row | undefined;
  let ended = false;
  let upgrade: ReturnType<typeof upgraderFrom> | undefined;
  for await (const text of lines) {
    number++;
    if (text.trim() === "") continue;
    if (rows === undefined) {
      upgrade = upgraderFrom(formatOf(text));
      rows = 0;
      continue;
    }
    const line = parse(lineSchema, text);
    if (!line || ended) throw damaged(`Line ${number} of the export is damaged`);
    if (line.type === "end" ? line.rows !== rows : !follows(line, previous)) {
      throw damaged(`Lines are missing or out of order before line ${number} of the export`);
    }
    if (line.type === "end") {
      ended = true;
      continue;
    }
    rows++;
    previous = line;
    yield upgrade ? upgrade(line) : line;
  }
  if (!ended) throw damaged("The export is cut short");
}

function formatOf(text: string): number {
  const header = parse(headerSchema, text);
  if (!header) throw new Problem("This is not a Partyline export: use a file from `partyline data export`.");
  refuseNewer(header.format);
  return header.format;
}

/** Lists have no gaps. */
const follows = (row: Row, previous: Row | undefined): boolean =>
  row.type !== "item" ||
  row.seq === (previous?.type === "item" && previous.key === row.key ? previous.seq + 1 : 1);

function parse<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Splits at line feeds only: readline would also split at the U+2028 that a JSON string may hold. */
export async function* linesOf(file: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: true });
    } catch {
      throw new Problem("The export is not UTF-8 text: save it as UTF-8. Nothing was imported.");
    }
  };
  let line = "";
  for await (const chunk of file) {
    const [first = "", ...others] = decode(chunk).split("\n");
    line += first;
    for (const next of others) {
      yield line;
      line = next;
    }
  }
  yield line;
}
