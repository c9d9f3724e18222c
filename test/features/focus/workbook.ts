import { crc32, deflateRawSync } from "node:zlib";

export type Cell = string | number;

export function zip(files: Record<string, string | Buffer>, statedSize?: number) {
  const [entries, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(20, 0);
    fields.writeUInt16LE(8, 4);
    fields.writeUInt32LE(crc32(bytes), 10);
    fields.writeUInt32LE(packed.length, 14);
    fields.writeUInt32LE(statedSize ?? bytes.length, 18);
    fields.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    entries.push(Buffer.from("PK\x03\x04"), fields, name, packed);
    directory.push(Buffer.from("PK\x01\x02\x14\x00"), fields, place, name);
    offset += 30 + name.length + packed.length;
  }
  const end = Buffer.alloc(22).fill("PK\x05\x06", 0, 4);
  for (const at of [8, 10]) end.writeUInt16LE(Object.keys(files).length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...entries, ...directory, end]);
}

const cellXml = (cell: Cell, at: string) =>
  typeof cell === "number"
    ? `<c r="${at}"><v>${cell}</v></c>`
    : `<c r="${at}" t="inlineStr"><is><t>${cell.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</t></is></c>`;

export const rowsXml = (rows: Cell[][]) =>
  rows
    .map((row, index) => {
      const cells = row.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + (index + 1)));
      return `<row r="${index + 1}">${cells.join("")}</row>`;
    })
    .join("");

/** An xlsx with one sheet for each run of `<row>` elements. `statedSize` makes its entries lie. */
export function workbook(
  sheets: string[],
  { statedSize, parts }: { statedSize?: number; parts?: Record<string, string> } = {},
) {
  const each = (xml: (number: number) => string) => sheets.map((_, index) => xml(index + 1)).join("");
  const kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zip(
    {
      ...parts,
      "xl/workbook.xml": `<workbook xmlns:r="${kind}"><sheets>${each((n) => `<sheet name="S${n}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": `<Relationships>${each((n) => `<Relationship Id="r${n}" Type="${kind}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
      ...Object.fromEntries(
        sheets.map((rows, index) => [
          `xl/worksheets/sheet${index + 1}.xml`,
          `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
        ]),
      ),
    },
    statedSize,
  );
}
