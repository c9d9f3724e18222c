import type { Entry } from "yauzl";

const MOST_PARTS = 2_000;
const MOST_UNPACKED_BYTES = 150_000_000;
/** No cell is as long as this, and the parser reads an unfinished one again with every chunk. */
const LONGEST_GAP = 500_000;

/** Tags come without their namespace prefix. */
export interface XmlVisitor {
  open?(tag: string, attributes: () => Record<string, string>): void;
  text?(text: string): void;
  close?(tag: string): void;
}

export interface XmlPart {
  path: string;
  size: number;
  read(visitor: XmlVisitor): Promise<void>;
}

/** A few kilobytes of zip can unpack to gigabytes, so parts are streamed. yauzl holds each to its stated size. */
export async function partsOf(bytes: Uint8Array, tooLarge: () => Error): Promise<XmlPart[]> {
  const [{ Parser }, { default: yauzl }] = await Promise.all([import("saxen"), import("yauzl")]);
  const zip = await yauzl.fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (zip.entryCount > MOST_PARTS) throw tooLarge();
  let unpacked = 0;

  async function read(entry: Entry, visitor: XmlVisitor): Promise<void> {
    unpacked += entry.uncompressedSize;
    if (unpacked > MOST_UNPACKED_BYTES) throw tooLarge();
    const parser = new Parser();
    const local = (tag: string): string => tag.slice(tag.indexOf(":") + 1);
    let gap = 0;
    parser.on("openTag", (tag, attributes) => {
      gap = 0;
      visitor.open?.(local(tag), attributes);
    });
    parser.on("text", (text, decode) => visitor.text?.(decode(text)));
    parser.on("closeTag", (tag) => visitor.close?.(local(tag)));
    const decoder = new TextDecoder();
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      gap += chunk.length;
      parser.write(decoder.decode(chunk, { stream: true }));
      if (gap > LONGEST_GAP) throw tooLarge();
    }
    parser.end();
  }

  const parts: XmlPart[] = [];
  for await (const entry of zip.eachEntry())
    parts.push({
      path: entry.fileName,
      size: entry.uncompressedSize,
      read: (visitor) => read(entry, visitor),
    });
  return parts;
}
