// Reads a workbook on stdin and writes its longest sheet as CSV. It is plain JavaScript, so that it starts at once.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import readWorkbook from "read-excel-file/node";
import { Parse } from "unzipper-esm";

const [mostBytes, mostRows, tooLarge] = process.argv.slice(2).map(Number);
const workbook = await buffer(process.stdin);

// The library unpacks everything at once, so what that comes to is measured first. A stated size may lie.
let unpacked = 0;
for await (const entry of Readable.from(workbook).pipe(Parse({ forceStream: true }))) {
  let rows = 0;
  if (entry.vars.uncompressedSize > mostBytes) process.exit(tooLarge);
  for await (const chunk of entry) {
    unpacked += chunk.length;
    for (let at = chunk.indexOf("</row>"); at >= 0; at = chunk.indexOf("</row>", at + 1)) rows++;
    if (unpacked > mostBytes || rows > mostRows) process.exit(tooLarge);
  }
}

// Fifteen digits are what a spreadsheet shows; a fourth decimal keeps 1.234 from being read as thousands.
const parseNumber = (stored) => String(Number(Number(stored).toPrecision(15))).replace(/\.\d{3}$/, "$&0");
const sheets = await readWorkbook(workbook, { parseNumber });
const { data } = sheets.reduce((longest, sheet) =>
  sheet.data.length > longest.data.length ? sheet : longest,
);

const textOf = (cell) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : String(cell ?? ""));
const lineOf = (row) => `${row.map((cell) => `"${textOf(cell).replaceAll('"', '""')}"`).join()}\n`;
while (data.length > 0) process.stdout.write(data.splice(0, 5_000).map(lineOf).join(""));
